package jdk

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func makeHome(t *testing.T, files map[string]string) string {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func TestJavaHome(t *testing.T) {
	for _, tt := range []struct {
		name  string
		files map[string]string
		want  string // in the error
	}{
		{"class library alone", map[string]string{"release": "JAVA_VERSION=\"17.0.2\"\r\n", "lib/modules": ""}, ""},
		{"early access", map[string]string{"release": `JAVA_VERSION="17-ea"`, "lib/modules": ""}, ""},
		{"empty", nil, "is not a JDK"},
		{"no version", map[string]string{"release": "OS_NAME=x"}, "gives no JAVA_VERSION"},
		{"11", map[string]string{"release": `JAVA_VERSION="11.0.2"`, "lib/modules": ""}, "is Java 11.0.2, and Tenure needs 17"},
		{"8", map[string]string{"release": `JAVA_VERSION="1.8.0_392"`}, "is Java 1.8.0_392"},
		{"8's runtime", map[string]string{"lib/rt.jar": ""}, "Java 8 or older"},
		{"no library", map[string]string{"release": `JAVA_VERSION="17"`}, "lib/modules is missing"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Setenv("JAVA_HOME", makeHome(t, tt.files))
			j, err := Find()
			if tt.want == "" && (err != nil || j.Feature != 17) || tt.want != "" && (err == nil || !strings.Contains(err.Error(), tt.want)) {
				t.Errorf("Find() = %+v, %v; want %q", j, err, tt.want)
			}
		})
	}
}

func TestJavaOnPathIsFollowedToItsHome(t *testing.T) {
	home, bin := makeHome(t, map[string]string{"release": `JAVA_VERSION="17"`, "lib/modules": "", "bin/java": ""}), t.TempDir()
	t.Setenv("JAVA_HOME", "")
	t.Setenv("PATH", bin)
	if _, err := Find(); err == nil || !strings.Contains(err.Error(), "no JDK found") {
		t.Errorf("without java: %v", err)
	}
	if err := os.Symlink(filepath.Join(home, "bin/java"), filepath.Join(bin, "java")); err != nil {
		t.Fatal(err)
	}
	if j, err := Find(); err != nil || j.Home != home {
		t.Errorf("Find() = %+v, %v; want %s", j, err, home)
	}
}
