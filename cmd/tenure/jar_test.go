package main

import (
	"archive/zip"
	"bytes"
	bin "encoding/binary"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/tenure/tenure/internal/suite"
)

// TestOddJars runs jars that are not quite in order, and that java runs all the same.
func TestOddJars(t *testing.T) {
	t.Parallel()
	j, dir := findJDK(t), t.TempDir()
	if output, err := exec.Command(j.Tool("javac"), "-encoding", "UTF-8", "-d", dir, "testdata/programs/app/Echo.java").CombinedOutput(); err != nil {
		t.Fatalf("javac: %v\n%s", err, output)
	}
	echo, err := os.ReadFile(filepath.Join(dir, "Echo.class"))
	if err != nil {
		t.Fatal(err)
	}
	const sound, end = "Main-Class: Echo\n", "PK\x05\x06"
	pack := func(manifest, comment string, padding int) []byte {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		add := func(name string, content []byte) {
			w, err := archive.CreateHeader(&zip.FileHeader{Name: name})
			if err == nil {
				_, err = w.Write(content)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		add("META-INF/MANIFEST.MF", []byte(manifest))
		add("Echo.class", echo)
		for i := range padding {
			add(strconv.Itoa(i), nil)
		}
		if err := errors.Join(archive.SetComment(comment), archive.Close()); err != nil {
			t.Fatal(err)
		}
		return packed.Bytes()
	}
	miscounted := pack(sound, "", 0)
	bin.LittleEndian.PutUint32(miscounted[len(miscounted)-14:], 1<<16|1)
	for name, jar := range map[string][]byte{
		"an end record in the comment":     pack(sound, end+" and then some more words", 0),
		"an empty archive in the comment":  pack(sound, end+string(make([]byte, 18))+".", 0),
		"a manifest that ends in NUL":      pack(sound+"\x00", "", 0),
		"a manifest with a wrong checksum": bytes.Replace(pack(sound+"A: before\n", "", 0), []byte("before"), []byte("edited"), 1),
		"too low a count of entries":       miscounted,
		"a script in front":                slices.Concat([]byte("#!/bin/sh\n"+end), pack(sound, "", 0)),
		"zip64":                            pack(sound, "", 1<<16),
	} {
		path := filepath.Join(dir, "odd.jar")
		if err := os.WriteFile(path, jar, 0o600); err != nil {
			t.Fatal(err)
		}
		run := exec.Command(binary(), "run", "-jar", path, "x")
		if *onHotSpot {
			run = exec.Command(j.Tool("java"), "-jar", path, "x")
		}
		run.Env = suite.Environment(j)
		if output, err := run.CombinedOutput(); err != nil || !bytes.HasPrefix(output, []byte("args [x]\n")) {
			t.Errorf("%s: %v\n%s", name, err, output)
		}
	}
}
