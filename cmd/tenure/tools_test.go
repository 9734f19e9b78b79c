package main

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tenure/tenure/internal/gc/core"
)

// TestTools points the JDK's own tools at a running program.
func TestTools(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, "testdata/programs/tools/Stuck.java")
	for name, test := range map[string]func(*testing.T){
		"counters": w.testCounters, "objects": w.testObjects, "threads": w.testThreads, "flags": w.testFlags, "managed": w.testManagedFlags,
		"files": w.testFiles, "switches": w.testSwitches, "collectors": w.testCollectors,
	} {
		t.Run(name, func(t *testing.T) { t.Parallel(); test(t) })
	}
}

func (w workshop) testCounters(t *testing.T) {
	s := w.start(t, "-Xms20m", "-Xmx40m", "-Xmn10m", "-XX:MaxTenuringThreshold=7")
	wantPrivate(t, s.counterFile(t))
	wantText(t, w.tool(t, "jps", "-lmv"), "^"+s.pid+" Stuck .* -Xms20m -Xmx40m -Xmn10m -XX:MaxTenuringThreshold=7$")
	counts := s.churn(t)
	collections := fmt.Sprintf(" YGC=%s FGC=%s CGC=-", counts[0], counts[1])
	gc := s.jstat(t, "-gc")
	wantColumns(t, gc, "S0C=1024.0 S1C=1024.0 EC=8192.0 OC=10240.0 S0U=0.0 YGC=1"+collections)
	wantColumns(t, s.jstat(t, "-gcnew"), "TT=7 MTT=7 DSS=512.0 EU="+gc["EU"])
	wantColumns(t, s.jstat(t, "-gccapacity"), "NGCMN=10240.0 NGCMX=10240.0 NGC=10240.0 OGCMN=10240.0 OGCMX=30720.0 CCSMX=1048576.0 MC="+gc["MC"]+collections)
	wantColumns(t, s.jstat(t, "-gcnewcapacity"), "S0CMX=1024.0 S1CMX=1024.0 ECMX=8192.0")
	old, _ := strconv.ParseFloat(gc["OU"], 64)
	cause := s.jstat(t, "-gccause") // which has the columns of -gcutil too
	if wantColumns(t, cause, "LGCC=Allocation_Failure GCC=No_GC S0=0.00"+collections); !strings.HasPrefix(cause["O"], strconv.Itoa(int(old/102.4))+".") {
		t.Errorf("old is %s%% full with %v of 10240K", cause["O"], old)
	}
	if _, err := os.Lstat(s.socket()); err == nil {
		t.Error("the socket is open before any request")
	}
	info := s.jcmd(t, "GC.heap_info")
	for pattern, column := range map[string]string{`tenured generation +total 10240K, used (\d+)K`: "OU", `Metaspace +used (\d+)K`: "MU"} {
		got, _ := strconv.ParseFloat(wantText(t, info, pattern)[1], 64)
		if want, _ := strconv.ParseFloat(gc[column], 64); want < got || want > got+1 {
			t.Errorf("%s is %v, but jcmd says %v", column, want, got)
		}
	}
	wantPrivate(t, s.socket())
	s.finish(t, 0)
}

const thousandNodes = `^ +\d+: +1000 +24000  Stuck\$Node$`

func (w workshop) testObjects(t *testing.T) {
	s := w.start(t, "-Xmx40m", "-Xmn10m", "-Xlog:gc")
	s.churn(t)
	all := w.tool(t, "jmap", "-histo", s.pid)
	wantText(t, all, thousandNodes, `^ +\d+: +7 +112  Stuck\$Garbage$`, `^   1: .*  \[B \(java.base@`+regexp.QuoteMeta(w.jdk.Version))
	var instances, bytes int
	for _, row := range regexp.MustCompile(`(?m)^ *\d+: +(\d+) +(\d+)`).FindAllStringSubmatch(all, -1) {
		n, _ := strconv.Atoi(row[1])
		size, _ := strconv.Atoi(row[2])
		instances, bytes = instances+n, bytes+size
	}
	wantText(t, all, fmt.Sprintf(`^Total +%d +%d$`, instances, bytes))
	if live := w.tool(t, "jmap", "-histo:live", s.pid); strings.Contains(live, "Stuck$Garbage") {
		t.Errorf("garbage among the live objects:\n%s", live)
	}
	s.readUntil(t, "Pause Full (Heap Inspection Initiated GC)")
	wantText(t, s.jcmd(t, "GC.run", "GC.finalizer_info"), `^ +3  Stuck\$Slow$`)
	s.readUntil(t, "Pause Full (Diagnostic Command)")
	s.finish(t, 0)
}

