package gclog_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/input/gclog"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

const serialLog = `[0.003s][info][gc] Using Serial
[0.004s][info][gc,init] Version: 17.0.15+6 (release)
[0.004s][info][gc,init] Heap Max Capacity: 20M
[0.990s][info][gc,start    ] GC(0) Pause Young (Allocation Failure)
[1.000s][info][gc,heap     ] GC(0) DefNew: 8192K(9216K)->1024K(9216K) Eden: 8192K(8192K)->0K(8192K) From: 0K(1024K)->1024K(1024K)
[1.000s][info][gc,heap     ] GC(0) Tenured: 0K(10240K)->6144K(10240K)
[1.010s][info][gc          ] GC(0) Pause Young (Allocation Failure) 8M->7M(19M) 10.000ms
[2.000s][info][gc,start    ] GC(1) Pause Young (Allocation Failure)
[2.000s][info][gc          ] GC(1) Pause Young (Allocation Failure) 15M->15M(19M) 0.020ms
[2.000s][info][gc,start    ] GC(2) Pause Full (Allocation Failure)
[2.030s][info][gc,heap     ] GC(2) DefNew: 9216K(9216K)->0K(9216K) Eden: 8192K(8192K)->0K(8192K) From: 1024K(1024K)->0K(1024K)
[2.030s][info][gc,heap     ] GC(2) Tenured: 6144K(10240K)->9216K(10240K)
[2.030s][info][gc          ] GC(2) Pause Full (Allocation Failure) 15M->9M(19M) 30.000ms
`

// The same run, as JDK 8 and JDK 11 would write it.
const (
	classicLog = `OpenJDK 64-Bit Server VM (25.342-b07) for linux-amd64 JRE (1.8.0_342-b07), built on Jul 16 2022
1.000: [GC (Allocation Failure) 1.000: [DefNew: 8192K->1024K(9216K), 0.0099000 secs] 8192K->7168K(19456K), 0.0100000 secs] [Times: user=0.01 sys=0.00, real=0.01 secs]
2.000: [GC (Allocation Failure) 2.000: [DefNew: 9216K->9216K(9216K), 0.0000200 secs]2.000: [Tenured: 6144K->9216K(10240K), 0.0290000 secs] 15360K->9216K(19456K), [Metaspace: 2600K->2600K(1056768K)], 0.0300200 secs]
`
	nestedLog = `[0.003s][info][gc] Using Serial
[1.010s][info][gc,heap] GC(0) DefNew: 8192K->1024K(9216K)
[1.010s][info][gc,heap] GC(0) Tenured: 0K->6144K(10240K)
[1.010s][info][gc] GC(0) Pause Young (Allocation Failure) 8M->7M(19M) 10.000ms
[2.030s][info][gc] GC(2) Pause Full (Allocation Failure) 15M->9M(19M) 30.000ms
[2.030s][info][gc,heap] GC(1) DefNew: 9216K->0K(9216K)
[2.030s][info][gc,heap] GC(1) Tenured: 6144K->9216K(10240K)
[2.030s][info][gc] GC(1) Pause Young (Allocation Failure) 15M->9M(19M) 30.020ms
`
)

