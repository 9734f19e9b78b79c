package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/tenure/tenure/internal/platform/process"
)

// dumps has HotSpot dump a heap and a tenth of it, and times tenure report on each.
func (b bench) dumps(g group) error {
	fmt.Printf("%10s %8s %8s %12s\n", "objects", "file MB", "seconds", "peak RSS MB")
	for _, objects := range []int{4_000_000, 40_000_000} {
		file := filepath.Join(b.Classes, fmt.Sprintf("%d.hprof", objects))
		java := []string{b.JDK.Tool("java"), "-XX:+UseParallelGC", "-Xms4g", fmt.Sprint("-Dobjects=", objects), "-Dfile=" + file}
		result, err := b.Run(context.Background(), b.cases[0], java, "")
		info, missing := os.Stat(file)
		if err = errors.Join(err, b.cases[0].Check(result), missing); err != nil {
			return err
		}
		var seconds, megabytes []float64
		for range g.runs {
			cmd, start := exec.Command(b.binary, "report", file), time.Now()
			if text, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(text, []byte("Ballast.orders")) {
				return errors.Join(err, fmt.Errorf("the report does not name the holder:\n%s", text))
			}
			seconds = append(seconds, time.Since(start).Seconds())
			if peak, known := process.PeakMemory(cmd.ProcessState); known {
				megabytes = append(megabytes, float64(peak>>20))
			}
		}
		peak := "unknown"
		if megabytes != nil {
			peak = fmt.Sprintf("%.0f", middle(megabytes))
		}
		fmt.Printf("%10d %8d %8.2f %12s\n", objects, info.Size()>>20, middle(seconds), peak)
	}
	return nil
}
