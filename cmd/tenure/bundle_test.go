package main

import (
	"archive/zip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenure/tenure"
	"github.com/tenure/tenure/internal/jvm/classtest"
)

// TestBundle runs one bundle both ways, as an executable and in a Go program, with no JDK to be found.
func TestBundle(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	source, jar, exe := filepath.Join(dir, "Sum.java"), filepath.Join(dir, "我的 sum.jar"), filepath.Join(dir, "sum")
	const program = `public class Sum {
		static String of(String a, String b) { return "= " + new java.math.BigInteger(a).add(new java.math.BigInteger(b)); }
		public static void main(String[] a) { System.out.println(of(a[0], a[1]) + " " + System.getProperty("unit")); }
	}`
	if err := os.WriteFile(source, []byte(program), 0o666); err != nil {
		t.Fatal(err)
	}
	classtest.Tool(t, "javac", "-d", dir, source)
	classtest.Tool(t, "jar", "-cfe", filepath.Join(dir, "sum.jar"), "Sum", "-C", dir, "Sum.class")
	if err := os.Rename(filepath.Join(dir, "sum.jar"), jar); err != nil {
		t.Fatal(err)
	}
	bundle := func(option string) ([]byte, error) {
		return exec.Command(binary(), "bundle", "--exe", exe, "--option", option, "-jar", jar).CombinedOutput()
	}
	if output, err := bundle("-Xmx32q"); err == nil || !strings.Contains(string(output), "--option: Invalid maximum heap size") {
		t.Errorf("with a bad option: %v\n%s", err, output)
	}
	if output, err := bundle("-Dunit=apples"); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	run := exec.Command(exe, "40", "2")
	run.Env = []string{}
	if output, err := run.CombinedOutput(); err != nil || string(output) != "= 42 apples\n" {
		t.Errorf("the executable: %v\n%s", err, output)
	}

	archive, err := zip.OpenReader(exe)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	if err := os.CopyFS(filepath.Join(dir, "java"), archive); err != nil {
		t.Fatal(err)
	}
	vm, err := tenure.New(t.Context(), tenure.Config{FS: os.DirFS(dir), JavaHome: "java"})
	if err != nil {
		t.Fatal(err)
	}
	defer vm.Close()
	if got, err := vm.Call(t.Context(), "Sum", "of", "1", "2"); got != "= 3" {
		t.Errorf("in a Go program: %v, %v", got, err)
	}
}
