//go:build linux

package jni_test

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/tenure/tenure"
	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/jni"
)

func TestGuest(t *testing.T) {
	j, err := jdk.Find()
	if err != nil {
		t.Fatal(err)
	}
	dir, ctx := t.TempDir(), t.Context()
	classtest.Tool(t, "javac", "-d", dir, "testdata/Guest.java")
	if output, err := j.BuildLibrary(ctx, "testdata/Guest.c", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	load := func(code tenure.NativeCode) (*tenure.VM, error) {
		vm, err := tenure.New(ctx, tenure.Config{ClassPath: []string{dir}, NativeCode: code})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			if err := vm.Close(); err != nil {
				t.Error(err)
			}
		})
		_, err = vm.Call(ctx, "Guest", "load", filepath.Join(dir, "libGuest.so"))
		return vm, err
	}
	if _, err := load(nil); err == nil || !strings.Contains(err.Error(), "Config.NativeCode") {
		t.Errorf("without NativeCode: %v", err)
	}
	vm, err := load(jni.NativeCode())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := load(jni.NativeCode()); err == nil || !strings.Contains(err.Error(), "another VM") {
		t.Errorf("in a second VM: %v", err)
	}

	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			for i := range int32(200) {
				if got, err := vm.Call(ctx, "Guest", "twice", i); got != 2*i {
					t.Errorf("twice(%d) = %v, %v", i, got, err)
				}
			}
		})
	}
	callers.Wait()

	// C calls back on whichever goroutine makes the call.
	if err := vm.Do(ctx, func(ctx context.Context) error {
		for range 2 {
			callers.Go(func() {
				if got, err := vm.Call(ctx, "Guest", "twice", 4); got != int32(8) {
					t.Errorf("twice(4) within Do = %v, %v", got, err)
				}
			})
			callers.Wait()
		}
		return nil
	}); err != nil {
		t.Error(err)
	}

	short, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
	defer cancel()
	if _, err := vm.Call(short, "Guest", "forever"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("Java that C had called ended with %v", err)
	}

	// Close must not wait for a thread that stays attached, whose later calls do nothing.
	for _, method := range []string{"startVisitor", "awaitVisit"} {
		if _, err := vm.Call(ctx, "Guest", method); err != nil {
			t.Fatal(err)
		}
	}
	if err := vm.Close(); err != nil {
		t.Fatal(err)
	}
	time.Sleep(20 * time.Millisecond)
}

func TestClosedVMsAreLetGo(t *testing.T) {
	dir := t.TempDir()
	classtest.Tool(t, "javac", "-d", dir, "testdata/Guest.java")
	output := new(bytes.Buffer)
	remains := weak.Make(output)
	vm, err := tenure.New(t.Context(), tenure.Config{ClassPath: []string{dir}, NativeCode: jni.NativeCode(), Stdout: output})
	if err != nil {
		t.Fatal(err)
	}
	// Even a file that is no library brings C in.
	if _, err = vm.Call(t.Context(), "Guest", "load", filepath.Join(dir, "Guest.class")); err == nil || !strings.Contains(err.Error(), "ELF") {
		t.Errorf("loading a class file as a library: %v", err)
	}
	if err := vm.Close(); err != nil {
		t.Fatal(err)
	}
	for tries := 0; remains.Value() != nil; tries++ {
		if tries == 100 {
			t.Fatal("something still holds the closed VM")
		}
		time.Sleep(10 * time.Millisecond)
		runtime.GC()
	}
}

func TestOnlyThisPackageLinksToC(t *testing.T) {
	for args, want := range map[string]bool{"..": false, "../heap": false, "-tags static ../cmd/tenure": false, ".": true} {
		output, err := exec.Command("go", append([]string{"list", "-deps"}, strings.Fields(args)...)...).Output()
		if got := slices.Contains(strings.Fields(string(output)), "github.com/ebitengine/purego"); err != nil || got != want {
			t.Errorf("go list %s: links to C = %v, %v", args, got, err)
		}
	}
}
