//go:build unix

package process

import (
	"io"
	"os"
	"testing"
	"time"
)

func TestAShellsChildrenEndWithIt(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if err := RunShell(t.Context(), "sleep 30 & echo started", w); err != nil {
		t.Fatal(err)
	}
	w.Close()
	if err := r.SetReadDeadline(time.Now().Add(10 * time.Second)); err != nil {
		t.Fatal(err)
	}
	if said, err := io.ReadAll(r); err != nil || string(said) != "started\n" {
		t.Errorf("a child still holds the output: %q, %v", said, err)
	}
}
