package vm

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
)

// chargeMetaspace collects at the threshold, and once more, clearing soft
// references, at the limit. A collector that can unload classes in a cycle first only starts one.
func (ld *Loading) chargeMetaspace(f class.Footprint) error {
	if f == (class.Footprint{}) {
		return nil
	}
	t := ld.t
	space := t.vm.Metaspace
	area := space.Charge(f, !t.vm.threads.booted.Load())
	causes := []world.Cause{world.CauseMetadataCycle, world.CauseMetadataThreshold, world.CauseMetadataClearSoft}
	if !t.vm.Heap.Description().Regions {
		causes = causes[1:]
	}
	for _, cause := range causes {
		if area == "" {
			break
		}
		if !t.vm.threads.booted.Load() {
			return fmt.Errorf("OutOfMemoryError: %s\nMaxMetaspaceSize is too small.", area)
		}
		t.Collect(cause)
		area = space.Charge(f, true)
	}
	if area != "" {
		return t.outOfMemory(area)
	}
	return nil
}

// An archive names the JDK's classes that HotSpot maps from its shared archive. Tenure
// loads them like any other, but does not count them, so that the same limits suit both.
type archive map[string]struct{}

// readArchive returns none where HotSpot would run without one.
func readArchive(cfg *Config) archive {
	if cfg.Classes.NoSharing || cfg.Classes.NoCompactStrings {
		return nil
	}
	for _, key := range []string{PatchProperty + "0", "jdk.module.upgrade.path", "jdk.module.limitmods"} {
		if _, given := cfg.Library.Property(key); given {
			return nil
		}
	}
	lib := filepath.Join(cfg.JavaHome, "lib")
	if _, err := os.Stat(filepath.Join(lib, "server", "classes.jsa")); err != nil {
		return nil
	}
	list, _ := os.ReadFile(filepath.Join(lib, "classlist")) // what the archive was made from; an image may lack it
	names := make(archive, bytes.Count(list, []byte("\n")))
	for line := range strings.Lines(string(list)) {
		if name, _, _ := strings.Cut(strings.TrimSpace(line), " "); name != "" && name[0] != '#' && name[0] != '@' {
			names[name] = struct{}{}
		}
	}
	return names
}

func (a archive) holds(d *class.Definition) bool {
	_, listed := a[d.File.Name]
	return listed && d.Loader.Permanent && !d.Hidden && d.Module.Name != ""
}
