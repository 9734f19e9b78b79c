#include <jni.h>

JNIEXPORT jboolean JNICALL Java_VirtualInC_through(JNIEnv *env, jclass self) {
    return (*env)->CallStaticBooleanMethod(env, self, (*env)->GetStaticMethodID(env, self, "unmounts", "()Z"));
}
