package offheap

import (
	"bytes"
	"flag"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/mem"
)

// The property test has a fixed seed, unless -rapid.seed gives another.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestBlocksKeepTheirContents(t *testing.T) {
	sizes := rapid.OneOf(rapid.IntRange(0, 100), rapid.IntRange(largestSmall-2*headerBytes, largestSmall+1))
	machine := new(vm.VM)
	rapid.Check(t, func(t *rapid.T) {
		var addresses [8]int64
		var contents [8][]byte
		for step := range 50 {
			i, size := rapid.IntRange(0, 7).Draw(t, "block"), sizes.Draw(t, "size")
			if rapid.Bool().Draw(t, "free") {
				Free(machine, addresses[i])
				addresses[i], contents[i] = 0, nil
			}
			addresses[i], contents[i] = Reallocate(machine, addresses[i], int64(size)), contents[i][:min(size, len(contents[i]))]
			if addresses[i] == 0 || addresses[i]%16 != 0 {
				t.Fatalf("%d bytes are at %#x", size, addresses[i])
			}
			for j, want := range contents {
				if len(want) > 0 && !bytes.Equal(native.Bytes(addresses[j], len(want)), want) {
					t.Fatalf("block %d has changed", j)
				}
			}
			contents[i] = bytes.Repeat([]byte{byte(step + 1)}, size)
			copy(native.Bytes(addresses[i], size), contents[i])
		}
		for _, address := range addresses {
			Free(machine, address)
		}
	})
}

func TestFreedBlockIsReused(t *testing.T) {
	machine := new(vm.VM)
	for _, size := range []int64{128, 1 << 20} {
		first := Allocate(machine, size)
		Free(machine, first)
		if second := Allocate(machine, size-size/10); second != first {
			t.Errorf("got %#x for %d bytes, want %#x again", second, size, first)
		}
	}
}

func TestFewLargeBlocksAreKept(t *testing.T) {
	machine, mapped := new(vm.VM), uintptr(0)
	for size := int64(largestSmall); size < 4*mostSpare; size += size / 8 {
		Free(machine, Allocate(machine, size))
	}
	for _, region := range vm.State[allocator](machine).mappings.Range {
		mapped += region.(*mem.Region).Size()
	}
	if mapped > mostSpare {
		t.Errorf("%d bytes are still mapped", mapped)
	}
}

func TestImpossibleSizesAreRefused(t *testing.T) {
	for _, size := range []int64{-1, 1 << 60, math.MaxInt64} {
		if address := Allocate(new(vm.VM), size); address != 0 {
			t.Errorf("%d bytes are at %#x", size, address)
		}
	}
}

func TestSmallBlocksWasteLittle(t *testing.T) {
	for n := 1; n <= largestSmall-headerBytes; n++ {
		if room := smallSize(n) - headerBytes; room < n || room >= n+max(n/4, headerBytes) || n >= headerBytes && n&(n-1) == 0 && room != n {
			t.Fatalf("%d bytes get %d", n, room)
		}
	}
}
