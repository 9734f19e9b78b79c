package tune

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tenure/tenure/internal/bytesize"
	"github.com/tenure/tenure/internal/cli/child"
	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/record/recording"
)

// A model is a program whose total pause falls as its young generation grows, unless change says otherwise.
func model(change func(t *child.Trial, young uint64, onJava bool)) func(context.Context, flags, bool) (child.Trial, error) {
	return func(_ context.Context, f flags, onJava bool) (child.Trial, error) {
		young, _ := bytesize.Parse(f[slices.IndexFunc(f, func(flag string) bool { return family(flag) == "young" })][len("-Xmn"):])
		spaces := []recording.Space{{Capacity: young / 10 * 8}, {Capacity: young / 10}, {Used: 8 * megabyte, Capacity: 64*megabyte - young}}
		gc := &recording.Collection{Kind: recording.Young, Word: recording.EdenFull, Pause: time.Second / time.Duration(young/megabyte), Before: spaces, After: spaces}
		t := child.Trial{Took: 2 * time.Second, Result: child.Result{Recording: &recording.Recording{
			Start: recording.Start{Collector: core.Collectors()[0], Spaces: []string{"eden", "survivor", "old"}, MaxHeap: 64 * megabyte},
			Sites: make([]recording.Site, 1), Events: []recording.Record{{Collection: gc}},
		}}}
		change(&t, young, onJava)
		return t, nil
	}
}

func TestOnlyWhatJavaConfirmsIsAdvised(t *testing.T) {
	const given = "-Xmx64m -Xmn2m"
	level := func(t *child.Trial) { t.Recording.Events[0].Collection.Pause = time.Second }
	for _, tt := range []struct {
		name, flags, verdict string
		change               func(t *child.Trial, young uint64, onJava bool)
	}{
		{"a gain", "-Xmx64m -Xmn48m", "cut the total pause by 96%", func(*child.Trial, uint64, bool) {}},
		{"no gain", given, "Nothing is better", func(t *child.Trial, _ uint64, _ bool) { level(t) }},
		{"no gain on java", given, "Java confirmed nothing", func(t *child.Trial, _ uint64, onJava bool) {
			if onJava {
				level(t)
			}
		}},
		{"other output", given, "Nothing is better", func(t *child.Trial, young uint64, _ bool) { t.Output[0] = byte(young / megabyte) }},
		{"other output on java", given, "Java confirmed nothing", func(t *child.Trial, young uint64, onJava bool) {
			if onJava {
				t.Output[0] = byte(young / megabyte)
			}
		}},
		{"a failure in the largest", "-Xmx64m -Xmn32m", "cut the total pause by 94%", func(t *child.Trial, young uint64, _ bool) {
			if young > 40*megabyte {
				t.Status = 1
			}
		}},
	} {
		s := &search{Options: Options{Goal: Pause, Budget: time.Hour, Notify: func(string) {}}, given: strings.Fields(given), sized: true, try: model(tt.change)}
		got, err := s.run(t.Context())
		if err != nil || strings.Join(got.Flags, " ") != tt.flags || !strings.Contains(got.Verdict, tt.verdict) {
			t.Errorf("%s: got %v, %q, %v; want %s, %q", tt.name, got.Flags, got.Verdict, err, tt.flags, tt.verdict)
		}
	}
}

func TestAChangeReplacesEverySpelling(t *testing.T) {
	given := flags{"-XX:NewSize=1m", "-XX:MaxNewSize=2m", "-Dx=-Xmn1m", "-XX:MaxHeapSize=1g", "-XX:+UseAdaptiveSizePolicy"}
	got := given.with("-Xmn8m", "-Xmx2g", "-XX:-UseAdaptiveSizePolicy")
	if want := (flags{"-Dx=-Xmn1m", "-Xmn8m", "-Xmx2g", "-XX:-UseAdaptiveSizePolicy"}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGoalsAndPermissions(t *testing.T) {
	const given = "-Xmx64m -Xmn2m"
	for _, tt := range []struct {
		Options
		helps, verdict string
	}{
		{Options{Goal: Throughput}, "-Xmn48m", "cut the time by 50%"},
		{Options{Goal: Pause, AnyCollector: true}, "-XX:+UseG1GC", "cut the total pause by 50%"},
		{Options{Goal: Pause}, "-XX:+UseG1GC", "Nothing is better"},
		{Options{Goal: Pause, MaxHeap: 128 * megabyte}, "-Xmx128m", "cut the total pause by 50%"},
		{Options{Goal: Pause}, "-Xmx128m", "Nothing is better"},
	} {
		tt.Budget, tt.Notify = time.Hour, func(string) {}
		s := &search{Options: tt.Options, given: strings.Fields(given), sized: true}
		s.try = func(ctx context.Context, f flags, onJava bool) (child.Trial, error) {
			return model(func(t *child.Trial, _ uint64, _ bool) {
				gc := t.Recording.Events[0].Collection
				if gc.Pause = time.Second; slices.Contains(f, tt.helps) && tt.Goal == Throughput {
					t.Took /= 2
				} else if slices.Contains(f, tt.helps) {
					gc.Pause /= 2
				}
			})(ctx, f, onJava)
		}
		got, err := s.run(t.Context())
		if err != nil || !strings.Contains(got.Verdict, tt.verdict) || slices.Contains(got.Flags, tt.helps) != strings.HasPrefix(tt.verdict, "cut") {
			t.Errorf("%s: got %v, %q, %v", tt.helps, got.Flags, got.Verdict, err)
		}
	}
}

func TestTheVerdictSaysWhatHappened(t *testing.T) {
	onJavaRuns := 0
	for want, change := range map[string]func(t *child.Trial, onJava bool, interrupt func()){
		"so it was not compared": func(t *child.Trial, onJava bool, _ func()) {
			if onJava { // the same within a round
				t.Output[0], onJavaRuns = byte(onJavaRuns/2), onJavaRuns+1
			}
		},
		"interrupted before the first run": func(_ *child.Trial, _ bool, interrupt func()) { interrupt() },
		"interrupted before java": func(_ *child.Trial, onJava bool, interrupt func()) {
			if onJava {
				interrupt()
			}
		},
	} {
		ctx, interrupt := context.WithCancel(t.Context())
		s := &search{Options: Options{Goal: Pause, Budget: time.Hour, Notify: func(string) {}}, given: flags{"-Xmx64m", "-Xmn2m"}, sized: true}
		s.try = model(func(t *child.Trial, _ uint64, onJava bool) { change(t, onJava, interrupt) })
		got, err := s.run(ctx)
		interrupt()
		if said := fmt.Sprint(got.Verdict, got.Remarks, err); !strings.Contains(said, want) || strings.Contains(said, "budget") {
			t.Errorf("got %q, want %q", said, want)
		}
	}
}
