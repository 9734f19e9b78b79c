package hprof

import (
	"cmp"
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/platform/mem"
)

// A dump has no sizes. They follow from the fields, by HotSpot's rules for the widths
// that the dump's own Unsafe has in its constants. Some classes of the JDK also have
// padding, or fields of the VM's, which differ with the release and are not dumped.
// Their size is the least distance from an instance to the next object.

// mostHidden bounds such padding and fields. A larger gap is free space.
const mostHidden = 1024

// sizing is what is known of the size of a class's objects.
type sizing struct {
	hasHiddenFields     bool
	leastGap, mirrorGap uintptr
	packed              *class.Packing
	end                 uintptr // of its declared fields
}

var withHiddenFields = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^java/lang/(Class|ClassLoader|Module|Thread|InternalError|StackFrameInfo)$|` +
		`^java/lang/invoke/(MemberName|ResolvedMethodName|CallSite|.*CallSiteContext)$|^java/util/concurrent/(ForkJoinPool|.*\$(Cell|CounterCell|WorkQueue)|` +
		`Exchanger\$.*|SubmissionPublisher\$BufferedSubscription)$`)
})

func (c *javaClass) hidesFields() bool {
	for ; c != nil; c = c.super {
		if c.JDK && withHiddenFields().MatchString(c.Name) {
			return true
		}
	}
	return false
}

func (s *sizing) noteGap(gap uintptr) {
	if gap != 0 && (s.leastGap == 0 || gap < s.leastGap) {
		s.leastGap = gap
	}
}

// isChunk reports whether a class's instances end in the frames of a virtual thread.
func (c *javaClass) isChunk() bool { return c.JDK && c.Name == chunkClass }

const chunkClass = "jdk/internal/vm/StackChunk"

func chunkWords() *library.Field { return &library.Field{Name: "size", Classes: []string{chunkClass}} }

// A format is how one VM laid its objects out.
type format struct {
	header, reference, alignment uintptr
	fillsHoles                   bool // as from JDK 15
	unsafe                       string
}

var releaseNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:1\.)?(\d{1,3})[\d._]{0,16}`)
})

func (d *dump) versionString() object.Ref {
	return cmp.Or(d.staticObject("java/lang/VersionProps", "VERSION_NUMBER"), d.staticObject("sun/misc/Version", "java_version"))
}

func (d *dump) findFormat(version string) format {
	// A few addresses may all be multiples of more than the alignment.
	f := format{header: 12, reference: 4, alignment: object.WordSize, unsafe: "jdk/internal/misc/Unsafe"}
	if d.objects >= 100 {
		f.alignment = 1 << min(bits.TrailingZeros64(d.used), 8)
	}
	if d.idSize == 4 {
		f.header = 8
	}
	if f.fillsHoles = d.boot[f.unsafe] != nil; !f.fillsHoles {
		f.unsafe = "sun/misc/Unsafe"
	}
	if m := releaseNumber().FindStringSubmatch(version); m != nil {
		release, _ := strconv.Atoi(m[1])
		d.out.Start.JDK, f.fillsHoles = m[0], release >= 15
	}
	scale := d.static(f.unsafe, "ARRAY_OBJECT_INDEX_SCALE")
	header := map[uint64]uintptr{12: 8, 16: 12, 20: 16, 24: 16}[d.static(f.unsafe, "ARRAY_INT_BASE_OFFSET")]
	if header == 0 || scale != 4 && scale != 8 {
		d.remark("The dump does not show how wide its VM's objects were, so sizes assume headers of %d bytes and references of 4.", f.header)
		return f
	}
	if f.header, f.reference = header, uintptr(scale); f.alignment != object.WordSize {
		d.remark("Objects were aligned to %d bytes, and the sizes of arrays are rounded up only to 8.", f.alignment)
	}
	return f
}

// weigh gives each type its size on HotSpot.
func (d *dump) weigh(version string) {
	f := d.findFormat(version)
	for _, c := range d.kinds[1:] {
		switch {
		case c.element == reference:
			d.heap.Types.Weigh(c.typeID, d.arrayHeader(f, "object", f.reference), uint8(f.reference))
		case c.element != 0:
			d.heap.Types.Weigh(c.typeID, d.arrayHeader(f, primitiveNames[c.element-firstPrimitive], c.element.size()), uint8(c.element.size()))
		case c != d.mirrorClass:
			d.heap.Types.Weigh(c.typeID, uint32(f.instanceSize(c)), 0)
		}
	}
	d.weighMirrors(f)
	d.weighChunks(f)
}

