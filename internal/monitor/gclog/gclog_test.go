package gclog

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/world"
)

// logOf configures a log, shows it the events, and returns what it printed.
func logOf(options string, events ...world.Event) (stdout, stderr string, ok bool) {
	var out, errs strings.Builder
	l := New(time.Now(), &out, &errs)
	defer l.Close()
	for option := range strings.FieldsSeq(options) {
		if !l.Configure(option) {
			return out.String(), errs.String(), false
		}
	}
	for _, e := range events {
		l.Observe(e)
	}
	return out.String(), errs.String(), true
}

func dialect(collector string) world.Dialect {
	d, _ := core.Describe(collector)
	return d.Dialect
}

func usage(edenK, fromK, oldK uint64) world.Usage {
	pool := func(role world.PoolRole, used, committed uint64) world.PoolUsage {
		return world.PoolUsage{Role: role, MemoryUsage: world.MemoryUsage{Used: used << 10, Committed: committed << 10}}
	}
	return world.Usage{Used: (edenK + fromK + oldK) << 10, Committed: 19 << 20,
		Pools: []world.PoolUsage{pool(world.EdenPool, edenK, 8192), pool(world.SurvivorPool, fromK, 1024), pool(world.OldPool, oldK, 10240)}}
}

// The expected lines have the form that HotSpot 17 prints.
func TestLines(t *testing.T) {
	before, after := usage(8191, 0, 448), usage(0, 9, 448)
	meta := world.MetaspaceUsage{Used: 131 << 10, Committed: 320 << 10, Reserved: 1088 << 20, ClassUsed: 4 << 10, ClassCommitted: 128 << 10, ClassReserved: 1 << 30}
	got, _, _ := logOf("-Xlog:gc*,gc+age=trace::level,tags",
		world.Initialized{Collector: "Serial", CPUs: 4, AvailableCPUs: 2, Memory: 2 << 30, MinCapacity: 1536 << 10, InitialCapacity: 20 << 20, MaxCapacity: 1 << 30},
		world.CollectionStarted{ID: 1},
		world.Line{Topic: world.TopicThreshold, ID: 1, Format: "Desired survivor size %d bytes", Args: []any{524288}},
		world.Line{Topic: world.TopicAges, ID: 1, Format: "Age table"}, world.PromotionFailed{ID: 1},
		world.HeapChanged{ID: 1, Dialect: dialect("generational"), Before: before, After: after, MetaspaceBefore: meta, MetaspaceAfter: meta},
		world.CollectionEnded{ID: 1, Before: before, After: after, Pause: 15678 * time.Microsecond, User: 10 * time.Millisecond},
		world.CollectionStarted{ID: 2, Full: true, Cause: world.CauseExplicit},
		world.PhaseStarted{ID: 2, Number: 1, Name: "Mark live objects"},
		world.PhaseEnded{ID: 2, Number: 1, Name: "Mark live objects", Duration: 770 * time.Microsecond},
		world.Finished{Dialect: dialect("generational"), Metaspace: meta, Generations: []world.Generation{
			{Bottom: 0xfec00000, End: 0xff600000, Limit: 0xff600000, Spaces: []world.Extent{
				{Bottom: 0xfec00000, Top: 0xfef9ba38, End: 0xff400000},
				{Bottom: 0xff500000, Top: 0xff502758, End: 0xff600000},
				{Bottom: 0xff400000, Top: 0xff400000, End: 0xff500000}}},
			{Bottom: 0xff600000, End: 1 << 32, Limit: 1 << 32, Spaces: []world.Extent{{Bottom: 0xff600000, Top: 0xff6703e8, End: 1 << 32}}}}})
	const want = `[info][gc] Using Serial
[info][gc,init] CPUs: 4 total, 2 available
[info][gc,init] Memory: 2048M
[info][gc,init] Heap Min Capacity: 1536K
[info][gc,init] Heap Initial Capacity: 20M
[info][gc,init] Heap Max Capacity: 1G
[info][gc,start] GC(1) Pause Young (Allocation Failure)
[debug][gc,age  ] GC(1) Desired survivor size 524288 bytes
[trace][gc,age  ] GC(1) Age table
[info ][gc,promotion] GC(1) Promotion failed
[info ][gc,heap     ] GC(1) DefNew: 8191K(9216K)->9K(9216K) Eden: 8191K(8192K)->0K(8192K) From: 0K(1024K)->9K(1024K)
[info ][gc,heap     ] GC(1) Tenured: 448K(10240K)->448K(10240K)
[info ][gc,metaspace] GC(1) Metaspace: 131K(320K)->131K(320K) NonClass: 127K(192K)->127K(192K) Class: 4K(128K)->4K(128K)
[info ][gc          ] GC(1) Pause Young (Allocation Failure) 8M->0M(19M) 15.678ms
[info ][gc,cpu      ] GC(1) User=0.01s Sys=0.00s Real=0.02s
[info ][gc,start    ] GC(2) Pause Full (System.gc())
[info ][gc,phases,start] GC(2) Phase 1: Mark live objects
[info ][gc,phases      ] GC(2) Phase 1: Mark live objects 0.770ms
[info ][gc,heap,exit   ] Heap
[info ][gc,heap,exit   ]  def new generation   total 9216K, used 3704K [0x00000000fec00000, 0x00000000ff600000, 0x00000000ff600000)
[info ][gc,heap,exit   ]   eden space 8192K,  45% used [0x00000000fec00000, 0x00000000fef9ba38, 0x00000000ff400000)
[info ][gc,heap,exit   ]   from space 1024K,   0% used [0x00000000ff500000, 0x00000000ff502758, 0x00000000ff600000)
[info ][gc,heap,exit   ]   to   space 1024K,   0% used [0x00000000ff400000, 0x00000000ff400000, 0x00000000ff500000)
[info ][gc,heap,exit   ]  tenured generation   total 10240K, used 448K [0x00000000ff600000, 0x0000000100000000, 0x0000000100000000)
[info ][gc,heap,exit   ]    the space 10240K,   4% used [0x00000000ff600000, 0x00000000ff6703e8, 0x00000000ff670400, 0x0000000100000000)
[info ][gc,heap,exit   ]  Metaspace       used 131K, committed 320K, reserved 1114112K
[info ][gc,heap,exit   ]   class space    used 4K, committed 128K, reserved 1048576K
`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestLinesWithoutGenerations(t *testing.T) {
	heap := func(used uint64) world.Usage {
		m := world.MemoryUsage{Used: used << 20, Committed: 64 << 20}
		return world.Usage{Used: m.Used, Committed: m.Committed, Pools: []world.PoolUsage{{Role: world.WholePool, MemoryUsage: m}}}
	}
	for _, tt := range []struct {
		event world.Event
		want  string
	}{
		{world.CollectionStarted{Kind: world.KindCycle, Cause: world.CauseOccupancy, Reason: world.ReasonOccupancy}, `GC\(0\) GC_CONCURRENT`},
		{world.Paused{Step: world.StepRemark, Cause: world.CauseConcurrent, Before: 9 << 20, After: 2 << 20, Committed: 64 << 20, Pause: time.Millisecond},
			`GC\(0\) Pause Remark \(GC_CONCURRENT\) 9M->2M\(64M\) 1.000ms`},
		{world.CollectionEnded{Kind: world.KindCycle, Cause: world.CauseOccupancy, Before: heap(9), After: heap(2), Start: time.Now()},
			`GC\(0\) Mark Cycle \(Occupancy\) 9M->2M\(64M\) [\d.]+ms`},
		{world.CollectionEnded{Kind: world.KindCount, Before: heap(9), After: heap(2)}, `GC\(0\) Pause Count \(Allocation Failure\) 9M->2M\(64M\) 0.000ms`},
		{world.HeapChanged{Dialect: dialect("marksweep"), Before: heap(9), After: heap(2)}, `GC\(0\) Heap: 9216K\(65536K\)->2048K\(65536K\)`},
		{world.Fragmented{Request: world.Request{Size: 48}, Free: 96, LargestGap: 32}, `Fragmentation: 48 bytes .* 96 are free, .* 32`},
		{world.Finished{Dialect: dialect("marksweep"), Usage: heap(2), Generations: make([]world.Generation, 1)}, ` whole heap +total 65536K, used 2048K .*`},
	} {
		if got, _, _ := logOf("-Xlog:gc*=debug::none", tt.event); !regexp.MustCompile("(?m)^" + tt.want + "$").MatchString(got) {
			t.Errorf("got %q, want a line /%s/", got, tt.want)
		}
	}
}

func TestDalvikCauses(t *testing.T) {
	got, _, _ := logOf("-Xlog:gc+cause=debug::none", world.CollectionStarted{},
		world.CollectionStarted{ID: 1, Full: true, Cause: world.CauseExplicit}, world.CollectionStarted{ID: 2, Full: true, LastResort: true})
	if want := "GC(0) GC_FOR_MALLOC\nGC(1) GC_EXPLICIT\nGC(2) GC_BEFORE_OOM\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestConfigure(t *testing.T) {
	const (
		ergo, start, cause = `\[gc,ergo\] w\n`, `\[gc,start\] GC.*\n`, `\[gc,cause\] GC.*\n`
		failed             = `\[0\.\d{3}s\]\[error\]\[logging\] `
	)
	for _, tt := range []struct{ options, stdout, stderr string }{
		{"", `\[0\.\d{3}s\]\[warning\]` + ergo, ""},
		{"-Xlog:disable", "", ""},
		{"-Xlog:::tags", ergo + start, ""},
		{"-Xlog:gc::tags", ergo, ""},
		{"-Xlog:START+gc::TG", ergo + start, ""},
		{"-Xlog:all=debug,start*=off::tags", ergo + cause, ""},
		{"-Xlog:gc*=debug -Xlog:gc+ergo=error,class*=off:#0:tags", start + cause, ""},
		{"-Xlog:gc* -Xlog:disable -Xlog:async -Xlog:gc+start:stderr:tags", "", start},
		{"-Xlog:gc::l,ti,p,hn,un,tn,um,tm,u,utc,t",
			`(\[\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}[+-]\d{4}\]){2}\[0\.\d{3}s\]\[\d{13}ms\]\[\d+ms\](\[\d+ns\]){2}\[.+\](\[\d+\]){2}\[warning\] w\n`, ""},
		{"-Xlog:class+init::none", `No tag set matches selection: class\+init\. .*\nw\n`, ""},
		{"-Xlog:gc:stdout:none:filecount=1:x", `.*excess -Xlog options: "x"\n.*existing outputs are ignored.\nw\n`, ""},
		{"-Xlog:foo", failed + `Invalid tag 'foo' in log selection.\n`, ""},
		{"-Xlog:gc=loud", failed + `Invalid level 'loud'.*\n`, ""},
		{"-Xlog:gc+gc", failed + `.*duplicates of tag gc.\n`, ""},
		{"-Xlog:gc::foo", failed + `Invalid decorator 'foo'.\n`, ""},
		{"-Xlog:gc:#2", failed + `Invalid output index '#2'\n`, ""},
		{"-Xlog:gc:pipe=x", failed + `Unsupported log output type: pipe=x\n`, ""},
		{`-Xlog:gc:"x`, failed + `Missing terminating quote.*\n`, ""},
		{"-Xlog:gc:gone/f", failed + `Error opening log file 'gone/f': no such file or directory\n`, ""},
		{"-Xlog:gc:f::filecount=1001", failed + `.*filecount must be in range.*\n`, ""},
		{"-Xlog:gc:f::filesize=big", failed + `.*filesize must be a size.*\n`, ""},
		{"-Xlog:gc:f::size=1", failed + `Invalid option 'size'.*\n`, ""},
		{"-Xlogs", failed + `A colon must follow.*\n`, ""},
	} {
		stdout, stderr, ok := logOf(tt.options, world.Warning{Text: "w"}, world.CollectionStarted{})
		matches := func(pattern, text string) bool { return regexp.MustCompile("^" + pattern + "$").MatchString(text) }
		if !matches(tt.stdout, stdout) || !matches(tt.stderr, stderr) || ok == strings.HasPrefix(tt.stdout, failed) {
			t.Errorf("%s: got %q, %q, %t; want /%s/, /%s/", tt.options, stdout, stderr, ok, tt.stdout, tt.stderr)
		}
	}
}

func TestFiles(t *testing.T) {
	for _, tt := range []struct{ name, output, want string }{
		{"an earlier log is kept", "log:none", "link=old log=1,2,3,4,5 log.0=old target=old"},
		{"unless none are to be", "file=log:none:filecount=0", "link=old log=1,2,3,4,5 target=old"},
		{"a full one rotates", "log:none:filecount=2,filesize=4", "link=old log=5 log.0=3,4 log.1=1,2 target=old"},
		{"numbers have one width", "log:none:filecount=11,filesize=0", "link=old log=1,2,3,4,5 log.00=old target=old"},
		{"a link is never renamed", "link:none:filesize=1", "link=old,1,2,3,4,5 log=old target=old,1,2,3,4,5"},
		{"quotes and the pid", `file="a:%p":none`, fmt.Sprintf("a:%d=1,2,3,4,5 link=old log=old target=old", os.Getpid())},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			for _, err := range []error{os.WriteFile("log", []byte("old\n"), 0o600), os.WriteFile("target", []byte("old\n"), 0o600), os.Symlink("target", "link")} {
				if err != nil {
					t.Fatal(err)
				}
			}
			var events []world.Event
			for i := range 5 {
				events = append(events, world.Warning{Text: fmt.Sprint(i + 1)})
			}
			logOf("-Xlog:gc*:"+tt.output, events...)
			names, _ := filepath.Glob("*")
			slices.Sort(names)
			for i, name := range names {
				text, _ := os.ReadFile(name)
				names[i] += "=" + strings.Join(strings.Fields(string(text)), ",")
			}
			if got := strings.Join(names, " "); got != tt.want {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}

func TestAFailingOutputIsReportedOnce(t *testing.T) {
	closed, err := os.Create(filepath.Join(t.TempDir(), "closed"))
	if err != nil {
		t.Fatal(err)
	}
	closed.Close()
	var stderr strings.Builder
	l := New(time.Now(), closed, &stderr)
	l.Observe(world.Warning{})
	l.Observe(world.Warning{})
	if n := strings.Count(stderr.String(), "Could not write log stdout"); n != 1 {
		t.Errorf("reported %d times: %q", n, &stderr)
	}
}

func TestHelpListsEveryTagSet(t *testing.T) {
	listed := strings.Fields(strings.ReplaceAll(Help, ",", " "))
	for _, name := range tagSetNames {
		if set := strings.ReplaceAll(name, ",", "+"); !slices.Contains(listed, set) {
			t.Errorf("the help lacks %s", set)
		}
	}
}
