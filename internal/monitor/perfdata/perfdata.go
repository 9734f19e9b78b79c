// Package perfdata keeps the counter file that jps and jstat read.
//
// Readers map the file and remember where each value lies. A goroutine takes a
// sample twenty times a second, and writes it over the last. The file is written
// rather than mapped, so a full disk or a truncated file cannot fault the VM.
//
// Invariants:
//
//  1. Every sample has the same entries, with the same sizes, in the same order.
//  2. A collection only notes its figures in memory, and never waits for the disk.
package perfdata

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/clock"
	"github.com/tenure/tenure/internal/platform/files"
	"github.com/tenure/tenure/internal/version"
)

const (
	samplingInterval = 50 * time.Millisecond
	causeRoom        = 80
)

// The collectors, as jstat numbers them: its YGC, FGC and CGC.
const (
	partial = iota
	full
	concurrent
)

// Counters are one VM's. They must be among its heap's listeners from the start.
type Counters struct {
	mu      sync.Mutex
	history history

	vm         *vm.VM
	attachable bool
	mirror     mirror
	stop, done chan struct{} // nil unless there is a file
}

// A history is what only the event stream tells.
type history struct {
	collectors       [concurrent + 1]world.CollectorUsage
	cause, lastCause string
	ages             world.AgesComputed
	aged             bool // ages has been set
	from             int  // which survivor space is occupied
}

// Observe implements [world.Listener].
func (c *Counters) Observe(event world.Event) {
	c.note(event)
	if _, ended := event.(world.CollectionEnded); ended {
		c.refreshMirror()
	}
}

func (c *Counters) note(event world.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch h := &c.history; e := event.(type) {
	case world.CollectionStarted:
		h.cause = e.Cause.String()
	case world.AgesComputed:
		h.ages, h.aged, h.from = e, true, 1-h.from
	case world.PromotionFailed:
		h.from = 1 - h.from
	case world.CollectionEnded:
		collector := &h.collectors[partial]
		if e.Kind == world.KindCycle || e.Kind == world.KindStep {
			collector = &h.collectors[concurrent]
		} else if e.Full {
			collector = &h.collectors[full]
		}
		collector.Count++
		collector.Time += e.Pause
		if h.cause = ""; e.Kind != world.KindStep {
			h.lastCause = e.Cause.String()
		}
	}
}

// Serve names the VM, which must not have run yet.
func (c *Counters) Serve(machine *vm.VM, attachable bool) { c.vm, c.attachable = machine, attachable }

// first returns the whole file, not marked ready, and the size of its fixed part.
func (c *Counters) first() (file []byte, fixed int) {
	var m image
	m.reset()
	c.describe(&m)
	fixed = len(m.data)
	c.sample(&m)
	return m.file(), fixed
}

// Publish makes the file under the folder temp, and keeps it fresh until Close.
func (c *Counters) Publish(temp string) error {
	f, err := createFile(temp, os.Getpid())
	if err != nil {
		return err
	}
	file, fixed := c.first()
	if _, err = f.Write(file); err == nil {
		_, err = f.WriteAt([]byte{1}, readyOffset)
	}
	if err == nil {
		err = f.Announce()
	}
	if err != nil {
		f.Remove()
		return err
	}
	c.stop, c.done = make(chan struct{}), make(chan struct{})
	go c.refresh(f, new(image), fixed)
	return nil
}

// refresh rewrites what follows the fixed part of the file.
func (c *Counters) refresh(f *files.PIDFile, m *image, fixed int) {
	defer close(c.done)
	defer f.Remove()
	ticker := time.NewTicker(samplingInterval)
	defer ticker.Stop()
	for {
		select {
		case <-c.stop:
			return
		case <-ticker.C:
			m.reset()
			c.sample(m)
			_, _ = f.WriteAt(m.data[headerSize:], int64(fixed)) // the next sample tries again
		}
	}
}

// Close removes the file, if there is one.
func (c *Counters) Close() {
	if c.stop != nil {
		close(c.stop)
		<-c.done
	}
}

// describe adds the counters that never change.
func (c *Counters) describe(m *image) {
	cfg := c.vm.Library()
	command, _ := cfg.Property("sun.java.command")
	capabilities := "0"
	if c.attachable {
		capabilities = "1"
	}
	for _, p := range []vm.Property{
		{Key: "sun.rt.javaCommand", Value: command},
		{Key: "java.rt.vmArgs", Value: strings.Join(cfg.Arguments, " ")},
		{Key: "java.rt.vmFlags"},
		{Key: "java.property.java.home", Value: c.vm.JavaHome()},
		{Key: "java.property.java.vm.name", Value: vm.Name},
		{Key: "java.property.java.vm.version", Value: version.String()},
		{Key: "sun.rt.jvmCapabilities", Value: capabilities + strings.Repeat("0", 63)},
	} {
		m.text(p.Key, constant, p.Value, len(p.Value))
	}
	m.number("sun.os.hrt.frequency", unitHertz, constant, uint64(time.Second))
	m.number("sun.rt.createVmBeginTime", unitNone, constant, uint64(c.vm.Started.UnixMilli()))
	description, usage := c.vm.Heap.Description(), c.vm.Heap.Usage()
	policy, generations := cmp.Or(description.Policy, description.Title), uint64(1)
	if usage.Has(world.OldPool) {
		generations = 2
	}
	m.text("sun.gc.policy.name", constant, policy, len(policy))
	m.number("sun.gc.policy.collectors", unitNone, constant, uint64(len(usage.Collectors)))
	m.number("sun.gc.policy.generations", unitNone, constant, generations)
	// No class comes from a shared archive, but jstat adds these to the others.
	m.number("java.cls.sharedLoadedClasses", unitEvents, constant, 0)
	m.number("java.cls.sharedUnloadedClasses", unitEvents, constant, 0)
}

