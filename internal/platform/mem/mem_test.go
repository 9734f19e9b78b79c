package mem

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"testing"
	"time"
)

func accessible(r *Region, off uintptr) (ok bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { ok = recover() == nil }()
	r.bytes(off, off+1)[0]++
	return
}

func TestCommitAndRelease(t *testing.T) {
	page := pageSize()
	r, err := Reserve(2 * HugePage)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if uintptr(r.Base())%HugePage != 0 || accessible(r, 0) {
		t.Fatal("a reservation is misaligned or accessible")
	}
	if err := r.Commit(1, 3*page); err != nil || !accessible(r, page) || !accessible(r, 4*page-1) || accessible(r, 4*page) {
		t.Fatalf("Commit did not open exactly four pages: %v", err)
	}
	r.Release(1, 3*page)
	if !accessible(r, page-1) || accessible(r, page) || accessible(r, 3*page-1) || !accessible(r, 3*page) {
		t.Fatal("Release did not close exactly two pages")
	}
	if err := r.Commit(page, page); err != nil || r.bytes(page, page+1)[0] != 0 {
		t.Fatalf("a released page kept its contents: %v", err)
	}
}

func TestDiscardZeroesExactly(t *testing.T) {
	page := pageSize()
	for _, tt := range []struct{ off, n uintptr }{{0, 0}, {5, 9}, {page - 1, 2}, {page, page}, {7, 3 * page}} {
		r, err := Map(4 * page)
		if err != nil {
			t.Fatal(err)
		}
		want := bytes.Repeat([]byte{1}, int(r.Size()))
		copy(r.bytes(0, r.Size()), want)
		clear(want[tt.off : tt.off+tt.n])
		if r.Discard(tt.off, tt.n); !bytes.Equal(r.bytes(0, r.Size()), want) {
			t.Errorf("Discard(%d, %d) zeroed other bytes", tt.off, tt.n)
		}
		if err := r.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestImpossibleSizesAreErrors(t *testing.T) {
	for _, size := range []uintptr{0, 1 << 60, math.MaxUint64} {
		if _, err := Reserve(size); err == nil {
			t.Errorf("Reserve(%d) succeeded", size)
		}
	}
}

// Each step commits, releases or discards a range, or scribbles on all that is accessible.
func TestRegionFollowsAModel(t *testing.T) {
	const pages = 8
	page, random := pageSize(), rand.New(rand.NewPCG(1, 2))
	r, err := Reserve(pages * page)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	open, want := [pages]bool{}, make([]byte, r.Size())
	place := func() uintptr { return min(uintptr(random.IntN(pages+1))*page+uintptr(random.IntN(2)*9), r.Size()) }
	for step := range 500 {
		a, b := place(), place()
		lo, hi := min(a, b), max(a, b)
		around := open[lo/page : AlignUp(hi, page)/page]
		switch random.IntN(4) {
		case 0:
			if err := r.Commit(lo, hi-lo); err != nil {
				t.Fatal(err)
			}
			for i := range around {
				around[i] = true
			}
		case 1:
			r.Release(lo, hi-lo)
			for at := AlignUp(lo, page); at+page <= hi; at += page {
				open[at/page] = false
				clear(want[at : at+page])
			}
		case 2:
			if !slices.Contains(around, false) {
				r.Populate(lo, hi-lo)
				r.Discard(lo, hi-lo)
				clear(want[lo:hi])
			}
		case 3:
			for at := range r.Size() {
				if open[at/page] {
					want[at], r.bytes(at, at+1)[0] = byte(step)|1, byte(step)|1
				}
			}
		}
		for at := uintptr(0); at < r.Size(); at += page {
			if accessible(r, at) != open[at/page] {
				t.Fatalf("step %d: page %d should be accessible: %v", step, at/page, open[at/page])
			} else if open[at/page] {
				if want[at]++; !bytes.Equal(r.bytes(at, at+page), want[at:at+page]) {
					t.Fatalf("step %d: page %d has other contents", step, at/page)
				}
			}
		}
	}
}

func TestMappedMemoryNeedsNoCommit(t *testing.T) {
	for name, get := range map[string]func(uintptr) (*Region, error){"Map": Map, "Allocate": Allocate} {
		r, err := get(3*HugePage + 1)
		if err != nil {
			t.Fatal(err)
		}
		if bytes.Count(r.bytes(0, r.Size()), []byte{0}) != int(r.Size()) || !accessible(r, r.Size()-1) {
			t.Errorf("%s gave memory that is not zeroed and writable", name)
		}
		if err := errors.Join(r.Close(), r.Close()); err != nil {
			t.Error(err)
		}
	}
}

func TestFiguresOfTheMachine(t *testing.T) {
	if size := Physical(); size < 16<<20 || size > 1<<50 {
		t.Errorf("the machine has %d bytes", size)
	}
	used := func() time.Duration { user, system := CPUTime(); return user + system }
	const work = 50 * time.Millisecond
	before, start := used(), time.Now()
	for used() < before+work {
		if time.Since(start) > 20*time.Second {
			t.Fatal("spinning takes no processor time")
		}
	}
	if before < 0 || before > time.Hour {
		t.Errorf("the tests have used %v", before)
	}
}
