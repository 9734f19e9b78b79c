// Package jni lets a VM of package tenure run C: JNI libraries, and the foreign functions
// of java.lang.foreign.
//
//	vm, err := tenure.New(ctx, tenure.Config{ClassPath: path, NativeCode: jni.NativeCode()})
//
// It needs no cgo, but a program that imports it is linked dynamically, to glibc. C can
// crash the whole process, and neither a context nor Close can stop a call while it is in C.
// It works on Linux only.
package jni
