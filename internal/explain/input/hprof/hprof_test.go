package hprof_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/input/hprof"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

type source []byte

func (s source) Open() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(s)), nil }

func (s source) Pieces(pieces []hprof.Piece, visit func(int, []byte)) error {
	for i, p := range pieces {
		visit(i, s[p.Offset:][:p.Length])
	}
	return nil
}

// A writer makes a small dump. A string among the values stands for its symbol.
type writer struct {
	idSize     int
	head, heap []byte
	symbols    map[string]id
}

type id uint64

// The kinds of value.
const (
	aReference, aByte, anInt, aLong uint8 = 2, 8, 10, 11
)

func (w *writer) encode(values ...any) (out []byte) {
	for _, v := range values {
		switch v := v.(type) {
		case string:
			if w.symbols[v] == 0 {
				w.symbols[v] = id(len(w.symbols) + 1)
				w.record(0x01, w.symbols[v], []byte(v))
			}
			out = append(out, w.encode(w.symbols[v])...)
		case id:
			out = append(out, binary.BigEndian.AppendUint64(nil, uint64(v))[8-w.idSize:]...)
		case int:
			out = binary.BigEndian.AppendUint32(out, uint32(v))
		default:
			out, _ = binary.Append(out, binary.BigEndian, v)
		}
	}
	return out
}

func (w *writer) record(tag uint8, values ...any) {
	body := w.encode(values...)
	w.head = append(w.head, w.encode(tag, 0, len(body), body)...)
}

func (w *writer) entry(tag uint8, values ...any) {
	w.heap = append(append(w.heap, tag), w.encode(values...)...)
}

// class takes a name, kind and value for each static, and a name and kind for each field.
func (w *writer) class(self, super, loader id, name string, statics []any, fields ...any) {
	w.record(0x02, int(self), self, 0, name)
	w.entry(0x20, self, 0, super, loader, id(0), id(0), id(0), id(0), 0, uint16(0), uint16(len(statics)/3), w.encode(statics...), uint16(len(fields)/2), w.encode(fields...))
}

func (w *writer) instance(self, class id, values ...any) {
	body := w.encode(values...)
	w.entry(0x21, self, 0, class, len(body), body)
}

const (
	objectClass id = 8 * (1 + iota)
	stringClass
	threadClass
	loaderClass
	referenceClass
	weakClass
	entryClass
	arrayClass
	nodeClass
	loader
	thread
	name
	text
	array
	entry
	garbage
	nodes
)

// sample has a list of 10 nodes in a static, and a local that holds a weak map's entry with one more.
func sample(idSize int, nodeSuper id) source {
	w := &writer{idSize: idSize, symbols: map[string]id{}}
	w.class(objectClass, 0, 0, "java/lang/Object", nil)
	w.class(stringClass, objectClass, 0, "java/lang/String", nil, "value", aReference, "coder", aByte)
	w.class(threadClass, objectClass, 0, "java/lang/Thread", nil, "name", aReference)
	w.class(loaderClass, objectClass, 0, "jdk/internal/loader/BuiltinClassLoader", nil)
	w.class(referenceClass, objectClass, 0, "java/lang/ref/Reference", nil, "referent", aReference, "next", aReference, "discovered", aReference)
	w.class(weakClass, referenceClass, 0, "java/lang/ref/WeakReference", nil)
	w.class(entryClass, weakClass, 0, "java/util/WeakHashMap$Entry", nil, "value", aReference)
	w.class(arrayClass, objectClass, 0, "[Ljava/lang/Object;", nil)
	w.class(nodeClass, nodeSuper, loader, "app/节点\xed\xa0\xb5\xed\xb2\xb3", []any{"head", aReference, nodes, "count", anInt, 10}, "next", aReference, "number", aLong)
	w.record(0x04, id(1), "<init>", "()V", "", int(objectClass), 1)
	w.record(0x04, id(2), "run", "()V", "Node.java", int(nodeClass), 7)
	w.record(0x05, 1, 1, 2, id(1), id(2))
	w.instance(loader, loaderClass)
	w.instance(thread, threadClass, name)
	w.instance(name, stringClass, text, uint8(0))
	w.entry(0x23, text, 0, 6, aByte, []byte("secret"))
	w.entry(0x22, array, 0, 3, arrayClass, entry, id(0), id(1<<20)) // the last is no object
	w.instance(entry, entryClass, nodes+80, nodes+80, id(0), id(0))
	w.instance(garbage, objectClass)
	for i := range id(11) {
		w.instance(nodes+8*i, nodeClass, (nodes+8*i+8)*min(1, (9-min(i, 9))), uint64(i))
	}
	w.entry(0x08, thread, 1, 1)
	w.entry(0x03, array, 1, 1)
	w.entry(0x01, loader, id(0))
	w.record(0x1c, w.heap)
	w.record(0x2c)
	return slices.Concat([]byte("JAVA PROFILE 1.0.2\x00"), w.encode(idSize, uint64(0)), w.head)
}

