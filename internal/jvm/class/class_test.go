package class

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
)

// A classSet defines classes from short descriptions.
type classSet struct {
	*Registry
	t       *testing.T
	classes map[string]*Class
}

func newClassSet(t *testing.T) *classSet {
	cfg := world.DefaultConfig()
	cfg.MaxHeapSize = 8 << 20
	heap, err := core.New(cfg, nil) // nothing collects, so nothing asks for roots
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = heap.Close() })
	r, err := NewRegistry(heap, 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	l := &classSet{r, t, map[string]*Class{}}
	l.define("java/lang/Object")
	return l
}

// define takes a name and then words: "interface"; "<Super" for a supertype;
// "name:T" for a field, and "name:T@group" for a contended one; "@" for a
// contended class; and "public", "package", "private" or "abstract" for a method m.
func (l *classSet) define(text string) *Class {
	words := strings.Fields(text)
	source := classtest.Class{Major: 61, Name: words[0], Flags: classfile.Public}
	d := Definition{Loader: l.Boot, Module: l.Base, Super: l.classes["java/lang/Object"]}
	contended := func(group string) []classtest.Attribute {
		body := classtest.Parts{classtest.U2(1), "Ljdk/internal/vm/annotation/Contended;", classtest.U2(1), "value", int('s'), group}
		return []classtest.Attribute{{Name: "RuntimeVisibleAnnotations", Body: body}}
	}
	access := map[string]classfile.Flags{"public": classfile.Public, "package": 0, "private": classfile.Private, "abstract": classfile.Public | classfile.Abstract}
	for _, word := range words[1:] {
		flags, isMethod := access[word]
		switch super := l.classes[word[1:]]; {
		case word == "interface":
			source.Flags |= classfile.Interface | classfile.Abstract
		case word == "@":
			source.Attributes = contended("")
		case isMethod:
			m := classtest.Member{Flags: flags, Name: "m", Descriptor: "()V"}
			if word != "abstract" {
				m.Attributes = []classtest.Attribute{classtest.Code(0, 1, classtest.Parts{bytecode.Return}, nil)}
			}
			source.Methods = append(source.Methods, m)
		case word[0] == '<' && super.IsInterface():
			d.Interfaces = append(d.Interfaces, super)
		case word[0] == '<':
			d.Super = super
		default:
			field, group, isContended := strings.Cut(word, "@")
			name, kind, _ := strings.Cut(field, ":")
			f := classtest.Member{Name: name, Descriptor: strings.Replace(kind, "L", "Ljava/lang/Object;", 1)}
			if isContended {
				f.Attributes = contended(group)
			}
			source.Fields = append(source.Fields, f)
		}
	}
	if d.Super != nil {
		source.Super = d.Super.Name
	}
	var err error
	if d.File, err = classfile.Parse(source.Bytes(), classfile.Options{Trusted: true}); err != nil {
		l.t.Fatal(err)
	}
	c, err := l.Define(d)
	if err != nil {
		l.t.Fatal(err)
	}
	l.classes[c.Name] = c
	return c
}

// defineAll takes descriptions separated by semicolons, and returns the last class.
func (l *classSet) defineAll(texts string) (c *Class) {
	for text := range strings.SplitSeq(texts, ";") {
		c = l.define(text)
	}
	return c
}

func TestLayoutIsHotSpots(t *testing.T) {
	for _, tt := range []struct{ classes, want string }{
		{"A", "16"},
		{"A i:I", "16 i@12"},
		{"A l:J", "24 l@16"},
		{"A b:B l:J i:I o:L s:S", "32 b@26 l@16 i@12 o@28 s@24"},
		{"A l:J; B <A i:I b:B", "32 i@12 b@24"},
		{"A a:B; B <A l:J s:S b:B o:L", "32 l@16 s@14 b@13 o@24"},
		{"A @ value:J", "280 value@144"},
		{"A i:I x:I@g y:J@g", "288 i@12 x@152 y@144"},
		{"A x:I@ y:I@", "408 x@140 y@272"},
		{"A x:J@g; B <A b:B l:J", "296 b@288 l@280"},
		{"A x:J@g; B <A", "280"},
		{"A x:J@g; B <A; C <B i:I", "288 i@280"},
		{"A x:J@g; B <A i:I; C <B i:I", "416 i@412"},
	} {
		c := newClassSet(t).defineAll(tt.classes)
		got := fmt.Sprint(c.Size)
		for _, f := range c.Fields {
			got += fmt.Sprintf(" %s@%d", f.Name, f.Offset)
		}
		if got != tt.want {
			t.Errorf("%s: got %s, want %s", tt.classes, got, tt.want)
		}
	}
}

