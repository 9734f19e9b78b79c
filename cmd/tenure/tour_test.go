package main

import (
	"bufio"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/cli/tour"
	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/explain/text"
	"github.com/tenure/tenure/internal/platform/signals"
	"github.com/tenure/tenure/internal/record/recording"
	"github.com/tenure/tenure/internal/suite"
)

var update = flag.Bool("update", false, "write the output of today's build into the docs")

// A transcript is what one topic of the tour printed.
type transcript struct {
	command, output string
	excerpt         string // of the explanation: the start of each paragraph that the topic is about
	whole           string // the output and all of the explanation, with single spaces
}

// An edition is the tour's page under docs in one language.
type edition struct {
	lang.Printer
	file        string
	transcripts map[string]transcript
}

// TestTourDocs checks the lessons, the output and the claims in both languages' pages.
// With -update it writes the lessons and the output anew.
func TestTourDocs(t *testing.T) {
	t.Parallel()
	var claims [][]string
	for _, e := range checkTour(t, func(topic tour.Topic) bool { return topic.JDK == 0 }) {
		claims = append(claims, checkClaims(t, e))
	}
	if len(claims[0]) == 0 || !slices.Equal(claims[0], claims[1]) {
		t.Errorf("the pages must quote the same topics:\n%q\n%q", claims[0], claims[1])
	}
}

// TestTourOfLaterJDKs does the same for the topics that JDK 17 cannot run.
func TestTourOfLaterJDKs(t *testing.T) {
	needVirtualThreads(t)
	checkTour(t, func(topic tour.Topic) bool { return topic.JDK != 0 })
}

