package tenure_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/tenure/tenure"
	"github.com/tenure/tenure/internal/launch/jdk"
)

// classes is the folder that holds testdata/embed, compiled.
var classes string

func TestMain(m *testing.M) {
	library, err := jdk.Find()
	if err == nil {
		classes, err = os.MkdirTemp("", "tenure-embed-")
	}
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(classes)
	javac := exec.Command(library.Tool("javac"), "-J-XX:TieredStopAtLevel=1", "-d", classes, "testdata/embed/Guest.java", "testdata/embed/Greeter.java",
		"testdata/embed/Guarded.java", "testdata/embed/Shapes.java")
	if output, err := javac.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("javac: %v\n%s", err, output))
	}
	m.Run()
}

// boot returns a VM with Guest on its class path, which is closed when the test ends.
func boot(tb testing.TB, cfg tenure.Config) *tenure.VM {
	tb.Helper()
	cfg.ClassPath = []string{classes}
	vm, err := tenure.New(tb.Context(), cfg)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := vm.Close(); err != nil {
			tb.Error(err)
		}
	})
	return vm
}

// expect calls a method of Guest.
func expect(t *testing.T, vm *tenure.VM, want any, method string, args ...any) {
	t.Helper()
	if got, err := vm.Call(t.Context(), "Guest", method, args...); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s%v = %#v, %v; want %#v", method, args, got, err, want)
	}
}

func expectError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error = %v, want one with %q", err, text)
	}
}

func TestValues(t *testing.T) {
	vm := boot(t, tenure.Config{})
	for _, tt := range []struct {
		method    string
		arg, want any
	}{
		{"same", nil, nil}, {"same", true, true}, {"same", 1, int32(1)}, {"same", 1 << 40, int64(1 << 40)},
		{"same", byte(200), int8(-56)}, {"same", uint16('中'), uint16('中')}, {"same", float32(1.5), float32(1.5)},
		{"same", "a\x00é中😀", "a\x00é中😀"}, {"same", "bad\xff", "bad\uFFFD"},
		{"same", []byte{1, 255}, []byte{1, 255}}, {"same", []int{1, -2}, []int32{1, -2}}, {"same", []float64{.5}, []float64{.5}},
		{"same", []any{"a", nil, 2, []bool{true}}, []any{"a", nil, int32(2), []bool{true}}},
		{"typeOf", []string{}, "String[]"}, {"typeOf", int16(1), "Short"},
		{"pick", 1, "int"}, {"pick", 1 << 40, "long"}, {"pick", int64(1), "long"}, {"pick", int8(1), "int"}, {"pick", 1.0, "double"},
		{"pick", "", "String"}, {"pick", true, "Object"}, {"pick", []int{}, "int[]"}, {"pick", []string{"a"}, "String[]"},
		{"pick", []float64{1}, "Object"}, {"pick(J)Ljava/lang/String;", 1, "long"},
	} {
		expect(t, vm, tt.want, tt.method, tt.arg)
	}
}

func TestBadCalls(t *testing.T) {
	vm, other := boot(t, tenure.Config{}), boot(t, tenure.Config{})
	foreign, err1 := other.NewObject(t.Context(), "java.lang.Object")
	released, err2 := vm.NewObject(t.Context(), "java.lang.StringBuilder", "text")
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	expect(t, vm, "CharSequence", "pick", released)
	released.Release()
	cycle := []any{nil}
	cycle[0] = cycle
	for _, tt := range []struct {
		method string
		args   []any
		want   string
	}{
		{"missing", nil, "Guest has no static method missing"},
		{"whoAmI", nil, "no static method"},
		{"<clinit>", nil, "no static method"},
		{"add", []any{1}, "there is add(II)I"},
		{"add", []any{1, "2"}, "(int, string)"},
		{"add", []any{1, nil}, "(int, nil)"},
		{"add", []any{1, 2.5}, "cannot take"},
		{"add", []any{1, math.MaxInt32 + 1}, "cannot take"},
		{"same", []any{uint64(math.MaxUint64)}, "cannot take"},
		{"same", []any{struct{}{}}, "cannot take"},
		{"same", []any{cycle}, "cannot take"},
		{"print", []any{1}, "cannot take"},
		{"pick", []any{nil}, "ambiguous"},
		{"same", []any{foreign}, "belongs to another VM"},
		{"pick", []any{released}, "has been released"},
	} {
		_, err := vm.Call(t.Context(), "Guest", tt.method, tt.args...)
		if expectError(t, err, tt.want); !errors.Is(err, tenure.ErrArgument) {
			t.Errorf("%v is not ErrArgument", err)
		}
	}
	_, err := vm.Call(t.Context(), "Missing", "f")
	expectError(t, err, "java.lang.ClassNotFoundException: Missing")
	_, err = vm.NewObject(t.Context(), "java.io.InputStream")
	expectError(t, err, "InstantiationException")
}

