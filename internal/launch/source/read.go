package source

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of a source file are far above what anyone writes in one.
const (
	maxSize  = 64 << 20
	maxTypes = 5000
)

// read returns a file's text in UTF-8, without its byte order mark or #! line.
// What was not valid in the file's encoding is not valid in the result.
func read(path, encoding string) ([]byte, error) {
	charset, err := htmlindex.Get(encodingName(encoding))
	if err != nil {
		return nil, fmt.Errorf("error: unknown --encoding %s; examples are GBK, Big5, Shift_JIS, windows-1252 and UTF-16", encoding)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("error: cannot read the source file: %w", err)
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, maxSize+1))
	if err != nil {
		return nil, fmt.Errorf("error: cannot read the source file: %w", err)
	}
	if len(text) > maxSize {
		return nil, fmt.Errorf("error: %s is larger than %d MiB, the limit for a source file", path, maxSize>>20)
	}
	if charset != unicode.UTF8 {
		if text, _, err = transform.Bytes(unicode.BOMOverride(charset.NewDecoder()), text); err != nil {
			return nil, fmt.Errorf("error: cannot read %s as %s: %w", path, encoding, err)
		}
		text = bytes.ReplaceAll(text, []byte("\uFFFD"), []byte{0xFF})
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if bytes.HasPrefix(text, []byte("#!")) {
		copy(text, "//")
	}
	return text, nil
}

func encodingName(encoding string) string { return cmp.Or(encoding, "UTF-8") }
