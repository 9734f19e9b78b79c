package class

import (
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/jvm/library"
)

func TestLibraryFieldIsNotHiddenByASubclass(t *testing.T) {
	l := newClassSet(t)
	sub := l.defineAll("java/io/File path:L; Sub <java/io/File path:L")
	if f := sub.LibraryField(library.FilePath); f == nil || f.Class != sub.Super {
		t.Errorf("found %+v, want the field of java.io.File", f)
	}
	if f := sub.LibraryField(library.URLPath); f != nil {
		t.Errorf("found %+v for another class's field of the same name", f)
	}
}

func TestClassWithoutANeededFieldIsRefused(t *testing.T) {
	l := newClassSet(t)
	file, err := classfile.Parse((&classtest.Class{Major: 61, Name: "java/io/File", Super: "java/lang/Object"}).Bytes(), classfile.Options{Trusted: true})
	if err != nil {
		t.Fatal(err)
	}
	_, err = l.Define(Definition{File: file, Loader: l.Boot, Module: l.Base, Super: l.classes["java/lang/Object"]})
	if err == nil || !strings.Contains(err.Error(), "java.io.File has no field path") {
		t.Errorf("got %v, want an error that names the field", err)
	}
}
