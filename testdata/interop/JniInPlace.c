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