// wantDeadlock checks a dump of Stuck's threads.
func wantDeadlock(t *testing.T, dump string) (lock string) {
	t.Helper()
	left := wantText(t, dump, `^\tat Stuck.lambda\$main\$\d\(Stuck.java:\d+\)\n\t- locked <(0x\w{16})> \(a Stuck\$Left\)$`)[1]
	return wantText(t, dump,
		`^"二" #\d+ daemon prio=5 .* waiting for monitor entry\n   java.lang.Thread.State: BLOCKED \(on object monitor\)\n.*\n\t- waiting to lock <`+left+`>`,
		`^"waiter" .*\n.*State: WAITING \(on object monitor\)\n\tat java.lang.Object.wait0?\(java.base@.*/Native Method\)\n\t- waiting on <.*> \(a Stuck\$Bell\)\n(\tat .*\n)+\t- locked <.*> \(a Stuck\$Right\)`,
		`^"Finalizer" .*\n.*State: TIMED_WAITING \(sleeping\)$`,
		`^"main" #\d+ prio=5 .* runnable$`,
		`^"二":\n  waiting to lock monitor .* \(object `+left+`, a Stuck\$Left\),\n  which is held by "one"$`,
		`^Found 1 deadlock\.$`,
		`^"one":\n  waiting for ownable synchronizer (0x\w+), \(a java.util.concurrent.locks.ReentrantLock\$NonfairSync\),\n  which is held by "二"$`,
	)[1]
}

func (w workshop) testThreads(t *testing.T) {
	for _, mode := range []string{"-Xint", "-Xcomp"} {
		s := w.start(t, mode)
		if err := s.Process.Signal(syscall.SIGQUIT); err != nil {
			t.Fatal(err)
		}
		printed := s.readUntil(t, "class space")
		wantDeadlock(t, printed)
		wantText(t, printed, `^Heap\n def new generation`)
		dump := w.tool(t, "jstack", "-l", s.pid)
		wantText(t, dump, `Locked ownable synchronizers:\n\t- <`+wantDeadlock(t, dump)+`>`)
		if err := s.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		s.finish(t, 128+int(syscall.SIGTERM))
	}
}

func (w workshop) testManagedFlags(t *testing.T) {
	dump := filepath.Join(t.TempDir(), "full.hprof")
	s := w.start(t, "-Xmx20m")
	w.tool(t, "jinfo", "-flag", "+HeapDumpAfterFullGC", s.pid)
	wantText(t, s.jcmd(t, "VM.set_flag HeapDumpPath "+dump, "VM.set_flag HeapDumpBeforeFullGC 1", "VM.set_flag PrintClassHistogram true",
		"VM.set_flag MinHeapFreeRatio -1", "VM.set_flag NewRatio 3", "VM.set_flag Foo 3", "VM.set_flag HeapDumpPath", "VM.flags -all", "GC.run"),
		`^MinHeapFreeRatio error: must have value in range \[0\.\.\.100\]\nonly 'writeable' flags can be set\nflag Foo does not exist\nflag value is missing$`,
		`HeapDumpAfterFullGC += true +\{manageable\} \{attach\}$`, `HeapDumpBeforeFullGC += true +\{manageable\} \{management\}$`)
	s.readUntil(t, "Dumping heap to "+dump+".1 ...")
	wantPrivate(t, dump)
	wantPrivate(t, dump+".1")
	text, err := w.try(t, "jinfo", "-flag", "MaxHeapFreeRatio=5", s.pid)
	if wantText(t, text, "MaxHeapFreeRatio error: value violates its flag's constraint"); err == nil {
		t.Error("jinfo succeeded")
	}
	if err := s.Process.Signal(syscall.SIGQUIT); err != nil {
		t.Fatal(err)
	}
	wantText(t, s.readUntil(t, "Total "), thousandNodes)

	// The JDK's jstat, run on Tenure, reads this VM's file.
	jstat, err := w.command(t, binary(), "run", "-m", "jdk.jcmd/sun.tools.jstat.Jstat", "-gccapacity", s.pid).CombinedOutput()
	if wantText(t, string(jstat), `^ +6784\.0 +6784\.0 `); err != nil {
		t.Error(err)
	}
	s.finish(t, 0)
}

func (w workshop) testFlags(t *testing.T) {
	s := w.start(t, "-Xmx20m", "-XX:-UseTLAB", "-Dshade=green")
	wantText(t, w.tool(t, "jinfo", "-flag", "MaxHeapSize", s.pid), `\A-XX:MaxHeapSize=20971520\n\z`)
	wantText(t, w.tool(t, "jinfo", s.pid), `^shade=green$`, `-XX:MaxHeapSize=20971520 -XX:MaxNewSize=6946816 .*-XX:-UseTLAB $`, `^java_command: Stuck 参数$`)
	wantText(t, s.jcmd(t, "VM.version", "help", "help GC.heap_dump", "VM.flags -all", "VM.system_properties", "Thread.print"),
		`^JDK `+regexp.QuoteMeta(w.jdk.Version)+`$`, `^GC.finalizer_info$`, `^Syntax : GC.heap_dump \[options\] <filename>$`, `SurvivorRatio += 8 `, `^Found 1 deadlock`)
	text, err := w.try(t, "jcmd", s.pid, "GC.nonsense")
	if wantText(t, text, "Unknown diagnostic command"); err == nil {
		t.Error("jcmd succeeded")
	}
	s.finish(t, 0)
}

