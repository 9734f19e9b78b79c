#include <jni.h>

JNIEXPORT void JNICALL Java_JniFinalStatic_replace(JNIEnv *env, jclass class, jintArray numbers, jobject text) {
    (*env)->SetStaticObjectField(env, class, (*env)->GetStaticFieldID(env, class, "NUMBERS", "[I"), numbers);
    (*env)->SetStaticObjectField(env, class, (*env)->GetStaticFieldID(env, class, "TEXT", "Ljava/lang/Object;"), text);
}
