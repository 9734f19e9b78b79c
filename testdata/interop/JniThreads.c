#include <jni.h>
#ifdef _WIN32
#define nl_langinfo(item) "UTF-8" // C has no locale of the user's there
#else
#include <langinfo.h>
#endif
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(,) __VA_ARGS__)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_JniThreads_##name(JNIEnv *env, jclass owner __VA_OPT__(,) __VA_ARGS__)

static JavaVM *vm;
static jobject group, monitor;
static pthread_key_t key;
static atomic_int total, destroyed, filling, finished;
static _Thread_local int count;

/* As libraries do that attach threads on demand. */
static void destroy(void *value) {
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_8) == JNI_OK) (*vm)->DetachCurrentThread(vm);
    destroyed++;
}

JNIEXPORT jint JNI_OnLoad(JavaVM *loader, void *reserved) {
    vm = loader;
    pthread_key_create(&key, destroy);
    return JNI_VERSION_1_8;
}

static void *work(void *argument) {
    intptr_t n = (intptr_t) argument;
    JNIEnv *env, *again;
    JavaVMAttachArgs args = {JNI_VERSION_1_8, "worker", group};
    if ((*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_8) != JNI_EDETACHED) abort();
    (n & 1 ? (*vm)->AttachCurrentThreadAsDaemon : (*vm)->AttachCurrentThread)(vm, (void **) &env, n & 2 ? &args : NULL);
    if ((*vm)->AttachCurrentThread(vm, (void **) &again, NULL) != JNI_OK || again != env) abort();
    jclass owner = JNI(FindClass, "JniThreads");
    for (int round = 0; round < 200; round++) total += JNI(CallStaticIntMethod, owner, JNI(GetStaticMethodID, owner, "greet", "(I)I"), round);
    JNI(MonitorEnter, monitor);
    if (n == 0) JNI(ThrowNew, JNI(FindClass, "java/lang/Error"), "left pending");
    if (n < 2) (*vm)->DetachCurrentThread(vm);
    return NULL;
}

NATIVE(jint, attachSome, jobject in, jobject lock) {
    pthread_t threads[4];
    group = JNI(NewGlobalRef, in), monitor = JNI(NewGlobalRef, lock);
    for (intptr_t i = 0; i < 4; i++) pthread_create(&threads[i], NULL, work, (void *) i);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    return total;
}

NATIVE(jint, countHere) {
    pthread_setspecific(key, &count);
    return ++count;
}

NATIVE(jint, lengthOf, jstring text) { return JNI(GetStringLength, text); }
NATIVE(jint, destroyed) { return destroyed; }
NATIVE(jint, detachHere) { return (*vm)->DetachCurrentThread(vm); }
NATIVE(jint, filling) { return filling; }
NATIVE(void, finishFilling) { finished = 1; }

NATIVE(void, fill, jbyteArray array, jint part, jint parts) {
    jsize length = JNI(GetArrayLength, array);
    jbyte *bytes = JNI(GetPrimitiveArrayCritical, array, NULL);
    for (filling++; !finished;) usleep(1000);
    for (int i = part; i < length; i += parts) bytes[i] = part + 1;
    JNI(ReleasePrimitiveArrayCritical, array, bytes, 0);
}

NATIVE(void, recurse) {
    volatile char large[20000];
    large[0] = 1;
    JNI(CallStaticVoidMethod, owner, JNI(GetStaticMethodID, owner, "again", "()V"));
    large[1] = large[0];
}

static void farewell(void) { printf("at exit\n"); }

NATIVE(void, print) {
    printf("buffered by C, in %s\n", nl_langinfo(CODESET));
    atexit(farewell);
}
