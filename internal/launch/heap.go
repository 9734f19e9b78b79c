package launch

import (
	"cmp"
	"fmt"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/mem"
)

// followTenuring keeps the three flags that say when to promote in step, after one was set.
func (s *settings) followTenuring(set *flag) {
	threshold, always, never := s.flag("MaxTenuringThreshold"), s.flag("AlwaysTenure"), s.flag("NeverTenure")
	age := &s.config.Heap.MaxTenuringThreshold
	switch {
	case set == always && *always.value.(*bool):
		*age = 0
	case set == never && *never.value.(*bool):
		*age = object.MaxAge + 1
	case set != threshold:
		return
	}
	*always.value.(*bool), *never.value.(*bool) = *age == 0, set == never
	threshold.origin, always.origin, never.origin = set.origin, set.origin, set.origin
}

// followAggressiveHeap sets the flags that -XX:+AggressiveHeap stands for on this machine.
func (s *settings) followAggressiveHeap() error {
	aggressive, h := s.flag("AggressiveHeap"), &s.config.Heap
	if !*aggressive.value.(*bool) {
		return nil
	}
	memory := mem.Physical()
	if memory < 256<<20 {
		return badStart("You need at least 256mb of memory to use -XX:+AggressiveHeap")
	}
	set := func(names ...string) {
		for _, name := range names {
			s.flag(name).origin = aggressive.origin
		}
	}
	if !s.flag("MaxHeapSize").given() {
		size := min(memory/2, memory-160<<20)
		h.MaxHeapSize, h.InitialHeapSize, h.MinHeapSize = size, size, size
		set("MaxHeapSize", "InitialHeapSize", "MinHeapSize")
	}
	if !s.flag("NewSize").given() {
		h.NewSize, h.MaxNewSize = h.MaxHeapSize/8*3, h.MaxHeapSize/8*3
		set("NewSize", "MaxNewSize")
	}
	h.ResizeTLAB, h.TLABSize, h.ScavengeBeforeFullGC = false, 256<<10, false
	*s.flag("UseParallelGC").value.(*bool) = true
	set("ResizeTLAB", "TLABSize", "ScavengeBeforeFullGC", "UseParallelGC")
	return nil
}

// settleHeap turns the older flags into the heap's own.
func (s *settings) settleHeap() {
	for _, size := range []string{"Max", "Min", "Initial"} {
		fraction, percentage := s.flag(size+"RAMFraction"), s.flag(size+"RAMPercentage")
		if !fraction.given() {
			continue
		}
		s.warnings = append(s.warnings, fmt.Sprintf("Tenure warning: Option %s was deprecated in version 10.0 and will likely be removed "+
			"in a future release. Use %s.", fraction.name, percentage.name))
		if !percentage.given() {
			*percentage.value.(*float64) = 100 / float64(*fraction.value.(*uint64))
		}
	}
	h := &s.config.Heap
	if initial := s.flag("InitialTenuringThreshold"); !initial.given() && h.InitialTenuringThreshold > h.MaxTenuringThreshold {
		h.InitialTenuringThreshold, initial.origin = h.MaxTenuringThreshold, vm.ByErgonomics
	}
	for i := range s.flags {
		if s.flags[i].given() {
			h.Given = append(h.Given, s.flags[i].name)
		}
	}
}

func (s *settings) settleMetaspace() {
	meta := &s.config.Classes.Metaspace
	classSpace := meta.CompressedClassSpaceSize
	if meta.Settle(); meta.CompressedClassSpaceSize != classSpace {
		s.computed("CompressedClassSpaceSize")
	}
}

// sizesHeap reports whether the options decide the heap's limit.
func (s *settings) sizesHeap() bool {
	for _, name := range []string{"MaxHeapSize", "MaxRAM", "MaxRAMPercentage", "MaxRAMFraction", "ErgoHeapSizeLimit"} {
		if s.flag(name).given() {
			return true
		}
	}
	return false
}

// adoptSizes takes the values that the heap has settled on as the flags' own.
func (s *settings) adoptSizes(resolved world.Config) error {
	s.config.Heap, s.softMaxHeap = resolved, cmp.Or(s.softMaxHeap, resolved.MaxHeapSize)
	s.computed("MaxHeapSize", "InitialHeapSize", "MinHeapSize", "SoftMaxHeapSize", "NewSize", "MaxNewSize", "OldSize")
	if s.machine.Heap.RegionSize() != 0 {
		s.computed("G1HeapRegionSize")
	}
	return s.checkConstraints()
}

func (s *settings) computed(names ...string) {
	for _, name := range names {
		f := s.flag(name)
		f.origin = cmp.Or(f.origin, vm.ByErgonomics)
	}
}
