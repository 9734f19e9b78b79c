package hprof

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/tenure/tenure/internal/platform/mem"
)

// growthStep is how much of a table is committed at a time.
const growthStep = 2 * mem.HugePage

var errTooLarge = errors.New("the dump is too large: its objects and references must fit in 32 GB, not counting the content of primitive arrays")

// A table is a slice in mapped memory, which grows without being copied and is given back at once.
type table[T any] struct {
	region    *mem.Region
	items     []T
	committed uintptr
	limited   bool // by the process's limits, and not by the format of the image
}

// open reserves room for so many items, or under a limit for a share of it.
func (t *table[T]) open(most, share uint64) (err error) {
	size := uint64(unsafe.Sizeof(*new(T)))
	bytes := mem.Share(most*size, share)
	if t.region, err = mem.Reserve(uintptr(bytes)); err != nil {
		return fmt.Errorf("no memory for the dump: %w", err)
	}
	t.items, t.limited = unsafe.Slice((*T)(t.region.Base()), bytes/size)[:0], bytes < most*size
	return nil
}

// extend adds zeros.
func (t *table[T]) extend(n int) error {
	if end := uintptr(len(t.items)+n) * unsafe.Sizeof(*new(T)); end > t.committed {
		if err := t.commit(n, end); err != nil {
			return err
		}
	}
	t.items = t.items[:len(t.items)+n]
	return nil
}

func (t *table[T]) commit(n int, end uintptr) error {
	if full := n > cap(t.items)-len(t.items); full && t.limited {
		return fmt.Errorf("no memory for the dump under %s", mem.Limit())
	} else if full {
		return errTooLarge
	}
	end = min(mem.AlignUp(end, growthStep), t.region.Size())
	if err := t.region.Commit(t.committed, end-t.committed); err != nil {
		return fmt.Errorf("no memory for the dump: %w", err)
	}
	if t.committed > 0 { // a small dump is not worth clearing huge pages for
		t.region.PreferHugePages(t.committed, end-t.committed)
	}
	t.committed = end
	return nil
}

func (t *table[T]) close() {
	if t.region != nil {
		_ = t.region.Close() // unmapping what we mapped cannot fail
	}
	*t = table[T]{}
}
