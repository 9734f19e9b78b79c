package classfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
)

func TestEntriesOnBothSidesOf64KiB(t *testing.T) {
	for padding := 65_400; padding < 65_536; padding++ { // so that each kind of entry comes to lie across that mark
		c := classtest.Class{Major: 61, Name: "C", Super: "S", Fields: []classtest.Member{{Name: strings.Repeat("p", padding), Descriptor: "I"}}}
		for i := range 20 {
			c.Fields = append(c.Fields, classtest.Member{Name: fmt.Sprint("f", i), Descriptor: fmt.Sprintf("LT%d;", i)})
		}
		f, err := classfile.Parse(c.Bytes(), classfile.Options{})
		if err != nil || f.Name != "C" || f.Super != "S" {
			t.Fatalf("after %d bytes: %v", padding, err)
		}
		for i, want := range c.Fields {
			if got := f.Fields[i]; got.Name != want.Name || got.Descriptor != want.Descriptor {
				t.Fatalf("after %d bytes, field %d is %.9s %.9s", padding, i, got.Name, got.Descriptor)
			}
		}
	}
}
