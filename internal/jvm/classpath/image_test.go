package classpath_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/classpath"
	"github.com/tenure/tenure/internal/jvm/classtest"
)

func TestFind(t *testing.T) {
	image := classtest.Image(t)
	for _, tt := range []struct {
		module, name string
		found        bool
	}{
		{"java.base", "java/lang/Object.class", true},
		{"java.base", "module-info.class", true},
		{"java.sql", "java/lang/Object.class", false},
		{"java.base", "java/lang/Object", false},
		{"java.base", strings.Repeat("long/", 100), false},
		{"", "", false},
	} {
		data, found, err := image.Find(tt.module, tt.name)
		if err != nil || found != tt.found || bytes.HasPrefix(data, []byte("\xca\xfe\xba\xbe")) != tt.found {
			t.Errorf("Find(%s, %s) = %d bytes, %v, %v", tt.module, tt.name, len(data), found, err)
		}
	}
}

func TestHoldsOnlyItsOwnBytes(t *testing.T) {
	image := classtest.Image(t)
	whole := image.Bytes()
	if !image.Holds(whole) || !image.Holds(whole[len(whole)-1:]) || image.Holds(bytes.Clone(whole[:8])) || image.Holds(nil) {
		t.Error("it is wrong about its first, its last or other bytes")
	}
}

func TestModuleOf(t *testing.T) {
	image := classtest.Image(t)
	for pkg, want := range map[string]string{
		"java/lang": "java.base", "java/sql": "java.sql",
		"sun/reflect": "jdk.unsupported", // java.base has only folders there
		"java":        "", "java.lang": "", "absent": "", "": "",
	} {
		if got, ok := image.ModuleOf(pkg); got != want || ok != (want != "") {
			t.Errorf("ModuleOf(%q) = %q, %v; want %q", pkg, got, ok, want)
		}
	}
}

func TestCompressedImagesHoldTheSameClasses(t *testing.T) {
	classes := classtest.Library(t, "java.logging")
	for _, level := range []string{"1", "2"} { // compact-cp and zip
		dir := filepath.Join(t.TempDir(), "linked")
		classtest.Tool(t, "jlink", "-J-XX:TieredStopAtLevel=1", "--add-modules", "java.logging",
			"--compress", level+":filter=/java.logging/**", "--output", dir)
		image, err := classpath.OpenImage(filepath.Join(dir, "lib", "modules"))
		if err != nil {
			t.Fatal(err)
		}
		for name, want := range classes {
			if got, _, err := image.Find("java.logging", name+".class"); !bytes.Equal(got, want) {
				t.Errorf("level %s: %s differs: %v", level, name, err)
			}
		}
		if bytes.Contains(image.Bytes(), classes["java/util/logging/Level"]) {
			t.Errorf("level %s: the image is not compressed", level)
		}
		if err := image.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestDamagedImageNamesItsPath(t *testing.T) {
	whole := classtest.Image(t).Bytes()
	for _, tt := range []struct {
		data []byte
		want string
	}{
		{nil, "damaged or cut short"},
		{whole[:1000], "damaged or cut short"},
		{whole[:4<<20], "reading java.sql/java/sql/Date.class: the image is damaged"},
		{whole[4:1000], "not an image"},
		{append(whole[:4:4], make([]byte, 100)...), "image version 0.0"},
	} {
		path := filepath.Join(t.TempDir(), "modules")
		if err := os.WriteFile(path, tt.data, 0o600); err != nil {
			t.Fatal(err)
		}
		image, err := classpath.OpenImage(path)
		if err == nil {
			_, _, err = image.Find("java.sql", "java/sql/Date.class")
			if err := image.Close(); err != nil {
				t.Error(err)
			}
		}
		if err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%d bytes: %v; want %s", len(tt.data), err, tt.want)
		}
	}
}
