package classtest

import (
	_ "embed"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

//go:embed Judge.java
var judgeSource []byte

// Judge has the JDK's own JVM define and link each class, without running it.
// A verdict is the first line of the error, or "ok".
func Judge(t testing.TB, classes [][]byte) []string {
	t.Helper()
	var batch []byte
	for _, class := range classes {
		batch = append(binary.BigEndian.AppendUint32(batch, uint32(len(class))), class...)
	}
	source, input := filepath.Join(t.TempDir(), "Judge.java"), filepath.Join(t.TempDir(), "classes")
	for path, content := range map[string][]byte{source: judgeSource, input: batch} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	out := Tool(t, "java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", source, input)
	verdicts := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
	if len(verdicts) != len(classes) {
		t.Fatalf("%d verdicts on %d classes", len(verdicts), len(classes))
	}
	return verdicts
}

// Verdict puts the outcome of parsing or verifying in the form that Judge gives.
func Verdict(err error) string {
	if err == nil {
		return "ok"
	}
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
