package mem

import (
	"bytes"
	"math"
	"runtime/debug"
	"testing"
	"testing/fstest"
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

func TestCgroupLimit(t *testing.T) {
	for _, tt := range []struct {
		name  string
		files map[string]string
		want  uint64
	}{
		{"no groups", nil, math.MaxUint64},
		{"no limit", map[string]string{"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "max\n"}, math.MaxUint64},
		{"a parent's limit", map[string]string{
			"proc/self/cgroup": "0::/a/b\n", "sys/fs/cgroup/a/b/memory.max": "900\n", "sys/fs/cgroup/a/memory.max": "500\n",
		}, 500},
		{"version 1, in a container", map[string]string{
			"proc/self/cgroup": "5:cpu:/docker/x\n4:memory:/docker/x\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "700\n",
		}, 700},
	} {
		root := fstest.MapFS{}
		for name, text := range tt.files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := cgroupLimit(root); got != tt.want {
			t.Errorf("%s: limit = %d, want %d", tt.name, got, tt.want)
		}
	}
}
