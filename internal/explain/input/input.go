// Package input turns the files that users bring into recordings, which is all
// that the analysis reads. Tenure's own is the only format: the reader of another
// belongs in a folder under this one, for [Read] to choose.
package input

import (
	"os"

	"github.com/tenure/tenure/internal/record/recording"
)

// slowSize is that from which reading a file takes about a second.
const slowSize = 32 << 20

// Read reads a file, and first tells announce its size if that will take a while.
// Its errors name the file.
func Read(name string, announce func(bytes int64)) (*recording.Recording, error) {
	if info, err := os.Stat(name); err == nil && info.Size() >= slowSize {
		announce(info.Size())
	}
	return recording.ReadFile(name)
}
