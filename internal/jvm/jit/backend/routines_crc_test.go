package backend_test

import (
	"hash/crc32"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
)

func sumsCRC(polynomial uint32) func(*bench) {
	return func(b *bench) {
		const offset, longest, before = 3, 1400, 0x89abcdef
		array, table := b.array(class.Byte, offset+longest), crc32.MakeTable(polynomial)
		for n := 4; n <= longest; n++ {
			sum, want, last := uint32(before), crc32.Update(before, table, b.memory(array)[offset:][:n]), n
			if polynomial == crc32.Castagnoli {
				sum, want, last = ^sum, ^want, offset+n
			}
			b.returns(int(int32(want)), int(int32(sum)), array, offset, last)
		}
		b.declines(0, vm.Null, 0, 8)
		b.declines(0, array, -8, 8)
		b.declines(0, array, 0, -8)
		b.declines(0, array, 0, 3)
		b.declines(0, array, 0, offset+longest+1)
	}
}
