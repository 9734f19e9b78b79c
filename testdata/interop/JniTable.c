#include <jni.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(,) __VA_ARGS__)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_JniTable_##name(JNIEnv *env, jclass owner __VA_OPT__(,) __VA_ARGS__)
#define PRIMITIVES(each) \
    each(Boolean, jboolean, z, "Z", 1) each(Byte, jbyte, b, "B", -100) each(Char, jchar, c, "C", 65000) each(Short, jshort, s, "S", -30000) \
    each(Int, jint, i, "I", -2000000000) each(Long, jlong, j, "J", -(1LL << 40)) each(Float, jfloat, f, "F", -1.5f) each(Double, jdouble, d, "D", 2.25)

static jclass table;
static jmethodID shower;

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    JavaVM *same;
    if ((*vm)->GetEnv(vm, (void **) &env, 0x7fff0000) != JNI_EVERSION || (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_8)) return -1;
    table = JNI(NewGlobalRef, JNI(FindClass, "JniTable"));
    shower = JNI(GetStaticMethodID, table, "show", "(Ljava/lang/Object;)V");
    return JNI(GetJavaVM, &same) == JNI_OK && same == vm && JNI(GetVersion) >= JNI_VERSION_10 ? JNI_VERSION_1_8 : -1;
}

static void show(JNIEnv *env, jobject o) { JNI(CallStaticVoidMethod, table, shower, o); }

static void say(JNIEnv *env, const char *format, ...) {
    char line[300];
    va_list list;
    va_start(list, format);
    vsnprintf(line, sizeof line, format, list);
    va_end(list);
    show(env, JNI(NewStringUTF, line));
}

#define WITH_LIST(type, name, call) \
    static type name(JNIEnv *env, jobject o, jclass c, jmethodID m, ...) { va_list list; va_start(list, m); return call; }
