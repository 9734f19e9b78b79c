package library_test

import (
	"slices"
	"testing"

	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/jvm/library"
)

func TestTableMatchesTheJDK(t *testing.T) {
	image := classtest.Image(t)
	load := func(name string) *classfile.File {
		for _, module := range []string{"java.base", "java.management", "jdk.management", "jdk.security.auth"} {
			if data, found, _ := image.Find(module, name+".class"); found {
				f, err := classfile.Parse(data, classfile.Options{Trusted: true})
				if err != nil {
					t.Fatal(err)
				}
				return f
			}
		}
		return &classfile.File{}
	}
	release := int(load("java/lang/Object").Major) - 44
	homes := map[*library.Field]int{}
	for class, fields := range library.All {
		declared := load(class)
		for _, f := range fields {
			homes[f] += 0
			if slices.ContainsFunc(declared.Fields, func(d classfile.Field) bool { return d.Name == f.Name }) {
				homes[f]++
			} else if !f.Optional && (!f.Added() || declared.Name == "") {
				t.Errorf("JDK %d lacks %s.%s", release, class, f.Name)
			}
		}
	}
	for f, n := range homes {
		if want := slices.Contains(f.Releases, release); f.Releases != nil && want != (n > 0) {
			t.Errorf("%s of %v is declared for JDKs %v, but %d of these classes have it in JDK %d", f.Name, f.Classes, f.Releases, n, release)
		}
	}
}
