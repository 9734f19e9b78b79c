package zip

import (
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/zip/inflate"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var inflaterNatives = native.Class("java/util/zip/Inflater",
	native.Leaf1("init(Z)J", func(l native.Leaf, raw bool) int64 { return openStream(l, spareStream[inflate.Decoder](l).Start(raw)) }),
).With(streamNatives[*inflate.Decoder](), transferNatives("inflate", "", inflateSome))

func inflateSome(l native.Leaf, d *inflate.Decoder, x transfer) (int64, error) {
	written, read, err := d.Decode(x.out, x.in)
	if err != nil {
		c := l.ClassOf(x.this)
		l.Set(x.this, c.LibraryField(library.InflaterRead), vm.Int(read))
		l.Set(x.this, c.LibraryField(library.InflaterWritten), vm.Int(written))
		return 0, vm.Throwf("java/util/zip/DataFormatException", "%v", err)
	}
	return outcome(read, written, d.Finished(), d.NeedsDictionary()), nil
}
