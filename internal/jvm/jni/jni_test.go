//go:build linux

package jni

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/jvm/native"
)

func TestTableIsInTheHeadersOrder(t *testing.T) {
	header, err := os.ReadFile(filepath.Join(classtest.Home(t), "include", "jni.h"))
	if err != nil {
		t.Fatal(err)
	}
	declaration := regexp.MustCompile(`(?s)\nstruct JNINativeInterface_ \{.*?\n\};`).Find(header)
	declared, ours := regexp.MustCompile(`JNICALL \* ?(\w+)`).FindAllSubmatch(declaration, -1), functions()
	if len(declared) < 230 || len(declared) > len(ours) {
		t.Fatalf("jni.h declares %d functions, and the table has %d", len(declared), len(ours))
	}
	for i, match := range declared {
		if name := string(match[1]); ours[i].name != name {
			t.Errorf("function %d is %s, want %s", i, ours[i].name, name)
		}
	}
}

func TestNativesSuitTheJDK(t *testing.T) {
	registry, bound := native.NewRegistry(libraryNatives(), foreignNatives()), 0
	for _, set := range slices.Concat(libraryNatives(), foreignNatives()) {
		data, found, _ := classtest.Image(t).Find("java.base", set.Class+".class")
		if !found {
			continue
		}
		f, err := classfile.Parse(data, classfile.Options{Trusted: true})
		if err != nil {
			t.Fatal(err)
		}
		for i := range f.Methods {
			if m := &f.Methods[i]; m.Flags.Has(classfile.Native) {
				if code := registry.Find(set.Class, m); code == nil {
					t.Errorf("%s.%s%s is not written", set.Class, m.Name, m.Descriptor)
				} else if err := code.Check(m); err != nil {
					t.Error(err)
				}
				bound++
			}
		}
	}
	if bound == 0 {
		t.Error("no native was checked")
	}
}

func TestOnlyChangedBytesAreWritten(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 2*blockBytes+20).Draw(t, "size")
		twin, array := make([]byte, size), bytes.Repeat([]byte{0xff}, size) // another thread has changed all of it
		changed, want := slices.Clone(twin), slices.Clone(array)
		for range rapid.IntRange(0, 8).Draw(t, "runs") {
			start, run := rapid.IntRange(0, size-1).Draw(t, "start"), rapid.SliceOfN(rapid.ByteRange(1, 0xfe), 1, 40).Draw(t, "run")
			copy(changed[start:], run)
			copy(want[start:], run)
		}
		if writeChanges(array, changed, twin); !bytes.Equal(array, want) || !bytes.Equal(twin, changed) {
			t.Fatal("the array or the twin is wrong")
		}
	})
}