func read(t testing.TB, texts ...string) *recording.Recording {
	t.Helper()
	var files []gclog.File
	for i, text := range texts {
		files = append(files, gclog.File{Name: fmt.Sprintf("gc.log.%d", i), Content: strings.NewReader(text)})
	}
	r, err := gclog.Read(files)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func explain(t testing.TB, texts ...string) *report.Report {
	t.Helper()
	return analysis.Analyze(read(t, texts...), analysis.Options{})
}

func reasons(r *report.Report) string {
	var words []string
	for _, gc := range r.Collections {
		words = append(words, gc.Word)
	}
	return strings.Join(words, " ")
}

func TestEveryFormGivesTheSameFigures(t *testing.T) {
	for name, log := range map[string]string{"17": serialLog, "11": nestedLog, "8": classicLog} {
		r := explain(t, log)
		if got, want := reasons(r), "eden-full eden-full guarantee-refused"; got != want {
			t.Errorf("JDK %s: reasons %q, want %q", name, got, want)
		}
		pauses := report.Percentiles{Count: 3, P50: 10 * time.Millisecond, P90: 30 * time.Millisecond, P99: 30 * time.Millisecond, Max: 30 * time.Millisecond}
		if l := r.Log; *l.Pauses != pauses || l.Allocated.Bytes != 16<<20 || l.Allocated.PerSecond>>10/10 != 8<<10/10 || l.Promoted.Bytes != 6<<20 || l.Live.Last != 9<<20 || l.UnreadLines != 0 {
			got, _ := json.Marshal(l)
			t.Errorf("JDK %s: totals %s", name, got)
		}
	}
}

func TestARefusalNeedsNoClock(t *testing.T) {
	if got := reasons(explain(t, strings.Replace(serialLog, "0.020ms", "20.000ms", 1))); got != "eden-full eden-full guarantee-refused" {
		t.Errorf("a slow refusal gives %q", got)
	}
}

func TestLogsAsPeopleHaveThem(t *testing.T) {
	each := func(change func(string) string) func(string) string {
		return func(log string) (changed string) {
			for line := range strings.Lines(log) {
				changed += change(line)
			}
			return changed
		}
	}
	prefix := func(p string) func(string) string { return each(func(line string) string { return p + line }) }
	for name, change := range map[string]func(string) string{
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":               func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"trailing blanks":  func(s string) string { return strings.ReplaceAll(s, "\n", " \t\n") },
		"no final newline": strings.TrimSpace,
		"BOM":              func(s string) string { return "\ufeff" + s },
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
		"decimal commas": func(s string) string { return regexp.MustCompile(`(\d)\.(\d{3})`).ReplaceAllString(s, "$1,$2") },
		"Kubernetes":     prefix("2024-05-01T10:00:00.123456789Z stdout F "),
		"kubectl":        prefix("[pod/shop-7d9/app] 2024-05-01T10:00:00.123456789Z "),
		"Compose":        prefix("\x1b[36mshop-1  |\x1b[0m "),
		"syslog":         prefix("May  1 10:00:00 host java[4711]: "),
		"Docker's JSON": each(func(line string) string {
			entry, _ := json.Marshal(map[string]string{"log": line, "stream": "stdout"})
			return string(entry) + "\n"
		}),
		"the program's output": each(func(line string) string { return "12:00 [main] INFO Using cache [size=3\n" + line }),
		"a very long line":     func(s string) string { return strings.Repeat("x", 1<<20) + "\n" + s },
	} {
		for _, log := range []string{serialLog, classicLog} {
			want, got := explain(t, log), explain(t, change(log))
			if !reflect.DeepEqual(got.Collections, want.Collections) || got.Run.Evidence.Damage != "" {
				t.Errorf("%s: got %+v (%s), want %+v", name, got.Collections, got.Run.Evidence.Damage, want.Collections)
			}
		}
	}
}

func TestDecorators(t *testing.T) {
	for _, tt := range []struct {
		first, second string
		apart         time.Duration
	}{
		{"", "", 0},
		{"[gc] ", "[gc] ", 0},
		{"[1500ms] ", "[3500ms] ", 2 * time.Second},
		{"[1714557600000ms][info] ", "[1714557602000ms][info] ", 2 * time.Second},
		{"[5000000000ns][db-1][4711][4712] ", "[7000000000ns][db-1][4711][4712] ", 2 * time.Second},
		{"[2024-05-01T10:59:59.000+0200][gc] ", "[2024-05-01T10:00:01.000+0100][gc] ", 2 * time.Second},
	} {
		r := explain(t, tt.first+"Using G1\n"+tt.first+"GC(0) Pause Full (System.gc()) 9M->2M(20M) 0.000ms\n"+tt.second+"GC(1) Pause Full (System.gc()) 9M->2M(20M) 0.000ms\n")
		if reasons(r) != "explicit explicit" || r.Collections[1].At-r.Collections[0].At != tt.apart || r.Log.UnreadLines != 0 || r.Run.Evidence.Knows(recording.Clock) != (tt.apart != 0) {
			t.Errorf("%q: %+v, %+v", tt.first, r.Collections, r.Log)
		}
	}
}

func TestRotatedSetInAnyOrder(t *testing.T) {
	lines := slices.Collect(strings.Lines(serialLog))
	a, b, c := strings.Join(lines[:5], ""), strings.Join(lines[5:11], ""), strings.Join(lines[11:], "")
	if got, want := explain(t, c, a, b), explain(t, serialLog); !reflect.DeepEqual(got.Collections, want.Collections) {
		t.Errorf("got %+v, want %+v", got.Collections, want.Collections)
	}
}

func TestAFileWithOnlyTheExitComesLast(t *testing.T) {
	const exit = "[9.000s][info][gc,heap,exit] Heap\n[9.000s][info][gc,heap,exit]  tenured generation   total 21888K, used 21881K [0x1, 0x2, 0x3)\n"
	if r := read(t, exit, serialLog); len(r.Log.Earlier) != 0 || len(r.Events) != 3 {
		t.Errorf("%d earlier runs, and %d collections in the last", len(r.Log.Earlier), len(r.Events))
	}
}

func TestSeveralRuns(t *testing.T) {
	headless := serialLog[strings.Index(serialLog, "[0.990s]"):]
	var interleaved string
	for line := range strings.Lines(serialLog) {
		interleaved += "a-1 | " + line + "b-1 | " + line
	}
	for name, log := range map[string]string{"heads": serialLog + serialLog, "no heads": headless + headless, "JDK 8": classicLog + classicLog[strings.Index(classicLog, "\n"):], "two containers": interleaved} {
		r := read(t, log)
		if len(r.Log.Earlier) != 1 || len(r.Events) != 3 || len(r.Log.Earlier[0].Events) != 3 {
			t.Errorf("%s: %d earlier runs, and %d collections in the last", name, len(r.Log.Earlier), len(r.Events))
		}
	}
}

func TestDamageIsTold(t *testing.T) {
	for log, want := range map[string]string{
		strings.TrimSuffix(serialLog, "000ms\n"):                            "cut short in line 13",
		strings.TrimSuffix(classicLog, "00200 secs]\n"):                     "cut short or garbled at line 3",
		strings.Replace(serialLog, "8M->7M", "8M->?M", 1):                   "garbled at line 7",
		regexp.MustCompile(`.*GC\(1\).*\n`).ReplaceAllString(serialLog, ""): "skip 1 collection",
		serialLog[:strings.LastIndex(serialLog, "[2.030s]")]:                "cut short or garbled at line 10",
		serialLog + "[2.030s][info][gc,cpu] GC(2) User=0.0":                 "cut short in line 14",
		serialLog + "[2.0": "cut short in line 14",
	} {
		if got := read(t, log).Start.Evidence.Damage; !strings.Contains(got, want) {
			t.Errorf("damage %q, want %q", got, want)
		}
	}
	r, err := gclog.Read([]gclog.File{{Name: "gc.log.gz", Content: io.MultiReader(strings.NewReader(serialLog), iotest.ErrReader(io.ErrUnexpectedEOF))}})
	if err != nil || !strings.Contains(r.Start.Evidence.Damage, "nothing after line 13") {
		t.Errorf("a cut archive gives %v", err)
	}
	if _, err := gclog.Read([]gclog.File{{Name: "notes.txt", Content: strings.NewReader("[info] Memory: low\n")}}); !errors.Is(err, gclog.ErrNoLog) {
		t.Errorf("another text gives %v", err)
	}
	if r := read(t, "hello\n"+serialLog+"[3.000s][info][gc] GC(3) Something new\n"); r.Log.Unread != 2 || r.Start.Evidence.Damage != "" {
		t.Errorf("%d lines are unread, want 2", r.Log.Unread)
	}
}

func TestReasons(t *testing.T) {
	const young, full = "Pause Young (Allocation Failure) ", "Pause Full (Allocation Failure) "
	for _, tt := range []struct{ collector, pauses, want string }{
		{"Serial", young + "15M->17M(19M) 9ms;" + full + "17M->9M(19M) 9ms", "eden-full promotion-failed"},
		{"Serial", young + "15M->12M(25M) 9ms;" + full + "12M->9M(25M) 9ms", "eden-full old-full"},
		{"Serial", young + "15M->15M(19M) 9ms;" + full + "15M->15M(19M) 9ms;" + full + "15M->15M(19M) 9ms", "eden-full unknown unknown"},
		{"Parallel", young + "9M->8M(19M) 9ms;Pause Full (Ergonomics) 8M->8M(19M) 9ms;" + full + "8M->8M(19M) 9ms", "eden-full ergonomics last-resort"},
		{"Parallel", young + "9M->8M(19M) 9ms;" + full + "14M->8M(19M) 9ms", "eden-full ergonomics"},
		{"G1", "Pause Young (Concurrent Start) (G1 Evacuation Pause) 9M->8M(19M) 9ms;Pause Remark 9M->9M(19M) 1ms", "eden-full occupancy"},
		{"G1", "Pause Young (Concurrent Start) (G1 Humongous Allocation) 9M->8M(19M) 9ms;Concurrent Undo Cycle", "humongous humongous"},
		{
			"G1", "Pause Young (Mixed) (G1 Evacuation Pause) (Evacuation Failure: Allocation) 18M->19M(19M) 9ms;Pause Full (G1 Compaction Pause) 19M->18M(19M) 9ms;" +
				"Pause Full (G1 Compaction Pause) 18M->18M(19M) 9ms", "mixed evacuation-failed last-resort",
		},
		{"G1", "Pause Young (Concurrent Start) (G1 Evacuation Pause) 19M->19M(19M) 9ms;Pause Full (G1 Compaction Pause) 19M->8M(19M) 9ms;Concurrent Mark Cycle", "eden-full heap-full occupancy"},
		{"The Z Garbage Collector", "Garbage Collection (Warmup) 22M(34%)->36M(56%);Major Collection (System.gc()) 38M(59%)->26M(41%) 0.024s", "unknown explicit"},
		{"Shenandoah", "Pause Init Mark 0.1ms;Pause Degenerated GC (Mark) 60M->57M(63M) 9ms", "unknown heap-full"},
	} {
		log := "[gc] Using " + tt.collector + "\n"
		for id, pause := range strings.Split(tt.pauses, ";") {
			log += fmt.Sprintf("[gc] GC(%d) %s\n", id, pause)
		}
		if got := reasons(explain(t, log)); got != tt.want {
			t.Errorf("%sgives %q, want %q", log, got, tt.want)
		}
	}
}

func TestClassicPausesSpanLines(t *testing.T) {
	r := explain(t, `1.000: [GC pause (G1 Evacuation Pause) (young)1.001: [GC concurrent-mark-start]
Desired survivor size 524288 bytes, new threshold 15 (max 15)
 (initial-mark) (to-space exhausted), 0.0050000 secs]
   [Parallel Time: 4.0 ms, GC Workers: 2]
   [Eden: 14.0M(14.0M)->0.0B(8192.0K) Survivors: 0.0B->2048.0K Heap: 40.0M(64.0M)->39.5M(64.0M)]
1.100: [GC remark 1.100: [GC ref-proc, 0.0004000 secs], 0.0020000 secs]
1.200: [GC cleanup 41M->21M(64M), 0.0010000 secs]
`)
	if reasons(r) != "eden-full occupancy" || r.Summary.Paused != 8*time.Millisecond || r.Log.UnreadLines != 0 ||
		!slices.Equal(r.Collections[0].After, []uint64{0, 2 << 20, 75 << 19}) || !hasNote(r, recording.EvacuationFailed) {
		t.Errorf("%+v, %+v", r.Collections, r.Log)
	}
}

func hasNote(r *report.Report, word string) bool {
	return slices.ContainsFunc(r.Notes, func(n report.Note) bool { return n.Word == word })
}

func TestTrendOfLiveData(t *testing.T) {
	for _, tt := range []struct {
		live  []int
		trend string
		blind bool
	}{
		{[]int{10, 20, 30, 40, 50, 60, 70, 80}, report.Growing, false},
		{[]int{10, 40, 50, 50, 50, 50, 50, 50}, report.Flat, false},
		{[]int{10, 20, 30}, report.Rising, true},
		{[]int{40, 100, 150, 190, 215, 230, 238, 242, 244, 244}, report.Growing, false}, // slowed by the heap's limit
		{[]int{40, 100, 150, 200, 240, 240, 240, 240, 240, 240, 240, 240}, report.Flat, true},
		{[]int{10, 40, 60, 72, 80, 85, 88, 90, 91}, report.Rising, true},
	} {
		log, last := "[gc] Using Serial\n", 0
		for id, live := range tt.live {
			log, last = log+fmt.Sprintf("[gc] GC(%d) Pause Full (System.gc()) %dM->%dM(256M) 9ms\n", id, last+100, live), live
		}
		r := explain(t, log)
		if r.Log.Live.Trend != tt.trend || hasNote(r, report.Growing) != (tt.trend == report.Growing) || (r.Run.Evidence.Blind(report.Growing) != "") != tt.blind {
			t.Errorf("%v: trend %s, blind %q", tt.live, r.Log.Live.Trend, r.Run.Evidence.Blind(report.Growing))
		}
	}
}

func TestTrendGoesByLowPoints(t *testing.T) {
	for _, tt := range []struct {
		left  []int // by each cycle, or if negative by a full collection
		blind bool
	}{
		{[]int{23, -15, 34, 29, 32, 34, 33, 35, -32}, true},
		{[]int{14, 10, 18, 20, 11, 15, 13, 11}, false},
		{[]int{-2, 33, 34, 33, 34, 33, 34, 33, -30}, false},
		{[]int{34, -33}, true},
	} {
		log, id := "[gc] Using G1\n", 0
		pause := func(title string, after int) {
			log, id = log+fmt.Sprintf("[gc] GC(%d) Pause %s 90M->%dM(128M) 0.000ms\n", id, title, after), id+1
		}
		for _, left := range tt.left {
			if left < 0 {
				pause("Full (System.gc())", -left)
				continue
			}
			pause("Young (Concurrent Start) (G1 Evacuation Pause)", 40)
			pause("Remark", 90)
			pause("Young (Mixed) (G1 Evacuation Pause)", left)
		}
		pause("Young (Normal) (G1 Evacuation Pause)", 40)
		if r := explain(t, log); (r.Run.Evidence.Blind(report.Growing) != "") != tt.blind || hasNote(r, report.Growing) || r.Log.Live.Measurements != len(tt.left) {
			t.Errorf("%v: %+v, blind %q", tt.left, r.Log.Live, r.Run.Evidence.Blind(report.Growing))
		}
	}
}

func TestALongLogWithCRs(t *testing.T) {
	var log strings.Builder
	for id := range 6000 {
		fmt.Fprintf(&log, "[gc] GC(%d) Pause Full (System.gc()) 9M->2M(20M) 1.000ms\r", id)
	}
	if r := read(t, log.String()); len(r.Events) != 6000 {
		t.Errorf("%d collections were read", len(r.Events))
	}
}

func TestARestartAfterTheOldHeadHasRotatedAway(t *testing.T) {
	const late = "[900.000s][info][gc] GC(70) Pause Full (System.gc()) 9M->2M(20M) 1.000ms\n"
	for apart, earlier := range map[time.Duration]int{time.Minute: 1, time.Millisecond: 0} { // the second are copies
		now := time.Now()
		r, err := gclog.Read([]gclog.File{
			{Name: "gc.log", Modified: now, Content: strings.NewReader(serialLog)},
			{Name: "gc.log.3", Modified: now.Add(-apart), Content: strings.NewReader(late)},
		})
		if err != nil || len(r.Log.Earlier) != earlier || len(r.Events) != 4-earlier {
			t.Errorf("%v apart: %+v, %v", apart, r, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, log := range []string{
		serialLog, classicLog, nestedLog,
		"[gc] GC(0) Eden regions: 6->0(3)\n[gc] GC(0) Pause Young (Concurrent Start) (G1 Evacuation Pause) 9M->8M(19M) 9ms\n[gc] GC(1) Pause Remark 9M->9M(19M) 1ms\n",
		"1.0: [GC (CMS Final Remark) [YG occupancy: 1 K (9 K)]1.0: [GC 1.0: [ParNew: 9K->1K(9K), 0.1 secs] 9K->1K(20K), 0.1 secs][1 CMS-remark: 1K(9K)] 2K(20K), 0.2 secs]\n",
		"1.0: [GC (Allocation Failure)\nDesired survivor size 5 bytes, new threshold 7 (max 15)\n- age 1: 5 bytes\n [PSYoungGen: 9K->1K(9K)] 9K->5K(20K), 0.1 secs]\n",
	} {
		f.Add(log)
	}
	f.Fuzz(func(t *testing.T, log string) {
		last, err := gclog.Read([]gclog.File{{Name: "gc.log", Content: strings.NewReader(log)}})
		if err != nil {
			return
		}
		for _, r := range append(last.Log.Earlier, last) {
			explained := analysis.Analyze(r, analysis.Options{})
			if explained.LogSentences(); !slices.IsSortedFunc(explained.Collections, func(a, b report.Collection) int { return a.ID - b.ID }) {
				t.Error("the collections are out of order")
			}
		}
	})
}

// BenchmarkRead reads and explains logs of G1 with -Xlog:gc* and -Xlog:gc, and of JDK 8.
func BenchmarkRead(b *testing.B) {
	const detailed = `[T][info][gc,start    ] GC(N) Pause Young (Normal) (G1 Evacuation Pause)
[T][info][gc,task     ] GC(N) Using 2 workers of 2 for evacuation
[T][info][gc,phases   ] GC(N)   Pre Evacuate Collection Set: 0.1ms
[T][info][gc,phases   ] GC(N)   Merge Heap Roots: 0.0ms
[T][info][gc,phases   ] GC(N)   Evacuate Collection Set: 6.8ms
[T][info][gc,phases   ] GC(N)   Post Evacuate Collection Set: 0.2ms
[T][info][gc,phases   ] GC(N)   Other: 0.6ms
[T][info][gc,heap     ] GC(N) Eden regions: 30->0(30)
[T][info][gc,heap     ] GC(N) Survivor regions: 1->1(4)
[T][info][gc,heap     ] GC(N) Old regions: 5->5
[T][info][gc,heap     ] GC(N) Archive regions: 2->2
[T][info][gc,heap     ] GC(N) Humongous regions: 4->4
[T][info][gc,metaspace] GC(N) Metaspace: 135K(384K)->135K(384K) NonClass: 130K(256K)->130K(256K) Class: 4K(128K)->4K(128K)
[T][info][gc          ] GC(N) Pause Young (Normal) (G1 Evacuation Pause) 40M->10M(64M) 7.749ms
[T][info][gc,cpu      ] GC(N) User=0.01s Sys=0.00s Real=0.01s
`
	for _, form := range [][2]string{
		{"detailed", detailed},
		{"terse", "[T][info][gc] GC(N) Pause Young (Normal) (G1 Evacuation Pause) 40M->10M(64M) 7.749ms\n"},
		{"classic", "2022-08-17T16:20:47.680+0800: T: [GC (Allocation Failure) [PSYoungGen: 707788K->22570K(825753K)] 707788K->22586K(930611K), 0.0543713 secs] " +
			"[Times: user=0.19 sys=0.02, real=0.05 secs] \n"},
	} {
		for _, megabytes := range []int{10, 100} {
			b.Run(fmt.Sprintf("%s/%dMB", form[0], megabytes), func(b *testing.B) {
				var log strings.Builder
				for id := 0; log.Len() < megabytes*1e6; id++ {
					text := strings.ReplaceAll(form[1], "[T]", fmt.Sprintf("[%d.250s]", id))
					log.WriteString(strings.ReplaceAll(strings.Replace(text, " T:", fmt.Sprintf(" %d.250:", id), 1), "(N)", fmt.Sprintf("(%d)", id)))
				}
				b.SetBytes(int64(log.Len()))
				for b.Loop() {
					explain(b, log.String())
				}
			})
		}
	}
}

func TestALeakIsJudgedUpToTheError(t *testing.T) {
	// Two full collections with no allocation between are a last resort.
	for name, tt := range map[string]struct {
		live    []int
		growing bool
	}{
		"freed by the error":      {[]int{40, 100, 150, 190, 215, 230, 238, 242, -242, 5}, true},
		"the program goes on":     {[]int{40, 100, 150, 190, 215, 230, 238, 242, -242, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5}, true},
		"a late peak, no resort":  {[]int{40, 100, 150, 190, 215, 230, 238, 242, 244, 5}, true},
		"soft references cleared": {[]int{40, 100, 150, 190, 215, 230, 238, 242, -5, 5, 5, 5, 5, 5, 5, 5, 5}, false},
		"one large request":       {[]int{100, 100, 100, 100, 100, 100, -100, 5}, false},
	} {
		log, last := "[gc] Using G1\n", 0
		for id, live := range tt.live {
			before := min(last+100, 256)
			if live < 0 {
				before, live = last, -live
			}
			log, last = log+fmt.Sprintf("[gc] GC(%d) Pause Full (G1 Compaction Pause) %dM->%dM(256M) 9ms\n", id, before, live), live
		}
		if r := explain(t, log); hasNote(r, report.Growing) != tt.growing || (r.Log.Live.Trend == report.Growing) != tt.growing {
			t.Errorf("%s: %+v, %s", name, r.Log.Live, reasons(r))
		}
	}
}

func TestAFullCollectionIsNoEvacuationFailure(t *testing.T) {
	log := "[gc] Using G1\n"
	for id := 0; id < 8; id += 2 {
		log += fmt.Sprintf("[gc] GC(%d) To-space exhausted\n[gc] GC(%[1]d) Pause Young (Normal) (G1 Evacuation Pause) 18M->18M(20M) 1ms\n", id)
		log += fmt.Sprintf("[gc] GC(%d) Pause Full (G1 Compaction Pause) 18M->9M(20M) 9ms\n", id+1)
	}
	const want = "Regions ran out in 4 collections from GC(0) to GC(6), which led to 4 full collections."
	if notes := explain(t, log).Notes; !slices.ContainsFunc(notes, func(n report.Note) bool { return slices.Contains(n.Details, want) }) {
		t.Errorf("no note says %q: %+v", want, notes)
	}
}
