package process

import (
	"os/exec"
	"testing"
)

func TestStatusIsAShells(t *testing.T) {
	for script, want := range map[string]int{"exit 3": 3, "exec sleep 60": 143} {
		cmd := exec.Command("sh", "-c", script)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		if want > 128 {
			if err := Terminate(cmd.Process); err != nil {
				t.Error(err)
			}
		}
		if err := cmd.Wait(); Status(cmd.ProcessState) != want {
			t.Errorf("%s: got %d (%v), want %d", script, Status(cmd.ProcessState), err, want)
		}
		if peak, known := PeakMemory(cmd.ProcessState); !known || peak < 100<<10 || peak > 1<<30 {
			t.Errorf("%s: a shell took %d bytes", script, peak)
		}
	}
}
