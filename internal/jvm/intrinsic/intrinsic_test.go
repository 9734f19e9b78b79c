package intrinsic

import (
	"slices"
	"testing"

	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
)

func TestEachLineNamesAMethodOfTheJDK(t *testing.T) {
	image := classtest.Image(t)
	// Not every supported JDK has these.
	varying := []string{"getClassContext", "hasNegatives", "countPositives", "indexOfChar", "storeStoreFence", "setSigners", "ensureMaterializedForStackWalk",
		"implChaCha20Block", "processMultipleBlocks",
		"notifyJvmtiHideFrames", "notifyJvmtiDisableSuspend"}
	_, virtualThreads, _ := image.Find("java.base", "java/lang/VirtualThread.class")
	for _, line := range table {
		if !virtualThreads && line.ID >= SetCurrentThread && line.ID <= Nothing {
			continue
		}
		data, _, err := image.Find("java.base", line.Class+".class")
		if err != nil {
			t.Fatal(err)
		}
		f, err := classfile.Parse(data, classfile.Options{Trusted: true})
		if err != nil {
			t.Fatalf("%s: %v", line.Class, err)
		}
		reached := slices.ContainsFunc(f.Methods, func(m classfile.Method) bool { return Of(line.Class, m.Name, m.Descriptor) == line })
		if !reached && !slices.Contains(varying, line.Name) {
			t.Errorf("no method leads to %+v", line)
		}
		if line.By&Routine != 0 && line.Descriptor == "" || line.ID == None && line.By != Go {
			t.Errorf("no engine can bind %+v", line)
		}
	}
}
