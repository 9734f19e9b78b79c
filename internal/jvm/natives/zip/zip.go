// Package zip holds the natives of java.util.zip: the inflater, the deflater
// and the checksums.
//
// Java knows a stream by a number, which indexes a table of its VM, and holds a
// lock of that stream around every call. All natives are leaves that work on
// Java's arrays in place, and keep no slice of them.
package zip

import (
	"sync"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Sets are this area's natives.
var Sets = []native.Set{inflaterNatives, deflaterNatives, crc32Natives, crc32cNatives, adlerNatives}

func inArray(l native.Leaf, array vm.Value, offset, length int32) ([]byte, error) {
	if object.Ref(array) == 0 {
		return nil, vm.NullPointer()
	}
	p := vm.Elements[byte](l, object.Ref(array))
	if offset < 0 || length < 0 || int(offset)+int(length) > len(p) {
		return nil, vm.Throwf("java/lang/ArrayIndexOutOfBoundsException", "Range [%d, %d + %d) out of bounds for length %d", offset, offset, length, len(p))
	}
	return p[offset : offset+length], nil
}

// A place is where a native's bytes are: in an array, or in a direct buffer.
type place struct {
	name, descriptor string
	// bytes decodes the arguments of the descriptor, and returns those after them.
	bytes func(native.Leaf, []vm.Value) (p []byte, rest []vm.Value, err error)
}

var places = [...]place{
	{"Bytes", "[BII", func(l native.Leaf, a []vm.Value) ([]byte, []vm.Value, error) {
		p, err := inArray(l, a[0], a[1].Int(), a[2].Int())
		return p, a[3:], err
	}},
	{"Buffer", "JI", func(_ native.Leaf, a []vm.Value) ([]byte, []vm.Value, error) {
		return native.Bytes(a[0].Long(), int(a[1].Int())), a[2:], nil
	}},
}

// A stream is an inflater or a deflater.
type stream interface {
	SetDictionary([]byte) error
	Adler() uint32
	Reset()
}

// streams are a VM's open streams of one kind.
type streams[S stream] struct {
	mu    sync.Mutex
	open  map[int64]S
	last  int64
	spare []S // closed, and kept since making one costs far more than compressing a short message
}

const mostSpare = 4

// spareStream returns one that has been closed, or else a new one. Either must be started.
func spareStream[T any, S interface {
	*T
	stream
}](l native.Leaf) S {
	t := vm.State[streams[S]](l.VM())
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.spare) == 0 {
		return new(T)
	}
	s := t.spare[len(t.spare)-1]
	t.spare = t.spare[:len(t.spare)-1]
	return s
}

func openStream[S stream](l native.Leaf, s S) int64 {
	t := vm.State[streams[S]](l.VM())
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.open == nil {
		t.open = map[int64]S{}
	}
	t.last++
	t.open[t.last] = s
	return t.last
}

func findStream[S stream](l native.Leaf, id int64) (S, error) {
	t := vm.State[streams[S]](l.VM())
	t.mu.Lock()
	defer t.mu.Unlock()
	s, ok := t.open[id]
	if !ok {
		return s, vm.Throwf("java/lang/InternalError", "the zip stream has been closed")
	}
	return s, nil
}

func closeStream[S stream](l native.Leaf, id int64) {
	t := vm.State[streams[S]](l.VM())
	t.mu.Lock()
	defer t.mu.Unlock()
	if s, ok := t.open[id]; ok && len(t.spare) < mostSpare {
		t.spare = append(t.spare, s)
	}
	delete(t.open, id)
}

// streamNatives are those that Inflater and Deflater have in common.
func streamNatives[S stream]() []native.Method {
	setDictionary := func(l native.Leaf, id int64, dictionary []byte) error {
		s, err := findStream[S](l, id)
		if err != nil {
			return err
		}
		if err := s.SetDictionary(dictionary); err != nil {
			return vm.Throwf("java/lang/IllegalArgumentException", "%v", err)
		}
		return nil
	}
	return []native.Method{
		native.TryLeafProc4("setDictionary(J[BII)V", func(l native.Leaf, id int64, array object.Ref, offset, length int32) error {
			p, err := inArray(l, vm.Value(array), offset, length)
			if err != nil {
				return err
			}
			return setDictionary(l, id, p)
		}),
		native.TryLeafProc3("setDictionaryBuffer(JJI)V", func(l native.Leaf, id, address int64, length int32) error {
			return setDictionary(l, id, native.Bytes(address, int(length)))
		}),
		native.TryLeaf1("getAdler(J)I", func(l native.Leaf, id int64) (int32, error) {
			s, err := findStream[S](l, id)
			if err != nil {
				return 0, err
			}
			return int32(s.Adler()), nil
		}),
		native.TryLeafProc1("reset(J)V", func(l native.Leaf, id int64) error {
			s, err := findStream[S](l, id)
			if err == nil {
				s.Reset()
			}
			return err
		}),
		native.LeafProc1("end(J)V", closeStream[S]),
	}
}

// A transfer is one call that moves bytes through a stream.
type transfer struct {
	this    object.Ref
	in, out []byte
	options []vm.Value
}

// transferNatives declares a native for each pair of places, such as
// inflateBytesBuffer. Options is the descriptor of its last parameters.
func transferNatives[S stream](verb, options string, run func(native.Leaf, S, transfer) (int64, error)) []native.Method {
	var methods []native.Method
	for _, from := range places {
		for _, to := range places {
			signature := verb + from.name + to.name + "(J" + from.descriptor + to.descriptor + options + ")J"
			methods = append(methods, native.RawLeaf(signature, func(l native.Leaf, args []vm.Value) (vm.Value, error) {
				s, err := findStream[S](l, args[1].Long())
				if err != nil {
					return 0, err
				}
				x := transfer{this: object.Ref(args[0])}
				if x.in, args, err = from.bytes(l, args[2:]); err != nil {
					return 0, err
				}
				if x.out, x.options, err = to.bytes(l, args); err != nil {
					return 0, err
				}
				result, err := run(l, s, x)
				return vm.Long(result), err
			}))
		}
	}
	return methods
}

// outcome packs the result of a transfer as Java unpacks it. What is wanted is a
// dictionary for an inflater, and for a deflater the same new settings again.
func outcome(read, written int, finished, wanting bool) int64 {
	return int64(read) | int64(written)<<31 | vm.Bool(finished).Long()<<62 | vm.Bool(wanting).Long()<<63
}
