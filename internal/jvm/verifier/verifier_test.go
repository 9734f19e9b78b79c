package verifier

import (
	"fmt"
	"path"
	"testing"

	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classpath"
	"github.com/tenure/tenure/internal/jvm/classtest"
)

// A library loads the JDK's classes, as if with one loader.
type library struct {
	image   *classpath.Image
	classes map[string]Class
}

func newLibrary(t testing.TB) *library { return &library{classtest.Image(t), map[string]Class{}} }

type missingClass string

func (m missingClass) Error() string { return "java.lang.NoClassDefFoundError: " + string(m) }

func (l *library) Load(name string) (Class, error) {
	if c, ok := l.classes[name]; ok {
		return c, nil
	}
	module, _ := l.image.ModuleOf(path.Dir(name))
	data, found, err := l.image.Find(module, name+".class")
	if !found || err != nil {
		return nil, missingClass(name)
	}
	c, err := l.define(data)
	if err != nil {
		return nil, err
	}
	l.classes[name] = c
	return c, nil
}

func (l *library) define(data []byte) (*loadedClass, error) {
	f, err := classfile.Parse(data, classfile.Options{})
	if err != nil {
		return nil, err
	}
	c := &loadedClass{library: l, file: f}
	for _, name := range f.Interfaces {
		if _, err := l.Load(name); err != nil {
			return nil, err
		}
	}
	if f.Super != "" {
		c.super, err = l.Load(f.Super)
	}
	return c, err
}

// verify defines a class outside the library, and verifies it.
func (l *library) verify(data []byte) error {
	c, err := l.define(data)
	if err != nil {
		return err
	}
	return Verify(c.file, c)
}

// A loadedClass is also the Hierarchy in which it is verified.
type loadedClass struct {
	*library
	file  *classfile.File
	super Class
}

func (c *loadedClass) Self() Class              { return c }
func (c *loadedClass) Name() string             { return c.file.Name }
func (c *loadedClass) File() *classfile.File    { return c.file }
func (c *loadedClass) Super() Class             { return c.super }
func (c *loadedClass) SamePackage(o Class) bool { return path.Dir(c.Name()) == path.Dir(o.Name()) }

func baseClasses(t testing.TB) (classes []*loadedClass) {
	l := newLibrary(t)
	for name := range classtest.Library(t, "java.base") {
		c, err := l.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		classes = append(classes, c.(*loadedClass))
	}
	return classes
}

func TestLibraryVerifiesByBothAlgorithms(t *testing.T) {
	for _, c := range baseClasses(t) {
		for _, inferring := range []bool{false, true} {
			v := newVerifier(c.file, c)
			if err := v.methods(inferring); err != nil {
				t.Errorf("%s, inferring %v: %v", c.Name(), inferring, err)
			} else {
				v.recycle()
			}
		}
	}
}

func BenchmarkVerify(b *testing.B) {
	classes := baseClasses(b)
	for _, inferring := range []bool{false, true} {
		b.Run(fmt.Sprint("inferring=", inferring), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for _, c := range classes {
					v := newVerifier(c.file, c)
					if err := v.methods(inferring); err != nil {
						b.Fatal(err)
					}
					v.recycle()
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(classes)), "ns/class")
		})
	}
}
