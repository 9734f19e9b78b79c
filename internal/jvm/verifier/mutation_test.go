package verifier

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
)

var mutants = flag.Int("mutants", 1000, "how many damaged classes of each version to compare with HotSpot")

// sample compiles a class and stamps it with each version that is verified differently.
// It adds one with subroutines, which javac no longer makes.
func sample(t testing.TB) (versions [][]byte) {
	data := classtest.Read(t, classtest.Compile(t, "testdata/Sample.java", "-g", "--release", "8"), "Sample")
	for _, major := range []byte{classfile.Java5, classfile.Java6, classfile.Java17} {
		data[7] = major
		versions = append(versions, bytes.Clone(data))
	}
	return append(versions, finallyInFinally.class(classfile.Java5))
}

// mutate changes one byte, most often in a method's code.
func mutate(r *rand.Rand, f *classfile.File, data []byte) []byte {
	code := f.Methods[r.IntN(len(f.Methods))].Code.Bytes
	at := bytes.Index(data, code) + r.IntN(len(code))
	if r.IntN(3) == 0 {
		at = 8 + r.IntN(len(data)-8)
	}
	data = bytes.Clone(data)
	if r.IntN(2) == 0 {
		data[at] = byte(r.IntN(int(bytecode.JsrW) + 2))
	} else {
		data[at] += byte(r.IntN(7) - 3)
	}
	return data
}

func TestDamagedClassesFareAsOnHotSpot(t *testing.T) {
	r, l := rand.New(rand.NewPCG(1, 2)), newLibrary(t)
	var classes [][]byte
	for _, data := range sample(t) {
		f, err := classfile.Parse(data, classfile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for range *mutants {
			classes = append(classes, mutate(r, f, data))
		}
	}
	for i, want := range classtest.Judge(t, classes) {
		got := classtest.Verdict(l.verify(classes[i]))
		// Whether a class may extend another is decided when it is defined, not here.
		badSuper := errorClass(want) == "java.lang.IncompatibleClassChangeError" || errorClass(want) == "java.lang.ClassCircularityError"
		if errorClass(got) != errorClass(want) && !badSuper {
			t.Errorf("mutant %d of version %d: %s\nHotSpot: %s", i, classes[i][7], got, want)
		}
	}
}
