package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/suite"
)

// harness is the class of testdata/kernels that lists and times the kernels of the others.
const harness = "Harness"

// A peak is what the harness says of one kernel.
type peak struct {
	checksum string
	nanos    float64
}

func parsePeak(text string) (p peak, err error) {
	if _, err := fmt.Sscan(text, &p.checksum, &p.nanos); err != nil || p.nanos <= 0 {
		return p, fmt.Errorf("the harness printed %q, not a checksum and a time", text)
	}
	return p, nil
}

// kernels prints the best time of each warm kernel whose name, as Class.method, matches a pattern.
func (b bench) kernels(g group, pattern string) error {
	sources, _ := filepath.Glob(filepath.Join("testdata", "kernels", "*.java")) // the pattern is sound
	classes := filepath.Join(b.Classes, "kernels")
	if _, err := b.output(slices.Concat([]string{b.JDK.Tool("javac"), "-encoding", "UTF-8", "-d", classes}, sources)); err != nil {
		return err
	}
	both, t := b.contenders(g), &peakTable{w: os.Stdout}
	for _, source := range sources {
		class := strings.TrimSuffix(filepath.Base(source), ".java")
		if class == harness {
			continue
		}
		args := []string{"-Xms256m", "-Xmx256m", "-cp", classes, harness, class}
		listed, err := b.output(slices.Concat(both[1].vm, args))
		if err != nil {
			return err
		}
		for kernel := range strings.FieldsSeq(listed) {
			if chosen, err := path.Match(pattern, class+"."+kernel); err != nil {
				return fmt.Errorf("-kernels %s: %w", pattern, err)
			} else if chosen {
				if err := b.timeKernel(t, class+"."+kernel, both, append(args, kernel)); err != nil {
					return err
				}
			}
		}
	}
	return t.finish()
}

func (b bench) timeKernel(t *peakTable, name string, both []contender, args []string) error {
	var peaks [2]peak
	for i := range peaks {
		text, err := b.output(slices.Concat(both[i].vm, args))
		if err == nil {
			peaks[i], err = parsePeak(text)
		}
		if err != nil {
			return fmt.Errorf("%s on %s: %w", name, both[i].name, err)
		}
	}
	return t.add(name, peaks[0], peaks[1])
}

func (b bench) output(command []string) (string, error) {
	var complaints strings.Builder
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env, cmd.Stderr = suite.Environment(b.JDK), &complaints
	text, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", filepath.Base(command[0]), err, &complaints)
	}
	return string(text), nil
}

// A peakTable prints each kernel as it is measured, and then the mean and the worst of the ratios.
type peakTable struct {
	w          io.Writer
	count      int
	logs       float64
	worst      string
	worstRatio float64
}

func (t *peakTable) add(name string, ours, theirs peak) error {
	if ours.checksum != theirs.checksum {
		return fmt.Errorf("%s: the checksum is %s, and %s on HotSpot", name, ours.checksum, theirs.checksum)
	}
	if t.count++; t.count == 1 {
		fmt.Fprintf(t.w, "%-36s %10s %10s\n", "", "Tenure µs", "HotSpot µs")
	}
	ratio := ours.nanos / theirs.nanos
	if t.logs += math.Log(ratio); ratio > t.worstRatio {
		t.worst, t.worstRatio = name, ratio
	}
	fmt.Fprintf(t.w, "%-36s %10.1f %10.1f  %.2fx\n", name, ours.nanos/1e3, theirs.nanos/1e3, ratio)
	return nil
}

func (t *peakTable) finish() error {
	if t.count == 0 {
		return fmt.Errorf("no kernel matches; a pattern is like %q", "Everyday.*Loops")
	}
	fmt.Fprintf(t.w, "geometric mean %.2fx of %d; the worst is %s, %.2fx\n", math.Exp(t.logs/float64(t.count)), t.count, t.worst, t.worstRatio)
	return nil
}