func (w workshop) testFiles(t *testing.T) {
	s := w.start(t)
	in := func(name string) string { return filepath.Join(s.Dir, name) }
	for _, err := range []error{os.WriteFile(in("kept"), []byte("kept"), 0o600), os.WriteFile(in("old"), nil, 0o644), os.Symlink("target", in("link"))} {
		if err != nil {
			t.Fatal(err)
		}
	}
	size := wantText(t, w.tool(t, "jmap", "-dump:live,gz=1,file="+in("a.gz"), s.pid), `^Heap dump file created \[(\d+) bytes`)[1]
	wantText(t, s.jcmd(t, "GC.heap_dump kept", "GC.heap_dump link", "GC.heap_dump -overwrite link", "GC.heap_dump no/folder", "GC.heap_dump -overwrite old", `GC.heap_dump -all "two words"`),
		`^Unable to create kept: File exists$`, `(Unable to create link: File exists\n.*\n){2}`, `^Unable to create no/folder: No such file or directory$`)
	for name, want := range map[string]string{"kept": "kept", "old": "JAVA PROFILE 1.0.2", "two words": "JAVA PROFILE 1.0.2"} {
		if data, err := os.ReadFile(in(name)); err != nil || !strings.HasPrefix(string(data), want) {
			t.Errorf("%s holds %.20q, %v; want %q", name, data, err, want)
		}
		wantPrivate(t, in(name))
	}
	packed, err := os.ReadFile(in("a.gz"))
	if err != nil || strconv.Itoa(len(packed)) != size {
		t.Fatalf("got %d bytes, %v; want %s", len(packed), err, size)
	}
	unpacker, err := gzip.NewReader(strings.NewReader(string(packed)))
	if err != nil {
		t.Fatal(err)
	}
	if data, err := io.ReadAll(unpacker); err != nil || !strings.HasSuffix(string(data), "\x2c\x00\x00\x00\x00\x00\x00\x00\x00") {
		t.Errorf("the packed dump has no end: %v", err)
	}
	if entries, _ := os.ReadDir(s.Dir); len(entries) != 5 {
		t.Errorf("stray files among %v", entries)
	}
	s.finish(t, 0)
}

func (w workshop) testSwitches(t *testing.T) {
	for _, tt := range []struct {
		flag             string
		counters, socket bool
	}{
		{"-XX:-UsePerfData", false, false},
		{"-XX:+PerfDisableSharedMem", false, false},
		{"-XX:+StartAttachListener", true, true},
		{"-Xrs", true, true},
	} {
		s := w.start(t, tt.flag)
		for path, want := range map[string]bool{s.counterFile(t): tt.counters, s.socket(): tt.socket} {
			if _, err := os.Lstat(path); (err == nil) != want {
				t.Errorf("%s: %s: %v", tt.flag, path, err)
			}
		}
		s.finish(t, 0)
	}

	s := w.start(t, "-XX:+DisableAttachMechanism")
	text, _ := w.try(t, "jcmd", s.pid, "VM.version")
	wantText(t, text, "does not support the attach mechanism")
	if err := os.WriteFile(filepath.Join(s.Dir, ".attach_pid"+s.pid), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := s.Process.Signal(syscall.SIGQUIT); err != nil {
		t.Fatal(err)
	}
	s.readUntil(t, "class space") // a thread dump, in place of a socket
	s.finish(t, 0)
}

func (w workshop) testCollectors(t *testing.T) {
	for _, collector := range core.Collectors()[1:] {
		t.Run(collector, func(t *testing.T) {
			s := w.start(t, "-XX:Collector="+collector, "-Xms12m", "-Xmx12m", "-XX:+VerifyAfterGC")
			s.churn(t)
			text := s.jcmd(t, "GC.class_histogram -all", "Thread.print -l", "GC.finalizer_info", "GC.run", "GC.heap_info")
			wantDeadlock(t, text)
			layout := cmp.Or(map[string]string{"parallel": "ParOldGen", "g1": "garbage-first heap"}[collector], "whole heap")
			used, _ := strconv.Atoi(wantText(t, text, thousandNodes, `^ +3  Stuck\$Slow$`, layout+` +total \d+K, used (\d+)K`)[1])
			gc := s.jstat(t, "-gc")
			wantColumns(t, gc, cmp.Or(map[string]string{"parallel": "CGC=-", "g1": "S0C=0.0 S1U=0.0"}[collector], "EC=0.0 S0C=0.0"))
			if got, _ := strconv.ParseFloat(gc["OU"], 64); got < float64(used)*0.9 || got > float64(used)*1.5 { // the cleaner may allocate
				t.Errorf("jstat has %vK in use, and jcmd %dK", got, used)
			}
			column := map[string]string{"parallel": "YGC", "g1": "YGC", "refcount": "YGC", "incremental": "CGC", "concurrent": "CGC"}[collector]
			if full, _ := strconv.Atoi(gc["FGC"]); full < 2 || gc[column] == "0" {
				t.Errorf("collections are missing from %v", gc)
			}
			s.finish(t, 0)
		})
	}
}
