package files

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestMap(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if _, err := Map(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	for _, text := range []string{"", "text"} {
		must(t, os.WriteFile(path, []byte(text), 0o600))
		data, err := Map(path)
		if err != nil || string(data) != text {
			t.Errorf("got %q and %v, want %q", data, err, text)
		}
		must(t, Unmap(data))
	}
}

func TestMoveFolderReplacesOnlyAnEmptyOne(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(os.MkdirAll("from/inner", 0o700), os.MkdirAll("full/inner", 0o700), os.Mkdir("empty", 0o700), os.WriteFile("file", nil, 0o600)))
	for _, to := range []string{"full", "file"} {
		if err := MoveFolder("from", to); !errors.Is(err, fs.ErrExist) {
			t.Errorf("moving onto %s gave %v", to, err)
		}
	}
	must(t, MoveFolder("from", "empty"))
	must(t, os.Remove("empty/inner"))
}

func TestReason(t *testing.T) {
	for err, want := range map[error]string{
		&fs.PathError{Op: "open", Path: "x", Err: unix.ENOENT}: "No such file or directory",
		unix.Errno(999): "Unknown error 999",
		io.EOF:          "EOF",
	} {
		if got := Reason(err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestScratchGoesWithItsLastUser(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	s, err := NewScratch()
	must(t, err)
	must(t, os.WriteFile(filepath.Join(s.Path, "file"), nil, 0o600))
	must(t, s.inUse.Close()) // as when the process is killed
	for start := time.Now(); ; time.Sleep(time.Millisecond) {
		if _, err := os.Stat(s.Path); errors.Is(err, fs.ErrNotExist) {
			return
		} else if time.Since(start) > 20*time.Second {
			t.Fatal("the folder stays")
		}
	}
}

func TestDrainWaitsForAllThatWasWritten(t *testing.T) {
	r, w, err := os.Pipe()
	must(t, err)
	defer w.Close()
	var got, want bytes.Buffer
	relay, err := NewRelay(r, w, &got)
	must(t, err)
	var running sync.WaitGroup
	running.Go(relay.Run)
	defer running.Wait()
	defer r.Close()
	for i := range 60 { // the last are larger than a pipe
		_, err := io.MultiWriter(w, &want).Write(bytes.Repeat([]byte{byte(i)}, 1+i*i*i))
		must(t, err)
		if relay.Drain(); !bytes.Equal(got.Bytes(), want.Bytes()) {
			t.Fatalf("%d of %d bytes have arrived", got.Len(), want.Len())
		}
	}
}
