//go:build linux || (windows && amd64)

package jni

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/cabi"
)

type implementation = func(e *env, f *cabi.Frame) (uint64, error)

// The types in the order of every family of functions.
var types = [...]struct {
	name string
	kind class.Kind
}{
	{"Object", class.Reference}, {"Boolean", class.Boolean}, {"Byte", class.Byte}, {"Char", class.Char}, {"Short", class.Short},
	{"Int", class.Int}, {"Long", class.Long}, {"Float", class.Float}, {"Double", class.Double}, {"Void", class.Void},
}

// family returns a function for each type of a field, or with primitives set for each but Object.
func family(prefix, suffix string, primitives bool, of func(class.Kind) implementation) (list []function) {
	for _, t := range types {
		if t.kind != class.Void && !(primitives && t.kind == class.Reference) {
			list = append(list, function{prefix + t.name + suffix, of(t.kind)})
		}
	}
	return list
}

// forms returns a function in the three ways to pass it arguments, which follow its own.
func forms(name string, own int, run func(*env, *cabi.Frame, arguments) (uint64, error)) []function {
	return []function{
		{name, func(e *env, f *cabi.Frame) (uint64, error) { return run(e, f, arguments{list: f.After(own + 1)}) }},
		{name + "V", func(e *env, f *cabi.Frame) (uint64, error) {
			return run(e, f, arguments{list: cabi.List(f.Int[own+1])})
		}},
		{name + "A", func(e *env, f *cabi.Frame) (uint64, error) {
			return run(e, f, arguments{inArray: true, array: f.Int[own+1]})
		}},
	}
}

// calls returns the functions that call a method, whose ID is the last of their own arguments.
func calls(prefix string, own int, virtual bool) (list []function) {
	for _, t := range types {
		list = append(list, forms(prefix+t.name+"Method", own, func(e *env, f *cabi.Frame, a arguments) (uint64, error) {
			return e.callMethod(f.Int[1], e.method(f.Int[own]), virtual, a, t.kind)
		})...)
	}
	return list
}

// functions returns JNI's table, after its reserved places.
func functions() []function {
	return slices.Concat(
		[]function{
			{"GetVersion", getVersion}, {"DefineClass", defineClass}, {"FindClass", findClass},
			{"FromReflectedMethod", fromReflectedMethod}, {"FromReflectedField", fromReflectedField}, {"ToReflectedMethod", toReflectedMethod},
			{"GetSuperclass", getSuperclass}, {"IsAssignableFrom", isAssignableFrom}, {"ToReflectedField", toReflectedField},
			{"Throw", throw}, {"ThrowNew", throwNew}, {"ExceptionOccurred", exceptionOccurred}, {"ExceptionDescribe", exceptionDescribe},
			{"ExceptionClear", exceptionClear}, {"FatalError", fatalError}, {"PushLocalFrame", pushLocalFrame}, {"PopLocalFrame", popLocalFrame},
			{"NewGlobalRef", newRef(vm.GlobalRef)}, {"DeleteGlobalRef", deleteRef(vm.GlobalRef)}, {"DeleteLocalRef", deleteRef(vm.LocalRef)},
			{"IsSameObject", isSameObject}, {"NewLocalRef", newRef(vm.LocalRef)}, {"EnsureLocalCapacity", ensureLocalCapacity},
			{"AllocObject", allocObject},
		},
		forms("NewObject", 2, newObject),
		[]function{{"GetObjectClass", getObjectClass}, {"IsInstanceOf", isInstanceOf}, {"GetMethodID", getMethodID(false)}},
		calls("Call", 2, true),
		calls("CallNonvirtual", 3, false),
		[]function{{"GetFieldID", getFieldID(false)}},
		family("Get", "Field", false, getField),
		family("Set", "Field", false, setField),
		[]function{{"GetStaticMethodID", getMethodID(true)}},
		calls("CallStatic", 2, false),
		[]function{{"GetStaticFieldID", getFieldID(true)}},
		family("GetStatic", "Field", false, getField),
		family("SetStatic", "Field", false, setField),
		[]function{
			{"NewString", newString}, {"GetStringLength", getStringLength}, {"GetStringChars", getStringChars}, {"ReleaseStringChars", releaseText},
			{"NewStringUTF", newStringUTF}, {"GetStringUTFLength", getStringUTFLength}, {"GetStringUTFChars", getStringUTFChars},
			{"ReleaseStringUTFChars", releaseText}, {"GetArrayLength", getArrayLength}, {"NewObjectArray", newObjectArray},
			{"GetObjectArrayElement", getObjectArrayElement}, {"SetObjectArrayElement", setObjectArrayElement},
		},
		family("New", "Array", true, newArray),
		family("Get", "ArrayElements", true, getElements),
		family("Release", "ArrayElements", true, releaseElements),
		family("Get", "ArrayRegion", true, copyRegion(false)),
		family("Set", "ArrayRegion", true, copyRegion(true)),
		[]function{
			{"RegisterNatives", registerNatives}, {"UnregisterNatives", unregisterNatives},
			{"MonitorEnter", monitor((*vm.Monitors).Lock)}, {"MonitorExit", monitor((*vm.Monitors).Unlock)}, {"GetJavaVM", getJavaVM},
			{"GetStringRegion", getStringRegion}, {"GetStringUTFRegion", getStringUTFRegion},
			{"GetPrimitiveArrayCritical", getCritical}, {"ReleasePrimitiveArrayCritical", releaseCritical},
			{"GetStringCritical", getStringChars}, {"ReleaseStringCritical", releaseText},
			{"NewWeakGlobalRef", newRef(vm.WeakRef)}, {"DeleteWeakGlobalRef", deleteRef(vm.WeakRef)}, {"ExceptionCheck", exceptionCheck},
			{"NewDirectByteBuffer", newDirectByteBuffer}, {"GetDirectBufferAddress", getDirectBufferAddress},
			{"GetDirectBufferCapacity", getDirectBufferCapacity}, {"GetObjectRefType", getObjectRefType}, {"GetModule", getModule},
			{"IsVirtualThread", isVirtualThread}, {"GetStringUTFLengthAsLong", getStringUTFLengthAsLong},
		},
	)
}
