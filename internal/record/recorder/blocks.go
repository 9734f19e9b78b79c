package recorder

import (
	"maps"
	"sync"

	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/record/recording"
)

// unsafeBlocks is what the program's lines have from Unsafe, and have not freed.
type unsafeBlocks struct {
	mu        sync.Mutex
	byAddress map[int64]unsafeBlock
	bySite    map[uint32]recording.Amount
}

type unsafeBlock struct {
	site  uint32
	bytes uint64
}

// add leaves out the memory of a direct buffer, which is counted with its owner.
func (u *unsafeBlocks) add(t *vm.Thread, address int64, bytes uint64) {
	site := t.Site()
	if site == 0 || makesDirectBuffer(t) {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.byAddress == nil {
		u.byAddress, u.bySite = map[int64]unsafeBlock{}, map[uint32]recording.Amount{}
	}
	sum := u.bySite[site]
	sum.Add(recording.Amount{Objects: 1, Bytes: bytes})
	u.byAddress[address], u.bySite[site] = unsafeBlock{site, bytes}, sum
}

func makesDirectBuffer(t *vm.Thread) bool {
	for f := range t.Walker.Frames() {
		if name := f.Method.Class.Name; name != "jdk/internal/misc/Unsafe" {
			return name == "java/nio/DirectByteBuffer"
		}
	}
	return false
}

// FreeingOutside implements vm.Observer.
func (r *Recorder) FreeingOutside(address int64) (bytes uint64) {
	u := &r.blocks
	u.mu.Lock()
	defer u.mu.Unlock()
	block, known := u.byAddress[address]
	if known {
		delete(u.byAddress, address)
		u.bySite[block.site] = u.bySite[block.site].Minus(recording.Amount{Objects: 1, Bytes: block.bytes})
	}
	return block.bytes
}

func (u *unsafeBlocks) snapshot() map[uint32]recording.Amount {
	u.mu.Lock()
	defer u.mu.Unlock()
	return maps.Clone(u.bySite)
}
