package bytecode_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
)

// Java does not tell which instruction threw, so its message is sought among those of the whole method.
func TestNullMessageIsHotSpots(t *testing.T) {
	for _, debug := range []string{"-g", "-g:none"} {
		t.Run(debug, func(t *testing.T) {
			dir := classtest.Compile(t, "testdata/Nulls.java", debug)
			f, err := classfile.Parse(classtest.Read(t, dir, "Nulls"), classfile.Options{})
			if err != nil {
				t.Fatal(err)
			}
			thrown := map[string]string{}
			for line := range strings.Lines(classtest.Tool(t, "java", "-cp", dir, "Nulls")) {
				name, message, _ := strings.Cut(strings.TrimSpace(line), " ")
				thrown[name] = message
			}
			for i, m := range f.Methods {
				if !strings.HasPrefix(m.Name, "npe") {
					continue
				}
				if got := messages(t, f, &f.Methods[i]); !slices.Contains(got, thrown[m.Name]) {
					t.Errorf("%s: java says\n\t%s\nwhich is not among\n\t%s", m.Name, thrown[m.Name], strings.Join(got, "\n\t"))
				}
			}
		})
	}
}

// messages lists the message of each instruction that has one, and "null" for a constructor call.
func messages(t *testing.T, f *classfile.File, m *classfile.Method) (list []string) {
	for bci := 0; bci < len(m.Code.Bytes); {
		in, err := bytecode.Decode(m.Code.Bytes, bci)
		if err != nil {
			t.Fatal(err)
		}
		if message := bytecode.NullMessage(f, m, bci); message != "" {
			list = append(list, message)
		} else if in.Op == bytecode.Invokespecial {
			list = append(list, "null")
		}
		bci = in.Next
	}
	return list
}
