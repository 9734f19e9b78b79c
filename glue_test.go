package tenure_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"
	"weak"

	"github.com/tenure/tenure"
	"github.com/tenure/tenure/internal/record/recording"
)

// must is for the result of a step that a test does not examine.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func second[T any](_ T, err error) error { return err }

func TestDoKeepsItsThread(t *testing.T) {
	vm := boot(t, tenure.Config{})
	var callers sync.WaitGroup
	for i := range 8 {
		callers.Go(func() {
			var dropped, kept *tenure.Object
			err := vm.Do(t.Context(), func(ctx context.Context) error {
				must(vm.Call(ctx, "Shapes", "setLocal", fmt.Sprint(i)))
				dropped, kept = must(vm.NewObject(ctx, "Shapes")), must(vm.NewObject(ctx, "Shapes"))
				kept.Keep()
				for range 30 {
					runtime.Gosched()
					equal(t, must(vm.Call(ctx, "Shapes", "getLocal")), fmt.Sprint(i))
				}
				return os.ErrExist
			})
			equal(t, err, os.ErrExist)
			equal(t, must(kept.Get(t.Context(), "label")), "first")
			expectError(t, second(dropped.Get(t.Context(), "label")), "has been released")
		})
	}
	callers.Wait()
	defer func() {
		equal(t, recover(), "own")
		expect(t, vm, int32(3), "add", 1, 2)
	}()
	_ = vm.Do(t.Context(), func(context.Context) error { panic("own") })
}

func TestFields(t *testing.T) {
	vm, ctx := boot(t, tenure.Config{}), t.Context()
	equal(t, must(vm.Get(ctx, "Shapes", "count")), int32(3))
	equal(t, vm.Set(ctx, "Shapes", "count", 4), nil)
	equal(t, must(vm.Get(ctx, "Shapes", "count")), int32(4))
	equal(t, must(must(tenure.As[*tenure.Object](vm.Get(ctx, "Shapes$Colour", "GREEN"))).Call(ctx, "ordinal")), int32(1))
	equal(t, must(must(tenure.As[*tenure.Object](vm.Get(ctx, "Shapes", "class"))).Call(ctx, "getName")), "Shapes")
	o := must(vm.NewObject(ctx, "Shapes"))
	equal(t, o.Set(ctx, "label", "中"), nil)
	equal(t, must(o.Get(ctx, "label")), "中")
	expectError(t, o.Set(ctx, "fixed", 2), "Shapes.fixed is final")
	expectError(t, o.Set(ctx, "label", 2), "is a java.lang.String")
	expectError(t, second(o.Get(ctx, "count")), "no instance field count")
	expectError(t, second(vm.Get(ctx, "java.lang.System", "props")), "no static field props")
}

func TestCollections(t *testing.T) {
	vm, ctx := boot(t, tenure.Config{}), t.Context()
	equal(t, must(vm.Call(ctx, "Shapes", "show", []any{1, "a", []int{2}, nil})), "list [1, a, [2], null]")
	equal(t, must(vm.Call(ctx, "Shapes", "show", map[string][]string{"b": {"x"}, "a": nil})), "map {a=[], b=[x]}")
	equal(t, must(vm.Call(ctx, "Shapes", "size", []string{"a", "a", "b"})), int32(2))
	nested := must(tenure.As[*tenure.Object](vm.Call(ctx, "Shapes", "nested")))
	var typed map[string][]int
	var untyped any
	equal(t, errors.Join(nested.Decode(ctx, &typed), nested.Decode(ctx, &untyped)), nil)
	equal(t, typed, map[string][]int{"a": {1, 2}, "b": {}})
	equal(t, untyped, map[string]any{"a": []any{int32(1), int32(2)}, "b": []any{}})
	expectError(t, nested.Decode(ctx, new(map[string][]string)), "(int32) is no string")
	expectError(t, nested.Decode(ctx, typed), "takes a pointer")
	expectError(t, must(tenure.As[*tenure.Object](vm.Call(ctx, "Shapes", "cycle"))).Decode(ctx, &untyped), "contain themselves")
	cycle := map[string]any{}
	cycle["self"] = cycle
	expectError(t, second(vm.Call(ctx, "Shapes", "show", cycle)), "argument 1 contains itself")
	expectError(t, second(vm.Call(ctx, "Shapes", "show", map[string]any{"when": []any{1, time.Time{}}})), `argument 1["when"][1] is a time.Time`)
	expectError(t, second(vm.Call(ctx, "Shapes", "show", listener{})), "only as a *tenure_test.listener")
	expectError(t, second(vm.NewObject(ctx, "java.io.Writer")), "is abstract")
	equal(t, errors.Is(second(tenure.As[string](1, nil)), tenure.ErrArgument), true)
	expectError(t, second(tenure.As[string](vm.Call(ctx, "Guest", "add", 1, 2))), "is no string")
}

type listener struct{ done bool }

func (l *listener) Done() { l.done = true }

func (l *listener) Heard(_ context.Context, words []string, n int) (string, error) {
	return fmt.Sprint(words, n, l.done), nil
}

