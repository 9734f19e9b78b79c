package management

import (
	"sync"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var thresholdSets = []native.Set{native.Class(poolImpl).With(
	sensorNatives("setPoolUsageSensor", "setUsageThreshold0", false),
	sensorNatives("setPoolCollectionSensor", "setCollectionThreshold0", true),
)}

// A sensor compares a pool's use with a threshold, and tells a Java object.
type sensor struct {
	object    *world.Global
	threshold uint64 // 0 is off
	exceeded  bool
}

type sensorKey struct {
	pool            int
	afterCollection bool
}

type sensors struct {
	mu  sync.Mutex
	all map[sensorKey]*sensor
}

func (s *sensors) update(key sensorKey, change func(*sensor)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.all == nil {
		s.all = map[sensorKey]*sensor{}
	}
	if s.all[key] == nil {
		s.all[key] = new(sensor)
	}
	change(s.all[key])
}

// sensorNatives declares the two natives that set a sensor up. The library calls them in this order.
func sensorNatives(setObject, setThreshold string, afterCollection bool) []native.Method {
	update := func(t *native.Thread, bean native.Handle, change func(*sensor)) {
		_, index := findPool(t, bean)
		vm.State[sensors](t.VM()).update(sensorKey{index, afterCollection}, change)
	}
	return []native.Method{
		native.Proc2(setObject+"(Lsun/management/Sensor;)V", func(t *native.Thread, this, object native.Handle) error {
			if object == native.Null {
				return vm.NullPointer()
			}
			root := t.NewGlobal(object, "a sensor of "+nameOf(t, this))
			update(t, this, func(s *sensor) { s.object = root })
			return nil
		}),
		native.Proc3(setThreshold+"(JJ)V", func(t *native.Thread, this native.Handle, _, threshold int64) error {
			if err := startNotifier(t); err != nil {
				return err
			}
			update(t, this, func(s *sensor) { s.threshold = uint64(threshold) })
			checkUsage(t.VM())
			return nil
		}),
	}
}

// checkUsage runs whenever a pool that has a usage threshold may have changed.
func checkUsage(m *vm.VM) {
	s := vm.State[sensors](m)
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.all) == 0 {
		return
	}
	for i, p := range newSurvey(m.Heap.Usage(), nonHeapNow(m)).pools {
		s.all[sensorKey{i, false}].check(m, p.MemoryUsage, false)
	}
}

func checkCollectionUsage(m *vm.VM, c *collection) {
	s := vm.State[sensors](m)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, i := range c.collector.pools {
		s.all[sensorKey{i, true}].check(m, c.after[i].MemoryUsage, true)
	}
}

// check reports each crossing of the threshold and, with everyTime, each check above it.
func (s *sensor) check(m *vm.VM, u world.MemoryUsage, everyTime bool) {
	if s == nil || s.object == nil || s.threshold == 0 {
		return
	}
	object, was := s.object, s.exceeded
	s.exceeded = u.Used >= s.threshold
	switch {
	case s.exceeded && (everyTime || !was):
		notify(m, func(t *native.Thread) error { return trigger(t, t.Local(object), u) })
	case was && !s.exceeded:
		notify(m, func(t *native.Thread) error {
			_, err := t.CallMethod(t.Local(object), "clear()V")
			return err
		})
	}
}

func trigger(t *native.Thread, object native.Handle, u world.MemoryUsage) error {
	usage, err := newUsage(t, u)
	if err == nil {
		_, err = t.CallMethod(object, "trigger(I"+ofUsage+")V", vm.Int(1), usage.Value())
	} else if _, err = t.Catch(err); err == nil { // with no room for a notification, the crossing still counts
		_, err = t.CallMethod(object, "trigger(I)V", vm.Int(1))
	}
	return err
}