// sample adds the counters that change.
func (c *Counters) sample(m *image) {
	c.mu.Lock()
	h := c.history
	c.mu.Unlock()
	m.number("sun.os.hrt.ticks", unitTicks, growing, uint64(clock.Since(c.vm.Started)))
	m.number("java.cls.loadedClasses", unitEvents, growing, uint64(c.vm.Classes.Defined.Load()))
	m.number("java.cls.unloadedClasses", unitEvents, growing, uint64(c.vm.Classes.Unloaded.Load()))
	m.text("sun.gc.cause", varying, cmp.Or(h.cause, "No GC"), causeRoom)
	m.text("sun.gc.lastCause", varying, cmp.Or(h.lastCause, "No GC"), causeRoom)

	usage, collectors := c.vm.Heap.Usage(), h.collectors[:]
	if !c.vm.Heap.Description().CycleCounters {
		collectors = collectors[:concurrent]
	}
	if usage.Has(world.SurvivorPool) {
		c.tenuring(m, &h)
	}
	eden, survivor, old := usage.Pool(world.EdenPool).MemoryUsage, usage.Pool(world.SurvivorPool).MemoryUsage, usage.Pool(world.OldPool)
	if usage.Has(world.WholePool) {
		old = usage.Pool(world.WholePool) // without generations, it stands as old
	}
	idle := world.MemoryUsage{Initial: survivor.Initial, Committed: usage.Pool(world.SurvivorPool).Spare, Max: survivor.Max}
	young := []world.MemoryUsage{eden, survivor, idle}
	if c.vm.Heap.Description().Regions { // which have one survivor space, and no limit but the heap's
		eden.Max, survivor.Max = usage.Max, usage.Max
		young = []world.MemoryUsage{eden, {}, survivor}
	} else if h.from == 1 {
		young[1], young[2] = idle, survivor
	}
	generation(m, "sun.gc.generation.0", c.vm.Heap.Config().MaxHeapSize, young...)
	generation(m, "sun.gc.generation.1", old.Max, old.MemoryUsage)
	for i, collector := range collectors {
		m.number(fmt.Sprintf("sun.gc.collector.%d.invocations", i), unitEvents, growing, collector.Count)
		m.number(fmt.Sprintf("sun.gc.collector.%d.time", i), unitTicks, growing, uint64(collector.Time))
	}

	meta := c.vm.Metaspace.Usage()
	area(m, "sun.gc.metaspace", world.MemoryUsage{Used: meta.Used, Committed: meta.Committed, Max: meta.Reserved})
	area(m, "sun.gc.compressedclassspace", world.MemoryUsage{Used: meta.ClassUsed, Committed: meta.ClassCommitted, Max: meta.ClassReserved})
}

func (c *Counters) tenuring(m *image, h *history) {
	most := c.vm.Heap.Config().MaxTenuringThreshold
	if !h.aged {
		h.ages.Threshold = int(most)
	}
	m.number("sun.gc.policy.maxTenuringThreshold", unitNone, constant, most)
	m.number("sun.gc.policy.tenuringThreshold", unitNone, varying, uint64(h.ages.Threshold))
	m.number("sun.gc.policy.desiredSurvivorSize", unitBytes, varying, h.ages.DesiredSurvivorSize)
	m.number("sun.gc.generation.0.agetable.size", unitNone, constant, uint64(len(h.ages.Bytes)))
	for age, bytes := range h.ages.Bytes {
		m.number(fmt.Sprintf("sun.gc.generation.0.agetable.bytes.%02d", age), unitBytes, varying, bytes)
	}
}

func generation(m *image, name string, limit uint64, spaces ...world.MemoryUsage) {
	var sum world.MemoryUsage
	for i, s := range spaces {
		area(m, fmt.Sprintf("%s.space.%d", name, i), s)
		sum = world.MemoryUsage{Initial: sum.Initial + s.Initial, Used: sum.Used + s.Used, Committed: sum.Committed + s.Committed, Max: min(sum.Max+s.Max, limit)}
	}
	area(m, name, sum)
}

func area(m *image, name string, u world.MemoryUsage) {
	m.number(name+".minCapacity", unitBytes, constant, u.Initial)
	m.number(name+".maxCapacity", unitBytes, varying, u.Max)
	m.number(name+".capacity", unitBytes, varying, u.Committed)
	m.number(name+".used", unitBytes, varying, u.Used)
}