// Each row calls the first class's method on an instance of the last.
func TestSelect(t *testing.T) {
	for _, tt := range []struct{ classes, want string }{
		{"A public; B <A", "A"},
		{"A public; B <A public; C <B", "B"},
		{"A private; B <A public", "A"},
		{"A public; B <A private", "A"},
		{"p/A package; q/B <p/A public", "p/A"},
		{"p/A package; q/B <p/A public; p/C <q/B package", "p/C"},
		{"p/A package; p/B <p/A public; q/C <p/B public", "q/C"},
		{"A public; B <A abstract", "AbstractMethodError"},
		{"I interface public; A <I", "I"},
		{"I interface public; J interface <I public; A <J <I", "J"},
		{"I interface public; A public; B <A <I", "A"},
		{"I interface abstract; J interface public; A <I <J", "J"},
		{"I interface public; J interface <I abstract; A <J", "AbstractMethodError"},
		{"I interface public; J interface public; A <I <J", "AbstractMethodError"},
		{"I interface abstract; A public", "IncompatibleClassChangeError"},
		{"I interface abstract; A <I package", "IllegalAccessError"},
	} {
		l := newClassSet(t)
		receiver := l.defineAll(tt.classes)
		m, err := receiver.Select(l.classes[strings.Fields(tt.classes)[0]].MethodNamed("m"))
		if err == nil && m.Class.Name != tt.want || err != nil && !strings.Contains(err.Error(), "."+tt.want) && !strings.Contains(err.Error(), "/"+tt.want) {
			t.Errorf("%s: got %v, %v, want %s", tt.classes, m, err, tt.want)
		}
	}
}

// lookUp reads a class's table as an engine does.
func (l *classSet) lookUp(c *Class, key uint32) Address {
	table := l.Space.table(l.Space.Record(c.ID).Table)
	for i := key; ; i++ {
		if pair := table[int(i)&(len(table)-1)]; pair == 0 || uint32(pair) == key {
			return Address(pair >> 32)
		}
	}
}

func TestTableKeepsItsAnswersAsItGrows(t *testing.T) {
	l, words := newClassSet(t), "A public"
	var interfaces []*Class
	for i := range 100 {
		interfaces = append(interfaces, l.define(fmt.Sprintf("I%d interface abstract", i)))
		if i%2 == 0 {
			words += " <" + interfaces[i].Name
		}
	}
	c := l.define(words)
	for _, i := range interfaces {
		if got := l.lookUp(c, i.serial); got != 0 {
			t.Fatalf("%s has the answer %d before it was asked", i.Name, got)
		}
		if err := l.Space.RememberSubtype(c, i); err != nil {
			t.Fatal(err)
		}
		if _, err := l.Space.Dispatch(c, i.Methods[0].Call()); (err == nil) != c.IsSubtypeOf(i) {
			t.Fatalf("a call of %s.m: %v", i.Name, err)
		}
	}
	for n, i := range interfaces {
		if got, want := l.lookUp(c, i.serial), []Address{IsSubtype, NotSubtype}[n%2]; got != want {
			t.Errorf("subtype of %s: got %d, want %d", i.Name, got, want)
		}
		if got, want := l.lookUp(c, i.Methods[0].Selector()), []Address{c.Methods[0].Entry, 0}[n%2]; got != want {
			t.Errorf("a call of %s.m goes to entry %d, want %d", i.Name, got, want)
		}
	}
}

func TestSpaceOfAForgottenClassIsReused(t *testing.T) {
	l := newClassSet(t)
	first := l.define("A public")
	l.Discard(first)
	a, b := &first.Methods[0], &l.define("B public").Methods[0]
	if a.Entry != b.Entry || a.Selector() == b.Selector() {
		t.Errorf("entries %d and %d should be the same, selectors %d and %d not", a.Entry, b.Entry, a.Selector(), b.Selector())
	}
}

func TestReceiversAreThoseStillLoaded(t *testing.T) {
	l := newClassSet(t)
	call := l.define("A public").Methods[0].Call()
	receive := func(name string) *Class {
		c := l.define(name + " <A")
		for range 2 {
			if _, err := l.Space.Dispatch(c, call); err != nil {
				t.Fatal(err)
			}
		}
		return c
	}
	want := []*Class{receive("B"), receive("C")}
	for range 500 {
		l.Discard(receive("D"))
	}
	l.define("E <A") // which takes the id that those had
	if got := l.Receivers(call, 2); !slices.Equal(got, want) || l.Receivers(call, 1) != nil {
		t.Errorf("%d receivers, want B and C", len(got))
	}
	if n := len(l.Space.dispatches); n > 50 {
		t.Errorf("%d dispatches are still listed", n)
	}
}