func explain(dump source, quote bool) (*report.Report, error) {
	r, err := hprof.Read(dump, hprof.Options{Strings: quote})
	if err != nil {
		return nil, err
	}
	return analysis.Analyze(r, analysis.Options{}), nil
}

func TestSample(t *testing.T) {
	for idSize, arrayBytes := range map[int]uint64{8: 32, 4: 24} {
		r, err := explain(sample(idSize, objectClass), false)
		if err != nil || r.Run.Evidence.Damage != "" {
			t.Fatal(err, r)
		}
		got := map[string]uint64{}
		for _, h := range r.Holders {
			got[h.Name] = h.Now
		}
		if got["节点𝒳.head"] != 10*24 || got["a local Object[] in 节点𝒳.run"] != 2*arrayBytes+24 {
			t.Errorf("ids of %d bytes: the holders are %v", idSize, got)
		}
		if r.Summary.All.Dead.Objects != 1 || len(r.Notes) != 0 || r.Dump().Threads[0].Name != "#1 in 节点𝒳.run" {
			t.Errorf("ids of %d bytes: got %+v, %+v and %+v", idSize, r.Summary.All, r.Notes, r.Dump().Threads)
		}
	}
	if r, err := explain(sample(8, objectClass), true); err != nil || r.Dump().Threads[0].Name != "secret" {
		t.Errorf("the thread's name is not quoted: %v", err)
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	whole := sample(8, objectClass)
	for n := range whole {
		r, err := explain(whole[:n], false)
		if err != nil && !strings.Contains(err.Error(), "cut short") || err == nil && !strings.Contains(r.Run.Evidence.Damage, "cut short") {
			t.Fatalf("after %d of %d bytes: %v", n, len(whole), err)
		}
	}
}

func TestAClassThatExtendsItself(t *testing.T) {
	if r, err := explain(sample(8, nodeClass), false); err != nil || !strings.Contains(r.Run.Evidence.Damage, "have no end") {
		t.Errorf("got %v, %v", r, err)
	}
}

// FuzzRead wants an error or a report whose tree has no more than was reached.
func FuzzRead(f *testing.F) {
	f.Add([]byte(sample(8, objectClass)))
	f.Add([]byte(sample(4, objectClass)))
	f.Fuzz(func(t *testing.T, dump []byte) {
		r, err := explain(dump, true)
		if err != nil {
			return
		}
		var held recording.Amount
		for _, b := range r.Tree {
			held.Add(b.Amount)
		}
		if all := r.Summary.All; held.Bytes > all.Live.Bytes+all.Lingering.Bytes {
			t.Errorf("the tree has %+v of %+v", held, all)
		}
		if err := report.WriteJSON(io.Discard, r); err != nil {
			t.Error(err)
		}
	})
}