// checkTour checks the sections of some topics, in both languages.
func checkTour(t *testing.T, wanted func(tour.Topic) bool) []edition {
	const programs = "../../internal/cli/tour/programs/"
	topics := slices.DeleteFunc(tour.Topics(), func(topic tour.Topic) bool { return !wanted(topic) })
	var sources []string
	for _, topic := range topics {
		sources = append(sources, programs+topic.Source())
	}
	classes := newWorkshop(t, sources...).classes
	if output, err := findJDK(t).BuildLibrary(t.Context(), programs+"Native.c", classes).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	editions := []edition{{lang.English(), "../../docs/tour.md", map[string]transcript{}}, {lang.Chinese(), "../../docs/tour.zh.md", map[string]transcript{}}}
	for _, topic := range topics {
		file := filepath.Join(t.TempDir(), "run.tenure")
		args := strings.Fields(strings.NewReplacer(".java", "", "path=.", "path="+classes).Replace(topic.Command))
		output, _ := succeed(t, append([]string{"explain", "-XX:Record=" + file, "-cp", classes}, args...)...)
		rec, err := recording.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range editions {
			e.transcripts[topic.Name] = transcribe(t, topic, output, analysis.Analyze(rec, analysis.Options{All: true, Language: e.Printer}))
		}
		checkInChinese(t, rec)
	}
	for _, e := range editions {
		doc := e.read(t)
		for _, topic := range topics {
			lead := e.Sentences(append([]string{e.Sprintf("%s.", e.Text(topic.Title))}, topic.Paragraphs(e.Printer)...)...)
			doc = checkSection(t, doc, topic.Name, lead, e.transcripts[topic.Name])
		}
		if *update {
			if err := os.WriteFile(e.file, []byte(doc), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	return editions
}

func (e edition) read(t *testing.T) string {
	data, err := os.ReadFile(e.file)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// compileInto compiles the files that match a pattern, and returns the folder of their classes.
func compileInto(t *testing.T, pattern string) string {
	t.Helper()
	classes, j := t.TempDir(), findJDK(t)
	sources, _ := filepath.Glob(pattern) // javac complains of none
	javac := exec.Command(j.Tool("javac"), append([]string{"-g", "-d", classes}, sources...)...)
	javac.Env = suite.Environment(j)
	if output, err := javac.CombinedOutput(); err != nil {
		t.Fatalf("javac: %v\n%s", err, output)
	}
	return classes
}

func transcribe(t *testing.T, topic tour.Topic, output string, r *report.Report) transcript {
	t.Helper()
	explanation := written(t, r, text.Plain(true))
	var notes []report.Note
	for _, word := range topic.Words {
		i := slices.IndexFunc(r.Notes, func(n report.Note) bool { return n.Word == word })
		if i < 0 {
			t.Errorf("%s does not show %s:\n%s", topic.Name, word, explanation)
			continue
		}
		notes = append(notes, abridged(r, r.Notes[i]))
	}
	r.Notes = notes
	excerpt := strings.Join(strings.Split(written(t, r, text.Options{Width: 100}), "\n\n")[1:1+len(notes)], "\n\n")
	// The scheduler decides how much is in use after a concurrent cycle, and at which moments carriers are measured.
	if r.Run.Collector == "concurrent" || topic.Name == "virtual-threads" {
		excerpt = regexp.MustCompile(`\n.*→.*`).ReplaceAllString(excerpt, "")
	}
	return transcript{"$ tenure explain " + topic.Command + "\n", output, excerpt, singleSpaced(output + explanation)}
}

// abridged keeps a note's first detail, with the rows that belong to it.
func abridged(r *report.Report, n report.Note) report.Note {
	kept := min(1, len(n.Details))
	for kept < len(n.Details) && strings.HasPrefix(n.Details[kept], " ") {
		kept++
	}
	n.Details, n.Cure, n.Try, n.Resize = n.Details[:kept], "", "", ""
	if n.Kind == report.KindCollection {
		id := r.Collections[*n.Example].ID
		n.Collections = []report.Range{{id, id}}
	}
	if n.Word == recording.Occupancy {
		n.Details = nil
	}
	return n
}

func written(t *testing.T, r *report.Report, layout text.Options) string {
	t.Helper()
	var out strings.Builder
	if err := text.Write(&out, r, layout); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// singleSpaced undoes the wrapping of lines, which in Chinese needs no space.
func singleSpaced(s string) string {
	s = regexp.MustCompile(`(\p{Han})\n +(\p{Han})`).ReplaceAllString(s, "$1$2")
	return regexp.MustCompile(` ?([，。：；、（）]) ?`).ReplaceAllString(strings.Join(strings.Fields(s), " "), "$1")
}

// checkSection checks a topic's section, whose paragraph is lead, and returns the page with that section up to date.
func checkSection(t *testing.T, doc, name, lead string, got transcript) string {
	t.Helper()
	at := regexp.MustCompile("(?s)\n### " + name + "\n\n(.*?)\n\n```console\n(.*?)```\n").FindStringSubmatchIndex(doc)
	if at == nil {
		t.Errorf("a page has no section for %s", name)
		return doc
	}
	oldLead, oldBlock := doc[at[2]:at[3]], doc[at[4]:at[5]]
	block := got.command + got.output
	oldExcerpt, sameOutput := strings.CutPrefix(oldBlock, block)
	if got.excerpt != "" {
		block += "\n" + got.excerpt + "\n"
	}
	if sameOutput && alike(oldExcerpt, got.excerpt) {
		block = oldBlock
	}
	if !*update && (block != oldBlock || lead != oldLead) {
		t.Errorf("%s has changed; if rightly, run go test ./cmd/tenure -run TourDocs -update\n--- the docs:\n%s\n%s--- now:\n%s\n%s", name, oldLead, oldBlock, lead, block)
	}
	return doc[:at[2]] + lead + doc[at[3]:at[4]] + block + doc[at[5]:]
}

// alike compares explanations. Words, lines and the numbers of collections must be the
// same. Sizes and large counts may move as far as another update of the JDK moves them.
func alike(a, b string) bool {
	noise := regexp.MustCompile(`[█▒·]+|→ \[\d+\]|s\b`) // bars, elements and plurals
	figure := regexp.MustCompile(`(?:^|[ (（：，；、])(\d[\d,]*)(K|M| byte| 字节| ×| soft| 个软| 个)`)
	cut := func(s string) (words string, values, slack []float64) {
		s = singleSpaced(noise.ReplaceAllString(s, ""))
		for _, m := range figure.FindAllStringSubmatch(s, -1) {
			n, _ := strconv.ParseFloat(strings.ReplaceAll(m[1], ",", ""), 64) // the pattern admits only digits
			unit, isSize := map[string]float64{"K": 1 << 10, "M": 1 << 20, " byte": 1, " 字节": 1}[m[2]]
			switch {
			case isSize:
				values, slack = append(values, n*unit), append(slack, max(n*unit/20, 384<<10))
			case m[2] == " soft" || m[2] == " 个软":
				values, slack = append(values, n), append(slack, 8)
			default:
				values, slack = append(values, n), append(slack, n/5)
			}
		}
		return regexp.MustCompile(`\d,\d{3}`).ReplaceAllString(figure.ReplaceAllString(s, " #"), "#"), values, slack
	}
	wordsA, valuesA, slack := cut(a)
	wordsB, valuesB, _ := cut(b)
	same := wordsA == wordsB && len(valuesA) == len(valuesB)
	for i := 0; same && i < len(valuesA); i++ {
		same = math.Abs(valuesA[i]-valuesB[i]) <= slack[i]
	}
	return same
}

func TestAlike(t *testing.T) {
	const before = "GC(3): 2 × byte[] from A.java:7 (2048K) and 413K of others; 1 soft reference"
	for _, tt := range []struct {
		old, changed string
		want         bool
	}{
		{"413K", "431K", true},
		{"1 soft reference", "2 soft references", true},
		{" and ", "\n  and ", true},
		{"2048K", "3072K", false},
		{"2 ×", "3 ×", false},
		{"GC(3)", "GC(4)", false},
		{":7", ":8", false},
		{"byte[]", "int[]", false},
	} {
		if got := alike(before, strings.Replace(before, tt.old, tt.changed, 1)); got != tt.want {
			t.Errorf("with %q for %q: alike = %v", tt.changed, tt.old, got)
		}
	}
}

// checkClaims finds each quotation in the table of claims in its topic's transcript, and returns their topics.
func checkClaims(t *testing.T, e edition) (topics []string) {
	t.Helper()
	for _, m := range regexp.MustCompile("\\]\\(#([a-z-]+)\\) `([^`]+)`").FindAllStringSubmatch(e.read(t), -1) {
		if whole := e.transcripts[m[1]].whole; !strings.Contains(whole, m[2]) {
			t.Errorf("%s does not say %q:\n%s", m[1], m[2], whole)
		}
		topics = append(topics, m[1])
	}
	return topics
}

// TestClaimsOutsideTheTour runs the two claims that no example can, on HotSpot too.
func TestClaimsOutsideTheTour(t *testing.T) {
	t.Parallel()
	j, classes := findJDK(t), compileInto(t, "testdata/page/Waits.java")
	for _, tt := range []struct {
		vm          []string
		afterSignal string
	}{
		{[]string{j.Tool("java"), "-XX:+UseSerialGC"}, "signal: user defined signal 1"},
		{[]string{binary(), "run"}, "collected\nexit status 0"},
	} {
		command := func(args ...string) *exec.Cmd {
			cmd := exec.Command(tt.vm[0], append(slices.Clone(tt.vm[1:]), args...)...)
			cmd.Env = suite.Environment(j)
			return cmd
		}
		output, err := command("-XX:+HandlePromotionFailure", "-version").CombinedOutput()
		if err == nil || !strings.Contains(string(output), "Unrecognized VM option 'HandlePromotionFailure'") {
			t.Errorf("%s took the flag: %s", tt.vm[0], output)
		}

		cmd := command("-cp", classes, "Waits")
		pipe, err := cmd.StdoutPipe()
		if err != nil || cmd.Start() != nil {
			t.Fatal("cannot start", tt.vm[0], err)
		}
		lines := bufio.NewScanner(pipe)
		lines.Scan() // it is ready
		if err := cmd.Process.Signal(signals.Collect); err != nil {
			t.Error(err)
		}
		got := ""
		for lines.Scan() {
			got += lines.Text() + "\n"
		}
		_ = cmd.Wait() // its state is compared below
		if got += fmt.Sprint(cmd.ProcessState); got != tt.afterSignal {
			t.Errorf("%s after SIGUSR1: %q, want %q", tt.vm[0], got, tt.afterSignal)
		}
	}
}
