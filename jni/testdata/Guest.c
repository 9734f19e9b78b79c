#include <jni.h>
#include <pthread.h>
#include <unistd.h>

static JavaVM *vm;

JNIEXPORT jint JNICALL Java_Guest_twice(JNIEnv *env, jclass owner, jint n) {
    return 2 * (*env)->CallStaticIntMethod(env, owner, (*env)->GetStaticMethodID(env, owner, "same", "(I)I"), n);
}

JNIEXPORT void JNICALL Java_Guest_forever(JNIEnv *env, jclass owner) {
    while (!(*env)->ExceptionCheck(env)) (*env)->CallStaticVoidMethod(env, owner, (*env)->GetStaticMethodID(env, owner, "spin", "()V"));
}

/* It never detaches, and outlives the VM. */
static void *visit(void *unused) {
    JNIEnv *env;
    (*vm)->AttachCurrentThread(vm, (void **) &env, NULL);
    jclass owner = (*env)->FindClass(env, "Guest");
    jmethodID method = (*env)->GetStaticMethodID(env, owner, "visit", "()V");
    for (;; usleep(1000)) (*env)->CallStaticVoidMethod(env, owner, method);
}

JNIEXPORT void JNICALL Java_Guest_startVisitor(JNIEnv *env, jclass owner) {
    pthread_t thread;
    (*env)->GetJavaVM(env, &vm);
    pthread_create(&thread, NULL, visit, NULL);
}
