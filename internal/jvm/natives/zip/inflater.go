package zip

import (
	"github.com/tenure/tenure/internal/inflate"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var inflaterNatives = native.Class("java/util/zip/Inflater",
	native.Leaf1("init(Z)J", func(l native.Leaf, raw bool) int64 { return openStream(l, inflate.NewDecoder(raw)) }),
).With(streamNatives[*inflate.Decoder](), transferNatives("inflate", "", inflateSome))

func inflateSome(l native.Leaf, d *inflate.Decoder, x transfer) (int64, error) {
	written, read, err := d.Decode(x.out, x.in)
	if err != nil {
		c := l.ClassOf(x.this)
		for c.Name != "java/util/zip/Inflater" { // a subclass may have fields of the same names
			c = c.Super
		}
		l.Set(x.this, vm.MustField(c, "inputConsumed"), vm.Int(read))
		l.Set(x.this, vm.MustField(c, "outputConsumed"), vm.Int(written))
		return 0, vm.Throwf("java/util/zip/DataFormatException", "%v", err)
	}
	return outcome(read, written, d.Finished(), d.NeedsDictionary()), nil
}
