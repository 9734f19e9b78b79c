#include <jni.h>

static jfieldID count;
static jmethodID next;

JNIEXPORT void JNICALL Java_JniCosts_prepare(JNIEnv *env, jclass owner) {
    count = (*env)->GetFieldID(env, owner, "count", "I");
    next = (*env)->GetMethodID(env, owner, "next", "(I)I");
}

JNIEXPORT void JNICALL Java_JniCosts_empty(JNIEnv *env, jclass owner) {}

JNIEXPORT jint JNICALL Java_JniCosts_field(JNIEnv *env, jobject self) { return (*env)->GetIntField(env, self, count); }

JNIEXPORT jint JNICALL Java_JniCosts_back(JNIEnv *env, jobject self, jint n) { return (*env)->CallIntMethod(env, self, next, n); }

JNIEXPORT jint JNICALL Java_JniCosts_critical(JNIEnv *env, jclass owner, jbyteArray array) {
    jbyte *bytes = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    jint first = ++bytes[0];
    (*env)->ReleasePrimitiveArrayCritical(env, array, bytes, 0);
    return first;
}