func TestBadConfig(t *testing.T) {
	for want, cfg := range badConfigs() {
		_, err := tenure.New(t.Context(), cfg)
		expectError(t, err, want)
	}
}

func badConfigs() map[string]tenure.Config {
	return map[string]tenure.Config{
		"unknown collector":             {Collector: "none", Stdout: io.Discard},
		"Too small maximum heap":        {MaxHeap: 1},
		"MaxMetaspaceSize is too small": {MaxMetaspace: 1 << 10},
		"ClassNotFoundException":        {Properties: map[string]string{"java.system.class.loader": "Missing"}},
		"does not exist":                {JavaHome: "missing"},
		"by itself":                     {ClassPath: []string{"a" + string(os.PathListSeparator) + "b"}},
		"not a function":                {Natives: map[string]any{"A.f": 1}},
	}
}

func TestErrorsLeaveTheVMWhole(t *testing.T) {
	vm := boot(t, tenure.Config{MaxHeap: 16 << 20, MaxDirectMemory: 1 << 20, MaxMetaspace: 12 << 20, MaxThreads: 3})
	for _, tt := range []struct {
		class, method string
		args          []any
		want          string
	}{
		{"Guest", "recurse", []any{0}, "java.lang.StackOverflowError"},
		{"Guest", "fillHeap", nil, "java.lang.OutOfMemoryError: Java heap space"},
		{"Guest", "same", []any{make([]byte, 32<<20)}, "java.lang.OutOfMemoryError: Java heap space"},
		{"java.nio.ByteBuffer", "allocateDirect", []any{2 << 20}, "direct buffer memory"},
		{"Guest", "startThreads", []any{4}, "the limit of 3 threads"},
		{"Guest", "fillMetaspace", nil, "java.lang.OutOfMemoryError: Metaspace"},
		{"Guest", "unbound", nil, "java.lang.UnsatisfiedLinkError"},
	} {
		_, err := vm.Call(t.Context(), tt.class, tt.method, tt.args...)
		expectError(t, err, tt.want)
		expect(t, vm, int32(3), "add", 1, 2)
	}
	_, err := vm.Call(t.Context(), "Guest", "fail")
	e, ok := errors.AsType[*tenure.Exception](err)
	if !ok {
		t.Fatalf("error = %v", err)
	}
	at := fmt.Sprintf("\tat Guest.fail(Guest.java:%d)\n", e.Stack[0].Line)
	if want := "java.lang.IllegalStateException: outer\n" + at + "Caused by: java.io.IOException: inner\n" + at; e.StackTrace() != want {
		t.Errorf("stack trace:\n%s\nwant:\n%s", e.StackTrace(), want)
	}
	for _, method := range []string{"exit", "exit(I)V"} {
		_, err = vm.Call(t.Context(), "java.lang.System", method, 4)
		if !reflect.DeepEqual(err, &tenure.ExitError{Status: 4}) {
			t.Errorf("error = %v, want status 4", err)
		}
	}
}

func TestRunMain(t *testing.T) {
	for _, tt := range []struct {
		class, args, err, output string
	}{
		{"Guest", "你好", "<nil>", "你好 line\nhook\n"},
		{"Guest", "exit 0", "<nil>", ""},
		{"Guest", "exit 3", "Java exited with status 3", ""},
		{"Guest", "throw up", "java.lang.IllegalStateException: up", ""},
		{"Missing", "", "java.lang.ClassNotFoundException: Missing", ""},
	} {
		var output bytes.Buffer
		vm := boot(t, tenure.Config{Stdin: strings.NewReader("line\n"), Stdout: &output, Stderr: &output})
		if err := vm.RunMain(t.Context(), tt.class, strings.Fields(tt.args)...); fmt.Sprint(err) != tt.err || strings.ReplaceAll(output.String(), "\r\n", "\n") != tt.output {
			t.Errorf("%s %s: %v, %q; want %s, %q", tt.class, tt.args, err, &output, tt.err, tt.output)
		}
	}
}