func TestInterfaces(t *testing.T) {
	vm, ctx := boot(t, tenure.Config{}), t.Context()
	equal(t, must(vm.Call(ctx, "Shapes", "tell", new(listener))), "[a b] 2 true default")
	equal(t, must(vm.Call(ctx, "Shapes", "twice", func(x int) int { return 3 * x }, 2)), int32(18))
	list := must(vm.NewObject(ctx, "java.util.ArrayList", []string{"ccc", "a", "bb"}))
	must(list.Call(ctx, "sort", must(vm.Implement(ctx, "java.util.Comparator", func(a, b string) int { return len(a) - len(b) }))))
	equal(t, must(list.Call(ctx, "toString")), "[a, bb, ccc]")
	if _, err := list.Call(ctx, "forEach", func(string) error { return os.ErrExist }); !errors.Is(err, os.ErrExist) {
		t.Errorf("%v does not wrap the function's error", err)
	}
	expectError(t, second(vm.Call(ctx, "Shapes", "twice", func() {}, 2)), "differ in number")
	expectError(t, second(vm.Call(ctx, "Shapes", "tell", t)), "it has no method Heard")
	expectError(t, second(vm.Implement(ctx, "Shapes", func() {})), "Shapes is no interface")
	expectError(t, second(vm.Implement(ctx, "java.lang.Runnable", nil)), "only a function")

	first := &struct {
		listener
		_ [64]byte
	}{}
	held := weak.Make(first)
	must(vm.Call(ctx, "Shapes", "tell", first))
	equal(t, vm.Collect(ctx), nil)
	for range 200 {
		must(vm.Call(ctx, "Shapes", "tell", new(listener)))
	}
	if runtime.GC(); held.Value() != nil {
		t.Error("a value that Java has collected is still held")
	}
}

func TestTypedCalls(t *testing.T) {
	vm, ctx := boot(t, tenure.Config{}), t.Context()
	add := must(tenure.Func2[int, int32, int](ctx, vm, "Guest", "add"))
	equal(t, must(add(ctx, -3, 1)), -2)
	expectError(t, second(add(ctx, math.MaxInt32+1, 1)), "argument 1 does not fit")
	equal(t, testing.AllocsPerRun(100, func() { must(add(ctx, 1000, 1000)) }), 0.0)
	equal(t, must(must(tenure.Func3[byte, float32, string, string](ctx, vm, "Shapes", "mix"))(ctx, 200, -1.5, "中")), "-56 -1.5 中")
	equal(t, must(must(tenure.Func1[int64, string](ctx, vm, "Guest", "pick"))(ctx, 1)), "long")
	equal(t, must(must(tenure.Func1[any, string](ctx, vm, "java.lang.String", "valueOf"))(ctx, 42)), "42")
	equal(t, must(must(tenure.Func1[string, any](ctx, vm, "Guest", "print"))(ctx, "")), nil)
	equal(t, must(must(tenure.Func1[any, any](ctx, vm, "Guest", "same"))(ctx, nil)), nil)
	equal(t, must(must(tenure.Func1[float64, float64](ctx, vm, "java.lang.Math", "abs"))(ctx, -2.5)), 2.5)
	equal(t, must(must(tenure.Func0[map[string][]int8](ctx, vm, "java.util.Map", "of"))(ctx)), map[string][]int8{})
	expectError(t, second(must(tenure.Func0[string](ctx, vm, "Shapes", "getLocal"))(ctx)), "(nil) is no string")
	expectError(t, second(tenure.Func0[int](ctx, vm, "java.util.Map", "of")), "is no int")
	expectError(t, second(tenure.Func2[string, int, int](ctx, vm, "Guest", "add")), "cannot take")
	expectError(t, second(tenure.Func2[int, int, int8](ctx, vm, "Guest", "add")), "is no int8")
}

func TestClassPathInFS(t *testing.T) {
	tree := fstest.MapFS{
		"类 path/Shapes.class": {Data: must(os.ReadFile(filepath.Join(classes, "Shapes.class")))},
		"类 path/note.txt":     {Data: []byte("text ")},
	}
	vm := must(tenure.New(t.Context(), tenure.Config{FS: tree, ClassPath: []string{"类 path", classes}}))
	defer vm.Close()
	equal(t, must(vm.Call(t.Context(), "Shapes", "read", "note.txt")), "text 22falsefalse")
	expectError(t, second(tenure.New(t.Context(), tenure.Config{FS: tree, ClassPath: []string{"missing.jar"}})), "not in the FS")
	tree["java/release"], tree["java/lib/modules"] = &fstest.MapFile{Data: []byte(`JAVA_VERSION="17"`)}, &fstest.MapFile{Data: []byte("cut")}
	expectError(t, second(tenure.New(t.Context(), tenure.Config{FS: tree, JavaHome: "java"})), "damaged or cut short")
}

func TestRecord(t *testing.T) {
	var recorded strings.Builder
	vm := boot(t, tenure.Config{Record: &recorded})
	held := must(vm.NewObject(t.Context(), "java.util.ArrayList", 1<<20))
	_, _, line, _ := runtime.Caller(0)
	expectError(t, second(vm.Call(tenure.WithBudget(t.Context(), 1000), "Guarded", "allocate", 100)), "budget")
	equal(t, vm.Close(), nil)
	runtime.KeepAlive(held)
	run := must(recording.Read(strings.NewReader(recorded.String())))
	want := recording.Holder{Kind: recording.ByGo, Name: fmt.Sprintf("the set of objects held from Go at glue_test.go:%d", line-1), Own: true}
	if !slices.ContainsFunc(run.Events, func(e recording.Record) bool {
		return e.OutOfMemory != nil && e.OutOfMemory.Area == recording.AreaBudget
	}) {
		t.Error("the recording does not blame the budget")
	}
	if run.End == nil || !slices.Contains(run.Holders, want) {
		t.Errorf("the recording has the end %v and the holders %v", run.End, run.Holders)
	}
}

func TestLinksNothingThatExplains(t *testing.T) {
	if packages := must(exec.Command("go", "list", "-deps", ".").Output()); strings.Contains(string(packages), "/internal/explain") {
		t.Errorf("the package depends on:\n%s", packages)
	}
}
