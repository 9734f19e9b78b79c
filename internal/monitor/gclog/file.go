package gclog

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/bytesize"
)

const maxFileCount = 1000

// A file is a log file that rotates: when it is full it is renamed to the next
// of NAME.0 to NAME.(count-1), and a new one begins.
type file struct {
	*os.File
	path        string
	stderr      io.Writer
	count       int    // 0: never rotate
	limit, size uint64 // a limit of 0: rotate only at the start
	next        int
}

func openFile(pattern, options string, start time.Time, stderr io.Writer) (*file, error) {
	f := &file{stderr: stderr, count: 5, limit: 20 << 20}
	f.path = strings.NewReplacer("%p", strconv.Itoa(os.Getpid()), "%t", start.Format("2006-01-02_15-04-05")).Replace(pattern)
	if err := f.setOptions(options); err != nil {
		return nil, err
	}
	var err error
	switch old, missing := os.Lstat(f.path); {
	case missing != nil:
	case !old.Mode().IsRegular(): // such as /dev/stdout, which must be neither renamed nor emptied
		f.count = 0
	case f.count == 0:
		err = os.Truncate(f.path, 0)
	default:
		f.next = f.oldestArchive()
		f.archive()
	}
	if err == nil {
		err = f.open()
	}
	if err != nil {
		return nil, fmt.Errorf("Error opening log file '%s': %w", f.path, errors.Unwrap(err))
	}
	return f, nil
}

func (f *file) setOptions(options string) error {
	if options == "" {
		return nil
	}
	for option := range strings.SplitSeq(options, ",") {
		switch key, value, _ := strings.Cut(option, "="); key {
		case "filecount":
			n, err := strconv.Atoi(value)
			if err != nil || n < 0 || n > maxFileCount {
				return fmt.Errorf("Invalid option: filecount must be in range [0, %d]", maxFileCount)
			}
			f.count = n
		case "filesize":
			var ok bool
			if f.limit, ok = bytesize.Parse(value); !ok {
				return fmt.Errorf("Invalid option: filesize must be a size such as 20M, not '%s'", value)
			}
		default:
			return fmt.Errorf("Invalid option '%s' for log file output.", key)
		}
	}
	return nil
}

func (f *file) open() error {
	opened, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err == nil {
		f.File, f.size = opened, 0
	}
	return err
}

func (f *file) Write(line []byte) (int, error) {
	n, err := f.File.Write(line)
	if f.size += uint64(n); err != nil || f.count == 0 || f.limit == 0 || f.size < f.limit {
		return n, err
	}
	err = f.Close() // Windows renames no file that is open
	f.archive()
	return n, errors.Join(err, f.open())
}

// archive only warns if it fails, as while a viewer on Windows has the log open. New lines then follow the old.
func (f *file) archive() {
	name := f.archiveName(f.next)
	f.next = (f.next + 1) % f.count
	if err := os.Rename(f.path, name); err != nil && !errors.Is(err, fs.ErrNotExist) { // someone may have removed the log
		fmt.Fprintf(f.stderr, "Could not rename log file '%s' to '%s' (%v).\n", f.path, name, errors.Unwrap(err))
	}
}

func (f *file) archiveName(i int) string {
	return fmt.Sprintf("%s.%0*d", f.path, len(strconv.Itoa(f.count-1)), i)
}

// oldestArchive returns the first unused number, or else the one written longest ago.
func (f *file) oldestArchive() int {
	oldest, written := 0, time.Time{}
	for i := range f.count {
		archive, err := os.Stat(f.archiveName(i))
		if err != nil {
			return i
		}
		if i == 0 || archive.ModTime().Before(written) {
			oldest, written = i, archive.ModTime()
		}
	}
	return oldest
}