#define LISTS(Name, type, ...) \
    WITH_LIST(type, virtual##Name, JNI(Call##Name##MethodV, o, m, list)) \
    WITH_LIST(type, exact##Name, JNI(CallNonvirtual##Name##MethodV, o, c, m, list)) \
    WITH_LIST(type, static##Name, JNI(CallStatic##Name##MethodV, c, m, list))
PRIMITIVES(LISTS) LISTS(Object, jobject) LISTS(Void, void)
WITH_LIST(jobject, construct, JNI(NewObjectV, c, m, list))

#define NINE(Name, as, ...) \
    as JNI(Call##Name##Method, o, m __VA_OPT__(,) __VA_ARGS__), as virtual##Name(env, o, c, m __VA_OPT__(,) __VA_ARGS__), as JNI(Call##Name##MethodA, o, m, &a), \
    as JNI(CallNonvirtual##Name##Method, o, c, m __VA_OPT__(,) __VA_ARGS__), as exact##Name(env, o, c, m __VA_OPT__(,) __VA_ARGS__), as JNI(CallNonvirtual##Name##MethodA, o, c, m, &a), \
    as JNI(CallStatic##Name##Method, c, sm __VA_OPT__(,) __VA_ARGS__), as static##Name(env, o, c, sm __VA_OPT__(,) __VA_ARGS__), as JNI(CallStatic##Name##MethodA, c, sm, &a)
#define METHODS(letter, descriptor) m = JNI(GetMethodID, c, #letter, descriptor), sm = JNI(GetStaticMethodID, c, "s" #letter, descriptor)
#define FIELDS(Name, letter, descriptor, value) \
    field = JNI(GetFieldID, c, #letter, descriptor), shared = JNI(GetStaticFieldID, c, "s" #letter, descriptor); \
    JNI(Set##Name##Field, o, field, value); \
    JNI(SetStatic##Name##Field, c, shared, JNI(Get##Name##Field, o, field)); \
    JNI(Set##Name##Field, o, field, JNI(GetStatic##Name##Field, c, shared));
#define MEMBERS(Name, type, letter, descriptor, value) \
    METHODS(letter, "(" descriptor ")" descriptor), a.letter = value; \
    say(env, "%.2f %.2f %.2f %.2f %.2f %.2f %.2f %.2f %.2f", NINE(Name, (double), (type) value)); \
    FIELDS(Name, letter, descriptor, value)

NATIVE(void, members, jobject o) {
    jclass c = JNI(GetSuperclass, JNI(GetObjectClass, o));
    jmethodID m, sm;
    jfieldID field, shared;
    jvalue a, pair[] = {{.i = 3}, {.d = 4}};
    PRIMITIVES(MEMBERS)
    METHODS(l, "(Ljava/lang/Object;)Ljava/lang/Object;"), a.l = JNI(NewStringUTF, "text");
    jobject results[] = {NINE(Object, , a.l)};
    for (int i = 0; i < 9; i++) show(env, results[i]);
    FIELDS(Object, l, "Ljava/lang/Object;", a.l)
    METHODS(v, "()V");
    NINE(Void, );
    show(env, o);

    m = JNI(GetMethodID, c, "<init>", "(ID)V");
    show(env, JNI(NewObject, c, m, 1, 2.0));
    show(env, construct(env, NULL, c, m, 2, 3.0));
    show(env, JNI(NewObjectA, c, m, pair));
    show(env, JNI(AllocObject, c));

    m = JNI(GetStaticMethodID, owner, "many", "(IFJDBFLjava/lang/Object;DSFCDZFIDJFLjava/lang/Object;D)Ljava/lang/String;");
#define MANY 1, 2.f, 3LL, 4., -5, 6.f, a.l, 8., -9, 10.f, 'k', 12., 1, 14.f, 15, 16., 17LL, 18.f, NULL, 20.
    show(env, JNI(CallStaticObjectMethod, owner, m, MANY));
    show(env, staticObject(env, NULL, owner, m, MANY));

    jclass text = JNI(FindClass, "java/lang/CharSequence");
    say(env, "%d %d %d %d %d %d %d", JNI(CallIntMethod, a.l, JNI(GetMethodID, text, "length", "()I")), JNI(GetSuperclass, text) == NULL,
        JNI(IsInstanceOf, a.l, text), JNI(IsInstanceOf, o, text), JNI(IsInstanceOf, NULL, text),
        JNI(IsAssignableFrom, JNI(GetObjectClass, o), c), JNI(IsAssignableFrom, c, JNI(GetObjectClass, o)));
}

#define ARRAY(Name, type, letter, descriptor, value) { \
    type in[] = {value, value}, out[2], *elements; \
    jarray array = JNI(New##Name##Array, 4); \
    JNI(Set##Name##ArrayRegion, array, 1, 2, in); \
    elements = JNI(Get##Name##ArrayElements, array, NULL), elements[0] = value; \
    JNI(Release##Name##ArrayElements, array, elements, JNI_COMMIT), elements[3] = value; \
    JNI(Release##Name##ArrayElements, array, elements, JNI_ABORT); \
    elements = JNI(Get##Name##ArrayElements, array, NULL), elements[1] = 0; \
    JNI(Release##Name##ArrayElements, array, elements, 0); \
    JNI(Get##Name##ArrayRegion, array, 2, 2, out); \
    show(env, array); \
    say(env, "%d %d %d", JNI(GetArrayLength, array), out[0] == value, out[1] == 0); \
}

NATIVE(void, arrays) {
    PRIMITIVES(ARRAY)
    jobjectArray array = JNI(NewObjectArray, 3, JNI(FindClass, "[I"), JNI(NewIntArray, 1));
    JNI(SetObjectArrayElement, array, 1, NULL);
    show(env, array);
    show(env, JNI(GetObjectArrayElement, array, 2));
}

NATIVE(void, strings, jstring latin, jstring wide) {
    for (jstring s = latin; s; s = s == latin ? wide : NULL) {
        jboolean copied = 0;
        jchar region[2];
        char bytes[20];
        const jchar *chars = JNI(GetStringChars, s, &copied), *critical = JNI(GetStringCritical, s, NULL);
        int same = !memcmp(chars, critical, 8);
        JNI(ReleaseStringCritical, s, critical);
        JNI(GetStringRegion, s, 1, 2, region);
        JNI(GetStringUTFRegion, s, 1, 3, bytes);
        const char *utf = JNI(GetStringUTFChars, s, NULL);
        jmethodID equals = JNI(GetMethodID, JNI(GetObjectClass, s), "equals", "(Ljava/lang/Object;)Z");
        say(env, "%d %d %d %d %x %x %d %d %d %d", JNI(GetStringLength, s), JNI(GetStringUTFLength, s), copied, same, region[0], region[1],
            (int) strlen(bytes), (int) strlen(utf), JNI(CallBooleanMethod, s, equals, JNI(NewStringUTF, utf)),
            JNI(CallBooleanMethod, s, equals, JNI(NewString, chars, JNI(GetStringLength, s))));
        JNI(ReleaseStringUTFChars, s, utf);
        JNI(ReleaseStringChars, s, chars);
    }
    show(env, JNI(NewStringUTF, NULL));
}

/* Some messages differ between JDKs. */
static void caught(JNIEnv *env, int with_message) {
    jthrowable thrown = JNI(ExceptionCheck) ? JNI(ExceptionOccurred) : NULL;
    JNI(ExceptionClear);
    show(env, with_message || !thrown ? thrown : JNI(GetObjectClass, thrown));
}
#define FAILS(...) JNI(__VA_ARGS__), caught(env, 1)
#define FAILS_SOMEHOW(...) JNI(__VA_ARGS__), caught(env, 0)

NATIVE(void, errors) {
    jint words[4];
    jclass state = JNI(FindClass, "java/lang/IllegalStateException");
    jarray ints = JNI(NewIntArray, 2), grid = JNI(NewObjectArray, 1, JNI(FindClass, "[Ljava/lang/String;"), NULL);
    JNINativeMethod absent = {"absentHere", "()V", caught}, plain = {"show", "(Ljava/lang/Object;)V", caught};
    FAILS(FindClass, "no/Such");
    FAILS(FindClass, "java.lang.String");
    FAILS(GetMethodID, owner, "show", "(Ljava/lang/Object;)V");
    FAILS(GetStaticMethodID, owner, "held", "()Z");
    FAILS_SOMEHOW(GetMethodID, owner, "absentHere", "()V");
    FAILS(GetFieldID, owner, "absentHere", "I");
    FAILS(GetStaticFieldID, owner, "absentHere", "I");
    FAILS(AllocObject, JNI(FindClass, "java/util/List"));
    FAILS(NewIntArray, -1);
    FAILS(NewLongArray, 1 << 30);
    FAILS(GetIntArrayRegion, ints, 1, 2, words);
    FAILS(SetIntArrayRegion, ints, 0, -1, words);
    FAILS(GetIntArrayRegion, ints, 2, 0, NULL);
    FAILS(GetObjectArrayElement, grid, 1);
    FAILS(SetObjectArrayElement, grid, 0, ints);
    FAILS(GetStringRegion, JNI(NewStringUTF, "ab"), 1, 2, (jchar *) words);
    FAILS(CallBooleanMethod, NULL, JNI(GetMethodID, owner, "held", "()Z"));
    FAILS_SOMEHOW(MonitorExit, ints);
    FAILS(MonitorEnter, NULL);
    FAILS(RegisterNatives, owner, &absent, 1);
    FAILS(RegisterNatives, owner, &plain, 1);
    FAILS(ThrowNew, state, NULL);
    FAILS(ThrowNew, state, "");
    FAILS(Throw, JNI(NewObject, state, JNI(GetMethodID, state, "<init>", "()V")));
    FAILS_SOMEHOW(DefineClass, "Broken", NULL, (jbyte *) "broken", 6);
    JNI(ThrowNew, state, "described");
    FAILS(ExceptionDescribe);
}

NATIVE(void, references, jobject o) {
    jobject global = JNI(NewGlobalRef, o), weak = JNI(NewWeakGlobalRef, o);
    say(env, "%d %d %d %d %d %d", JNI(GetObjectRefType, o), JNI(GetObjectRefType, global), JNI(GetObjectRefType, weak),
        JNI(GetObjectRefType, NULL), JNI(IsSameObject, global, weak), JNI(NewGlobalRef, NULL) == NULL);
    say(env, "%d %d %d", JNI(EnsureLocalCapacity, 1000), JNI(EnsureLocalCapacity, -1), JNI(PushLocalFrame, -1));
    for (int i = 0; i < 200; i++) { /* either half alone would fill the heap */
        JNI(DeleteLocalRef, JNI(NewByteArray, 500000));
        JNI(PushLocalFrame, 2);
        JNI(NewByteArray, 500000);
        o = JNI(PopLocalFrame, JNI(NewLocalRef, weak));
    }
    JNI(DeleteGlobalRef, global);
    JNI(DeleteWeakGlobalRef, weak);
    show(env, o);
}

NATIVE(void, reflection, jobject method, jobject field, jobject loader, jbyteArray bytes) {
    jclass base = JNI(FindClass, "JniTable$Base");
    jmethodID m = JNI(FromReflectedMethod, method);
    jfieldID f = JNI(FromReflectedField, field);
    say(env, "%d %lld", JNI(CallStaticIntMethod, base, m, 8), (long long) JNI(GetStaticLongField, base, f));
    show(env, JNI(ToReflectedMethod, base, m, JNI_TRUE));
    show(env, JNI(ToReflectedMethod, base, JNI(GetMethodID, base, "<init>", "(ID)V"), JNI_FALSE));
    show(env, JNI(ToReflectedField, base, f, JNI_TRUE));
    show(env, JNI(GetModule, JNI(GetObjectClass, method)));
    jbyte *code = JNI(GetByteArrayElements, bytes, NULL);
    jclass defined = JNI(DefineClass, NULL, loader, code, JNI(GetArrayLength, bytes));
    JNI(ReleaseByteArrayElements, bytes, code, JNI_ABORT);
    show(env, defined);
    say(env, "%d", JNI(IsSameObject, defined, JNI(FindClass, "JniTable$Defined")));
}

NATIVE(jobject, buffers, jobject direct, jobject heap) {
    static char memory[] = {1, 2, 3, 4};
    char *address = JNI(GetDirectBufferAddress, direct);
    address[1] = address[0] + 1;
    say(env, "%d %d %d", (int) JNI(GetDirectBufferCapacity, direct), (int) JNI(GetDirectBufferCapacity, heap), JNI(GetDirectBufferAddress, heap) == NULL);
    return JNI(NewDirectByteBuffer, memory, sizeof memory);
}

NATIVE(void, lock, jobject o, jboolean enter) { enter ? JNI(MonitorEnter, o) : JNI(MonitorExit, o); }

NATIVE(void, critical, jintArray array) {
    jint *from = JNI(GetPrimitiveArrayCritical, array, NULL), *to = JNI(GetPrimitiveArrayCritical, array, NULL);
    for (int i = 1; i < 5; i++) to[i] += from[i - 1];
    JNI(ReleasePrimitiveArrayCritical, array, to, 0);
    from[0] = -1;
    JNI(ReleasePrimitiveArrayCritical, array, from, JNI_ABORT);
}

NATIVE(jboolean, held) {
    jclass thread = JNI(FindClass, "java/lang/Thread");
    return JNI(CallStaticBooleanMethod, thread, JNI(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z"), owner);
}

NATIVE(jboolean, truthy) { return 2; }
NATIVE(jint, narrow) { return 0x1280; }
NATIVE(jfloat, half, jfloat f) { return f / 2; }
NATIVE(jint, over_1load__I, jint i) { return 1; }
NATIVE(jint, over_1load___3Ljava_lang_String_2, jobject s) { return 2; }
NATIVE(jint, _05806) { return 3; }
NATIVE(jint, registered) { return 3; }

static jint one(void) { return 1; }
static jint two(void) { return 2; }

NATIVE(void, register, jint which) {
    JNINativeMethod method = {"registered", "()I", which == 1 ? one : two};
    which == 3 ? JNI(UnregisterNatives, owner) : JNI(RegisterNatives, owner, &method, 1);
}
