package classfile_test

import (
	"reflect"
	"testing"

	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
)

func TestLibraryParsesTheSameTrustedOrNot(t *testing.T) {
	for name, data := range classtest.Library(t, "java.base") {
		checked, err := classfile.Parse(data, classfile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		trusted, err := classfile.Parse(data, classfile.Options{Trusted: true})
		if err != nil {
			t.Fatal(err)
		}
		if checked.Name != name || !reflect.DeepEqual(checked, trusted) {
			t.Errorf("%s parsed as %s, or differently when trusted", name, checked.Name)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	library := classtest.Library(b, "java.base")
	for name, trusted := range map[string]bool{"trusted": true, "checked": false} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for _, data := range library {
					if _, err := classfile.Parse(data, classfile.Options{Trusted: trusted}); err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(library)), "ns/class")
		})
	}
}