func (d *dump) arrayHeader(f format, element string, size uintptr) uint32 {
	if base := d.static(f.unsafe, "ARRAY_"+strings.ToUpper(element)+"_BASE_OFFSET"); base >= 12 && base <= 24 {
		return uint32(base)
	}
	return uint32(mem.AlignUp(f.header+4, size))
}

func (f format) instanceSize(c *javaClass) uintptr {
	declared := mem.AlignUp(f.pack(c), f.alignment)
	// One that cannot be measured has as much hidden as a superclass that can.
	for in := c; in != nil; in = in.super {
		if least := mem.AlignUp(f.pack(in), f.alignment); in.leastGap >= least && in.leastGap <= least+mostHidden {
			return declared + in.leastGap - least
		}
	}
	return declared
}

// pack returns where a class's fields end.
func (f format) pack(c *javaClass) uintptr {
	if c.end != 0 {
		return c.end
	}
	start, packing := f.header, class.PackAfter(f.header)
	if c.super != nil {
		start = f.pack(c.super)
		packing = *c.super.packed
	}
	primitives, references := f.sizesOf(c.fields)
	if f.fillsHoles {
		packing = packing.With(slices.Concat(primitives, references))
		c.end = packing.End()
	} else {
		// Before JDK 15 a class used no hole of its superclass's, and ended on the width of a reference.
		own := class.PackAfter(start).With(primitives)
		if len(primitives) > 0 && primitives[len(primitives)-1] < 8 { // then those had the hole before the longs
			own = class.PackAfter(own.End())
		}
		c.end = mem.AlignUp(own.With(references).End(), f.reference)
	}
	c.packed = &packing
	return c.end
}

// sizesOf has the widest primitives first.
func (f format) sizesOf(fields []field) (primitives, references []uintptr) {
	for _, x := range fields {
		if x.kind == reference {
			references = append(references, f.reference)
		} else {
			primitives = append(primitives, x.kind.size())
		}
	}
	slices.Sort(primitives)
	slices.Reverse(primitives)
	return primitives, references
}

// weighMirrors adds each class's statics, references first, to the size of a Class object without any.
func (d *dump) weighMirrors(f format) {
	bare, statics := &javaClass{}, make([]uintptr, len(d.list))
	if c := d.boot["java/lang/Class"]; c != nil {
		bare.fields = c.fields
	}
	for i, c := range d.list {
		primitives, references := f.sizesOf(slices.DeleteFunc(slices.Clone(c.statics), func(x field) bool { return strings.HasPrefix(x.name, "<") }))
		statics[i] = object.Align(class.PackAfter(0).With(slices.Concat(references, primitives)).End())
		if statics[i] == 0 {
			bare.noteGap(c.mirrorGap)
		}
	}
	size := f.instanceSize(bare)
	for i, c := range d.list {
		*d.heap.Uint32(c.mirror, mirrorWeight) = uint32(mem.AlignUp(size+statics[i], f.alignment))
	}
}

// weighChunks adds the frames, and a bit for each reference that they could hold.
func (d *dump) weighChunks(f format) {
	if !slices.ContainsFunc(d.kinds[1:], (*javaClass).isChunk) {
		return
	}
	// The fields that HotSpot adds: a continuation, flags, a pc and the largest frame's size.
	hidden := uint64(f.reference) + 1 + 8 + 4
	for r := range d.all {
		if c := d.kinds[d.heap.TypeOf(r)]; c.isChunk() {
			frames := d.survey.Number(r, c.Primitive(chunkWords())) % math.MaxInt32 * object.WordSize
			bytes := mem.AlignUp(uint64(f.pack(c))+hidden, 8) + frames + mem.AlignUp(frames/uint64(f.reference), 64)/8
			*d.heap.Uint32(r, uintptr(c.fieldEnd)) = uint32(min(bytes, math.MaxInt32&^7))
		}
	}
}
