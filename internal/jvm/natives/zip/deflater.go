package zip

import (
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/zip/deflate"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var deflaterNatives = native.Class("java/util/zip/Deflater",
	native.TryLeaf3("init(IIZ)J", func(l native.Leaf, level, strategy int32, raw bool) (int64, error) {
		s, ok := settings(level, strategy)
		if !ok {
			return 0, vm.Throwf("java/lang/IllegalArgumentException", "")
		}
		return openStream(l, spareStream[deflate.Stream](l).Start(s, raw)), nil
	}),
).With(streamNatives[*deflate.Stream](), transferNatives("deflate", "II", deflateSome))

func settings(level, strategy int32) (_ deflate.Settings, ok bool) {
	const unspecified, usual, best = -1, 6, 9
	if level == unspecified {
		level = usual
	}
	s := deflate.Settings{Level: int(level), Strategy: deflate.Strategy(strategy)}
	return s, level >= 0 && level <= best && s.Strategy >= deflate.Default && s.Strategy <= deflate.HuffmanOnly
}

// flushes are indexed by Java's numbers.
var flushes = [...]deflate.Flush{0: deflate.NoFlush, 2: deflate.Sync, 3: deflate.Full, 4: deflate.Finish}

func deflateSome(_ native.Leaf, s *deflate.Stream, x transfer) (int64, error) {
	flush, change := x.options[0].Int(), x.options[1].Int()
	to, ok := settings(change>>3, change>>1&3)
	if !ok || flush < 0 || int(flush) >= len(flushes) {
		return 0, vm.Throwf("java/lang/InternalError", "stream error")
	}
	if change&1 == 0 {
		written, read := s.Deflate(x.out, x.in, flushes[flush])
		// As with zlib, a call without room, or with input after the end, does nothing.
		return outcome(read, written, s.Finished() && len(x.out) > 0 && read == len(x.in), false), nil
	}
	// A call that brings new settings only applies them.
	written, read, done, err := s.Change(x.out, x.in, to)
	if err != nil {
		return 0, vm.Throwf("java/lang/InternalError", "%v", err)
	}
	return outcome(read, written, false, !done), nil
}
