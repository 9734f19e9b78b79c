#include <jni.h>

JNIEXPORT void JNICALL Java_Native_holdLocally(JNIEnv *env, jclass owner) {
    jmethodID make = (*env)->GetStaticMethodID(env, owner, "make", "()Ljava/lang/Object;");
    jmethodID check = (*env)->GetStaticMethodID(env, owner, "check", "(Ljava/lang/String;)V");
    (*env)->CallStaticObjectMethod(env, owner, make); /* a local reference, even if C drops it */
    (*env)->CallStaticVoidMethod(env, owner, check, (*env)->NewStringUTF(env, "in a local reference"));
}

/* Nothing calls DeleteGlobalRef. */
JNIEXPORT void JNICALL Java_Native_holdGlobally(JNIEnv *env, jclass owner, jobject object) {
    (*env)->NewGlobalRef(env, object);
}

JNIEXPORT void JNICALL Java_Native_holdWeakly(JNIEnv *env, jclass owner, jobject object) {
    (*env)->NewWeakGlobalRef(env, object);
}
