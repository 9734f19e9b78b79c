package main

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/diff"
	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/explain/page"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/explain/text"
	"github.com/tenure/tenure/internal/record/recording"
)

var (
	// notProse is what stays as it is: quotations, commands, options, words such as dynamic-age, and names.
	notProse    = regexp.MustCompile("\"[^\"]*\"|`[^`]*`|局部变量 \\w+|(?m:tenure (compare|tune|diff|explain).*$)|[\\w$]*[-.$:\\[=+_][-\\w.$:\\[\\]=+*,<>]*|\\b(ms|pc|java|jar|null|native|byte|int|char|long)\\b")
	englishWord = regexp.MustCompile(`\b(the|an?|of|in|at|is|are|was|by|from|to|and|for|with|not|has|had|bytes|objects?|old|young|full|local|thread|static|heap|eden|survivor)\b|\b[a-z]{2,} [a-z]{2,} [a-z]{2,}\b`)
)

// wantChinese fails on English prose.
func wantChinese(t *testing.T, what, text string) {
	t.Helper()
	if !regexp.MustCompile(`\p{Han}`).MatchString(text) || strings.Contains(text, "%!") {
		t.Errorf("%s is not Chinese, or is garbled:\n%s", what, text)
	}
	for line := range strings.Lines(text) {
		if word := englishWord.FindString(notProse.ReplaceAllString(line, " ")); word != "" {
			t.Errorf("%s has the English %q: %s", what, word, line)
		}
	}
}

// checkInChinese has all that can be said of a recording said in Chinese. That must not change its JSON.
func checkInChinese(t *testing.T, rec *recording.Recording) {
	t.Helper()
	data := func() []byte {
		var out bytes.Buffer
		if err := report.WriteJSON(&out, analysis.Analyze(rec, analysis.Options{})); err != nil {
			t.Fatal(err)
		}
		return out.Bytes()
	}
	before, o, layout := data(), analysis.Options{Language: lang.Chinese()}, text.Plain(true)
	layout.Printer, layout.Width = o.Language, 1<<20
	r := analysis.Analyze(rec, o)
	var out, markup strings.Builder
	run := diff.Run{Name: "run.x", Report: r, Recorded: rec}
	errs := []error{text.Write(&out, r, layout), text.WriteDiff(&out, diff.Compare(run, run), layout), page.Write(&markup, r)}
	var targets []string
	for _, h := range r.Notable(2) {
		targets = append(targets, r.Translate(h.Name))
		for _, c := range h.Contents[:min(len(h.Contents), 1)] {
			targets = append(targets, r.Groups[c.Group].Class)
		}
	}
	for _, target := range targets {
		notes, err := analysis.Why(rec, target, analysis.AtEnd, o)
		errs = append(errs, err, text.WriteNotes(&out, notes, layout))
	}
	for _, err := range errs {
		if err != nil {
			t.Error(err)
		}
	}
	wantChinese(t, "the text of "+r.Run.Program, out.String())
	shown := regexp.MustCompile(`(?s)<(script|style|code|bdi)\b.*?</(script|style|code|bdi)>|<[^>]*>`).ReplaceAllString(markup.String(), "\n")
	wantChinese(t, "the page of "+r.Run.Program, html.UnescapeString(shown))
	if !bytes.Equal(before, data()) {
		t.Errorf("the JSON of %s changed with its analysis", r.Run.Program)
	}
}
