#include <jni.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(,) __VA_ARGS__)

static int calls;
static jweak plugin;

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_8);
    jclass system = JNI(FindClass, "java/lang/System");
    jmethodID get = JNI(GetStaticMethodID, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
    jstring refusal = JNI(CallStaticObjectMethod, system, get, JNI(NewStringUTF, "refuse"));
    if (refusal && JNI(GetStringLength, refusal) == sizeof "version" - 1) return 0x7f0000;
    if (refusal) JNI(ThrowNew, JNI(FindClass, "java/lang/Error"), "refused");
    else plugin = JNI(NewWeakGlobalRef, JNI(FindClass, "JniUnload$Plugin"));
    return JNI_VERSION_1_8;
}

JNIEXPORT void JNI_OnUnload(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_8);
    jclass system = JNI(FindClass, "java/lang/System");
    jmethodID set = JNI(GetStaticMethodID, system, "setProperty", "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;");
    jstring word = JNI(NewStringUTF, "unloaded");
    if (JNI(IsSameObject, plugin, NULL)) JNI(CallStaticObjectMethod, system, set, word, word);
}

JNIEXPORT jint JNICALL Java_JniUnload_00024Plugin_calls(JNIEnv *env, jclass owner) { return ++calls; }

JNIEXPORT jclass JNICALL Java_JniUnload_00024Plugin_found(JNIEnv *env, jclass owner) { return plugin; }
