package command

import (
	"bytes"
	"compress/gzip"
	"io"
	"regexp"

	"github.com/tenure/tenure/internal/explain/page"
	"github.com/tenure/tenure/internal/explain/profile"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/outfile"
)

// A format is a file that a report can also be written to.
type format struct {
	flag, usage string
	kind        outfile.Kind
	write       func(io.Writer, *report.Report) error
	isData      bool // for programs to read, and so in English
}

func formats() []format {
	return []format{
		{"html", "also write a page that works offline to `FILE`", pageKind(), page.Write, false},
		{
			"json", "also write the data to `FILE`", outfile.Kind{Name: "a report's JSON", Recognises: isReportJSON},
			report.WriteJSON, true,
		},
		{
			"pprof", "also write allocated, promoted and live bytes by line to `FILE`, for go tool pprof",
			outfile.Kind{Name: "a profile of Tenure's", Recognises: isProfile}, profile.Write, true,
		},
	}
}

// What follows must go on recognising the files of every release.

func pageKind() outfile.Kind {
	return outfile.Kind{Name: "a page of Tenure's", Recognises: func(content io.Reader) bool {
		head := outfile.Head(content)
		return bytes.HasPrefix(head, []byte("<!doctype html>")) && bytes.Contains(head, []byte(" · Tenure</title>"))
	}}
}

// isReportJSON allows for a formatter's blanks.
func isReportJSON(content io.Reader) bool {
	return regexp.MustCompile(`^\s*\{\s*"version":\s*\d+,\s*"run":\s*\{\s*"tenure":`).Match(outfile.Head(content))
}

// isProfile looks for a first field that is a sample type, and for a name that only Tenure gives to one.
func isProfile(content io.Reader) bool {
	const sampleTypeTag, largest = 1<<3 | 2, 64 << 20
	plain, err := gzip.NewReader(content)
	if err != nil {
		return false
	}
	data, err := io.ReadAll(io.LimitReader(plain, largest))
	return err == nil && bytes.HasPrefix(data, []byte{sampleTypeTag}) && bytes.Contains(data, []byte("promoted_space"))
}
