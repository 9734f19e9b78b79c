package child

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyAStoppedServerCountsAsStopped(t *testing.T) {
	for body, want := range map[string]int{
		`: > "$0.up"; exec sleep 30`:                                      0,
		`trap 'exit 134' TERM; : > "$0.up"; while :; do sleep 0.05; done`: 134, // it is crashing as the load ends
	} {
		java := filepath.Join(t.TempDir(), "java")
		if err := os.WriteFile(java, []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		trial, err := Try(t.Context(), Request{Java: java}, "until [ -e '"+java+".up' ]; do sleep 0.05; done")
		if err != nil || trial.Status != want || trial.Stopped != (want == 0) {
			t.Errorf("%s: status %d, stopped %v, %v", body, trial.Status, trial.Stopped, err)
		}
	}
}
