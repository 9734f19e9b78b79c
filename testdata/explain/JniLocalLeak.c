#include <jni.h>

JNIEXPORT void JNICALL Java_JniLocalLeak_drain(JNIEnv *env, jclass owner) {
    jmethodID next = (*env)->GetStaticMethodID(env, owner, "nextRow", "()[B");
    while ((*env)->CallStaticObjectMethod(env, owner, next)) {}
}
