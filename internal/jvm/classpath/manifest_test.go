package classpath

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func writeJar(t *testing.T, prefix, entry, content string) string {
	var data bytes.Buffer
	jar := zip.NewWriter(&data)
	w, err := jar.Create(entry)
	if err != nil {
		t.Fatal(err)
	}
	_, err = w.Write([]byte(content))
	path := filepath.Join(t.TempDir(), "我的 app.jar")
	if err := errors.Join(err, jar.Close(), os.WriteFile(path, append([]byte(prefix), data.Bytes()...), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReadManifest(t *testing.T) {
	for _, tt := range []struct {
		name, prefix, text string
		want               Manifest
	}{
		{"no final newline", "", "Main-Class: A", Manifest{"main-class": "A"}},
		{"CRLF and CR", "", "A: 1\r\nB: x: y\rC: \r\n\r\n", Manifest{"a": "1", "b": "x: y", "c": ""}},
		{"wrapped within a character", "", "MAIN-CLASS: \xe4\r\n \xbd\xa0\n  b\n", Manifest{"main-class": "你 b"}},
		{"later sections", "", "A: 1\n\nName: x\nA: 2\n", Manifest{"a": "1"}},
		{"empty main section", "", "\nName: x\n", Manifest{}},
		{"after a script", "#!/bin/sh\n", "A: 1\n", Manifest{"a": "1"}},
	} {
		got, err := ReadManifest(writeJar(t, tt.prefix, manifestName, tt.text))
		if err != nil || !maps.Equal(got, tt.want) || got.Get("Main-Class") != tt.want["main-class"] {
			t.Errorf("%s: %q, %v; want %q", tt.name, got, err, tt.want)
		}
	}
}

func TestReadManifestErrors(t *testing.T) {
	for path, want := range map[string]error{
		filepath.Join(t.TempDir(), "gone.jar"): fs.ErrNotExist,
		"manifest_test.go":                     zip.ErrFormat,
		writeJar(t, "", "A.class", ""):         ErrNoManifest,
	} {
		if _, err := ReadManifest(path); !errors.Is(err, want) {
			t.Errorf("%s: %v; want %v", path, err, want)
		}
	}
	if m, err := ReadManifest(writeJar(t, "", manifestName, "Main-Class A\n")); err == nil {
		t.Errorf("a line without a colon gives %q", m)
	}
}
