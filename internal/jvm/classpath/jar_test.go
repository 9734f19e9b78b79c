package classpath

import (
	"encoding/binary"
	"os"
	"strings"
	"testing"
)

func TestEndRecordInAComment(t *testing.T) {
	for _, comment := range []string{"", endSignature, endSignature + " and then some more words", endSignature + strings.Repeat("\x00", 18)} {
		path := writeJar(t, "#!/bin/sh\n", "A.class", "code")
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		binary.LittleEndian.PutUint16(data[len(data)-2:], uint16(len(comment)))
		if err := os.WriteFile(path, append(data, comment...), 0o600); err != nil {
			t.Fatal(err)
		}
		p := OpenPath(path)
		if got, _, err := p.Find("A.class"); err != nil || string(got) != "code" {
			t.Errorf("with the comment %q: got %q, %v", comment, got, err)
		}
		if err := p.Close(); err != nil {
			t.Error(err)
		}
	}
}
