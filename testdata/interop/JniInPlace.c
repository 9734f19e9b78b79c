#include <jni.h>
#include <string.h>
#include <unistd.h>

JNIEXPORT void JNICALL Java_JniInPlace_fillSlowly(JNIEnv *env, jclass class, jbyteArray array) {
    jsize length = (*env)->GetArrayLength(env, array);
    jbyte *bytes = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    bytes[0] = 1;
    usleep(200000);
    memset(bytes, 7, length);
    (*env)->ReleasePrimitiveArrayCritical(env, array, bytes, 0);
}

JNIEXPORT void JNICALL Java_JniInPlace_addTwice(JNIEnv *env, jclass class, jbyteArray array, jobject afterwards) {
    for (jbyte round = 1; round <= 2; round++) {
        (*env)->SetByteArrayRegion(env, array, 1, 1, &round);
        jbyte *bytes = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
        bytes[0] += bytes[1];
        (*env)->ReleasePrimitiveArrayCritical(env, array, bytes, round == 1 ? JNI_COMMIT : 0);
    }
    (*env)->CallVoidMethod(env, afterwards, (*env)->GetMethodID(env, (*env)->GetObjectClass(env, afterwards), "run", "()V"));
}