func TestOutputIsWrittenWhenACallReturns(t *testing.T) {
	var output bytes.Buffer
	vm := boot(t, tenure.Config{Stdout: &output})
	for _, text := range []string{"a", strings.Repeat("long", 50_000), "z"} {
		output.Reset()
		if expect(t, vm, nil, "print", text); output.String() != text {
			t.Errorf("%d bytes are written, of %d", output.Len(), len(text))
		}
	}
}

func TestNatives(t *testing.T) {
	var vm *tenure.VM
	var kept *tenure.Object
	errOwn := errors.New("own")
	vm = boot(t, tenure.Config{Natives: map[string]any{
		"Guest.join":       func(words []string, tail []byte) string { return strings.Join(words, "+") + string(tail) },
		"Guest.whoAmI":     func(this *tenure.Object) string { return this.Class() },
		"Guest.mismatched": func(string) int { return 0 },
		"Guest.twice(I)I":  func(x int) int { return 2 * x },
		"Guest.callBack": func(ctx context.Context, o *tenure.Object) (any, error) {
			o.Keep()
			kept = o
			if err := vm.Collect(t.Context()); err != nil { // on another thread
				return nil, err
			}
			return vm.Call(ctx, "Guest", "holdsLock")
		},
		"Guest.misbehave": func(how string) error {
			switch how {
			case "panic":
				panic("oh")
			case "io":
				return &tenure.Exception{Class: "java.io.IOException", Message: "disk"}
			}
			return errOwn
		},
	}})
	expect(t, vm, "a+b!", "join", []string{"a", "b"}, []byte("!"))
	expect(t, vm, "java.lang.InternalError: Guest.misbehave panicked: oh false", "caught", "panic")
	expect(t, vm, "java.io.IOException: disk false", "caught", "io")
	expect(t, vm, "java.lang.RuntimeException: own false", "caught", "other")
	if _, err := vm.Call(t.Context(), "Guest", "misbehave", "other"); !errors.Is(err, errOwn) {
		t.Errorf("%v does not wrap the native's error", err)
	}
	_, err := vm.Call(t.Context(), "Guest", "mismatched", 1)
	expectError(t, err, "UnsatisfiedLinkError: 'int Guest.mismatched(int)' is bound to a func(string) int")
	_, err = vm.Call(t.Context(), "Guest", "twice", math.MaxInt32)
	expectError(t, err, "Guest.twice(I)I returned a int")
	_, err = vm.Call(t.Context(), "Guest", "misbehave", nil)
	expectError(t, err, "NullPointerException")

	guest, err := vm.NewObject(t.Context(), "Guest")
	if err != nil {
		t.Fatal(err)
	}
	expect(t, vm, true, "lockAndCallBack", guest)
	guest.Release()
	if got, err := kept.Call(t.Context(), "whoAmI"); got != "Guest" {
		t.Errorf("whoAmI = %v, %v", got, err)
	}
}

func BenchmarkCall(b *testing.B) {
	vm := boot(b, tenure.Config{})
	add, err := vm.Method(b.Context(), "Guest", "add")
	if err != nil {
		b.Fatal(err)
	}
	for _, way := range []struct {
		name string
		call func(context.Context, int) (any, error)
	}{
		{"Method", func(ctx context.Context, i int) (any, error) { return add.Call(ctx, i, 1000) }},
		{"ByName", func(ctx context.Context, i int) (any, error) { return vm.Call(ctx, "Guest", "add", i, 1000) }},
	} {
		b.Run(way.name, func(b *testing.B) {
			ctx := b.Context() // one that can be cancelled
			for i := 0; b.Loop(); i++ {
				if sum, err := way.call(ctx, i); sum != int32(i+1000) {
					b.Fatal(sum, err)
				}
			}
		})
	}
}

func BenchmarkTypedCall(b *testing.B) {
	ctx := b.Context()
	add := must(tenure.Func2[int32, int32, int32](ctx, boot(b, tenure.Config{}), "Guest", "add"))
	b.ReportAllocs()
	for i := int32(0); b.Loop(); i++ {
		if sum, err := add(ctx, i, 1000); sum != i+1000 {
			b.Fatal(sum, err)
		}
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		vm := must(tenure.New(b.Context(), tenure.Config{}))
		b.StopTimer()
		if err := vm.Close(); err != nil {
			b.Fatal(err)
		}
		b.StartTimer()
	}
}
