package recording_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/profile"
	"github.com/tenure/tenure/internal/explain/text"
	"github.com/tenure/tenure/internal/record/recording"
)

const header = `{"format":"tenure-recording","version":1}` + "\n"

// sample returns the recording that a version of the format once gave of a
// program that fills a WeakHashMap, on line 10, until the heap is full.
func sample(t testing.TB, version int) []byte {
	return unpack(t, fmt.Sprintf("testdata/version%d.gz", version))
}

func unpack(t testing.TB, name string) []byte {
	f, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	unpacked, err := gzip.NewReader(f)
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(unpacked)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// seal makes a recording of records that lack their opening brace and checksum.
func seal(records string) string {
	sealed := header
	for line := range strings.SplitSeq(records, "\n") {
		sealed += fmt.Sprintf(`{"crc":"%08x",%s`+"\n", crc32.ChecksumIEEE([]byte(line)), line)
	}
	return sealed
}

// explain runs all that reads a recording.
func explain(t testing.TB, r *recording.Recording) string {
	var out strings.Builder
	report := analysis.Analyze(r, analysis.Options{})
	notes, _ := analysis.Why(r, "byte[]", 1, analysis.Options{}) // there may be none
	options := text.Options{Width: 100}
	if err := errors.Join(text.Write(&out, report, options), text.WriteNotes(io.Discard, notes, options), profile.Write(io.Discard, report)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEveryVersionIsStillRead(t *testing.T) {
	for version := 1; version <= recording.Version; version++ {
		r, err := recording.Read(bytes.NewReader(sample(t, version)))
		if err != nil {
			t.Fatal(err)
		}
		said := explain(t, r)
		for _, want := range []string{"out-of-memory: Sample.java:10 asked for byte[1048576]", "weak-key-pinned", "static Sample.notes"} {
			if !strings.Contains(said, want) {
				t.Errorf("version %d lacks %q:\n%s", version, want, said)
			}
		}
	}
}

// The file is the case explain/SlowLeak, as the first release recorded it: without accounts.
func TestARecordingWithoutAccountsStillShowsItsLeak(t *testing.T) {
	r, err := recording.Read(bytes.NewReader(unpack(t, "testdata/leak-without-accounts.gz")))
	if err != nil {
		t.Fatal(err)
	}
	said := strings.Join(strings.Fields(explain(t, r)), " ")
	for _, want := range []string{"growing: SlowLeak.sessions keeps taking more", "50,000 × long[] from SlowLeak.java:23"} {
		if !strings.Contains(said, want) {
			t.Errorf("no %q in: %s", want, said)
		}
	}
	for _, e := range r.Events {
		if trace := e.Trace; trace != nil {
			var held recording.Amount
			for _, h := range trace.Holdings {
				held.Add(h.Amount)
			}
			if want := slices.Concat(trace.Live, trace.Soft, trace.Finalizing).Total(); held != want {
				t.Errorf("the account before GC(%d) has %v of %v", trace.Collection, held, want)
			}
		}
	}
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	want, err := recording.Read(bytes.NewReader(sample(t, recording.Version)))
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	w := recording.NewWriter(&file)
	w.Add(recording.Record{Start: &want.Start})
	for i := range want.Sites {
		w.Add(recording.Record{Site: &want.Sites[i]})
	}
	for i := range want.Groups {
		w.Add(recording.Record{Group: &want.Groups[i]})
	}
	for i := range want.Holders {
		w.Add(recording.Record{Holder: &want.Holders[i]})
	}
	for _, e := range want.Events {
		w.Add(e)
	}
	w.Add(recording.Record{End: want.End})
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	want.Derived = false // the accounts that were derived have now been written
	for name, data := range map[string]string{"as written": file.String(), "CRLF": strings.ReplaceAll(file.String(), "\n", "\r\n"), "no last newline": strings.TrimSpace(file.String())} {
		if got, err := recording.Read(strings.NewReader(data)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: read differently, with the error %v", name, err)
		}
	}
}

func TestEveryPrefixIsReported(t *testing.T) {
	whole := sample(t, recording.Version)
	for end := 500; end < len(whole)-1; end += len(whole) / 40 {
		r, err := recording.Read(bytes.NewReader(whole[:end]))
		if err != nil {
			t.Fatalf("%d bytes: %v", end, err)
		}
		finished := whole[:bytes.LastIndexByte(whole[:end+1], '\n')+1]
		if got, want := len(analysis.Analyze(r, analysis.Options{}).Collections), bytes.Count(finished, []byte(`"collection":{`)); got != want {
			t.Errorf("%d bytes: %d collections, want %d", end, got, want)
		}
		if said := explain(t, r); !strings.Contains(said, "The recording stops") {
			t.Errorf("%d bytes pass for a whole run:\n%s", end, said)
		}
	}
}

const opening = `"start":{"spaces":["heap"]}}` + "\n" + `"site":{}}` + "\n"

func TestBadFilesAreRefused(t *testing.T) {
	for _, tt := range []struct{ name, file, want string }{
		{"empty", "", "empty"},
		{"a GC log", "[0.003s][info][gc] Using Serial\n", "not a recording"},
		{"one long line", strings.Repeat("\x00", 1<<20), "not a recording"},
		{"newer", strings.Replace(header, "1", "2", 1), "format version 2"},
		{"only a header", header, "stops before the program starts"},
		{"a changed digit", strings.Replace(seal(opening+`"end":{"status":0}}`), `:0}`, `:1}`, 1), "line 4: its checksum is wrong"},
		{"no start", seal(`"site":{}}`), "start record must come first"},
		{"unknown site", seal(opening + `"group":{"site":1}}`), "site 1 is out of range"},
		{"unknown group", seal(opening + `"trace":{"spaces":[{}],"live":[0,1,16]}}`), "group 0 is out of range"},
		{"broken tally", seal(opening + `"trace":{"spaces":[{}],"live":[0,1]}}`), "threes"},
		{"lost space", seal(opening + `"collection":{"before":[{}]}}`), "number of spaces"},
		{"after the end", seal(opening + `"end":{}}` + "\n" + `"site":{}}`), "follows the end"},
	} {
		if _, err := recording.Read(strings.NewReader(tt.file)); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s: got %v, want %q", tt.name, err, tt.want)
		}
	}
}

func TestLaterAdditionsAreSkipped(t *testing.T) {
	r, err := recording.Read(strings.NewReader(seal(opening + `"weather":{}}` + "\n" + `"end":{"status":3,"mood":1}}`)))
	if err != nil || len(r.Events) != 0 || r.End.Status != 3 {
		t.Errorf("got %+v, %v", r, err)
	}
}

// FuzzRead seals its input too, so that the fuzzer gets past the checksums.
func FuzzRead(f *testing.F) {
	const (
		spaces = `[{"used":9000000,"capacity":9000000},{"capacity":99},{"capacity":9000000}]`
		path   = `{"root":"r","steps":[{"group":0,"via":"f"},{"group":0}]}`
		many   = `[0,30,8000000]`
		gc     = `"before":` + spaces + `,"after":` + spaces + `,"site":1,"request":{"bytes":9},"census":true,"born":` + many
		start  = `"start":{"spaces":["eden","survivor","old"]}}` + "\n" + `"site":{}}` + "\n" + `"site":{"file":"A.java","line":1}}` + "\n" +
			`"group":{"site":1,"class":"byte[]","loader":true}}` + "\n"
		young = `"collection":{"kind":"young","word":"eden-full",` + gc + `,"young":[{"age":1,"tallies":` + many + `}],` +
			`"ages":{"bytes":[5],"threshold":1},"moves":[{"word":"dynamic-age","tallies":` + many + `},{"word":"survivor-overflow","tallies":` + many + "}]}}\n"
		trace = `"trace":{"moment":"out-of-memory","spaces":` + spaces + `,"live":` + many + `,"paths":[` + path + `],` +
			`"retainers":[{"own":9,"path":` + path + `,"contents":[{"path":` + path + `}]}],"resurrected":[{"path":` + path + `}],` +
			`"staleSlots":[{"stored":1,"retained":{"bytes":9000000},"largest":{"path":` + path + `}}],"nepotism":[{"kept":{"bytes":90000000}}],` +
			`"pinnedKeys":[{"toValue":` + path + `,"toKey":[{}]}],"backlog":{"waiting":` + many + `,"retained":{"bytes":9000000}}}}`
	)
	add := func(records string) {
		if _, err := recording.Read(strings.NewReader(seal(records))); err != nil {
			f.Fatal(err)
		}
		f.Add(records)
	}
	add(start + young + young + `"collection":{"id":2,"kind":"full","word":"last-resort",` + gc + `,"ring":{"ownClass":true,"steps":[{}],"counts":[1]},` +
		`"cleared":[{"strength":"soft","tallies":` + many + `},{"strength":"final","tallies":` + many + `}]}}`)
	add(start + young + `"outOfMemory":{"area":"heap","free":9000000,"request":{},"spaces":` + spaces + "}}\n" + trace)
	add(start + strings.Replace(trace, "out-of-memory", "end", 1) + "\n" + `"compiled":{}}` + "\n" + `"end":{}}`)
	f.Fuzz(func(t *testing.T, records string) {
		for _, file := range []string{records, header + records, seal(records)} {
			if r, err := recording.Read(strings.NewReader(file)); err == nil {
				if said := explain(t, r); strings.Count(said, "\n") > 100 || strings.ContainsAny(said, "\x1b\r") {
					t.Errorf("too long, or not text: %q", said)
				}
			}
		}
	})
}
