package main

import (
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tenure/tenure/internal/suite"
)

const (
	wall = iota
	totalPause
	worstPause
	pauseCount
	peakRSS
	stall
	figureCount
)

var headings = [figureCount]string{"wall ms", "pause ms", "worst ms", "pauses", "RSS MB", "stall ms"}

// figures are those of one run; 0 where it had none.
type figures [figureCount]float64

var (
	pauseLine = regexp.MustCompile(`(?m)Pause .* (\d+\.\d+)ms$`)
	stallLine = regexp.MustCompile(`(?m)^stall (\d+(?:\.\d+)?)ms$`)
)

func figuresOf(r suite.Result) figures {
	f := figures{wall: r.Wall.Seconds() * 1000, peakRSS: float64(r.PeakRSS) / (1 << 20)}
	for _, ms := range numbers(pauseLine, r.Log) {
		f[totalPause] += ms
		f[worstPause] = max(f[worstPause], ms)
		f[pauseCount]++
	}
	for _, ms := range numbers(stallLine, r.Stderr) {
		f[stall] = max(f[stall], ms)
	}
	return f
}

func numbers(line *regexp.Regexp, text string) (found []float64) {
	for _, match := range line.FindAllStringSubmatch(text, -1) {
		n, _ := strconv.ParseFloat(match[1], 64) // the pattern admits only numbers
		found = append(found, n)
	}
	return found
}

func median(runs []figures) (m figures) {
	for i := range m {
		var values []float64
		for _, run := range runs {
			values = append(values, run[i])
		}
		m[i] = middle(values)
	}
	return m
}

// middle sorts the values, and returns their median.
func middle(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// A table prints each case as it is measured, and then the geometric mean of each ratio.
type table struct {
	w      io.Writer
	rivals []string
	logs   [][figureCount][]float64 // for each rival, the logarithms of the ratios
}

func newTable(w io.Writer, rivals []string) *table {
	t := &table{w, rivals, make([][figureCount][]float64, len(rivals))}
	t.row("", "", func(i int) string { return headings[i] })
	return t
}

func (t *table) add(name string, ours figures, theirs []figures) {
	t.row(name, "Tenure", func(i int) string { return number(i, ours[i]) })
	for r, rival := range theirs {
		t.row("", t.rivals[r], func(i int) string {
			if ours[i] == 0 || rival[i] == 0 {
				return number(i, rival[i])
			}
			t.logs[r][i] = append(t.logs[r][i], math.Log(ours[i]/rival[i]))
			return fmt.Sprintf("%-6s %.2fx", number(i, rival[i]), ours[i]/rival[i])
		})
	}
}

func (t *table) finish() {
	for r, rival := range t.rivals {
		t.row("geometric mean", rival, func(i int) string {
			if len(t.logs[r][i]) == 0 {
				return ""
			}
			sum := 0.0
			for _, log := range t.logs[r][i] {
				sum += log
			}
			return fmt.Sprintf("%-6s %.2fx", "", math.Exp(sum/float64(len(t.logs[r][i]))))
		})
	}
}

func (t *table) row(name, jvm string, cell func(figure int) string) {
	line := fmt.Sprintf("%-18s %-9s", name, jvm)
	for i := range figureCount {
		line += fmt.Sprintf(" %-14s", cell(i))
	}
	fmt.Fprintln(t.w, strings.TrimRight(line, " "))
}

func number(figure int, value float64) string {
	switch {
	case value == 0:
		return "-"
	case value >= 100 || figure == pauseCount:
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.1f", value)
}
