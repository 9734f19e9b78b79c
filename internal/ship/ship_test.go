// Package ship tests the ways in which Tenure reaches its users, from a git
// repository made of the working tree. It needs tools that make test supplies.
package ship

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	"debug/macho"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const (
	checkout = "../.."
	module   = "github.com/tenure/tenure"
)

var (
	goreleaser = flag.String("goreleaser", "", "the path of goreleaser")
	qemu       = flag.String("qemu", "", "the path of qemu-aarch64")
)

func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return strings.TrimSpace(string(output))
}

// snapshot commits the working tree to a new repository.
func snapshot(t *testing.T) (repository, commit string) {
	repository = t.TempDir()
	tree, err := filepath.Abs(checkout)
	if err != nil {
		t.Fatal(err)
	}
	git := func(args ...string) string {
		return run(t, repository, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}, "git", args...)
	}
	git("init", "--quiet")
	git("--work-tree", tree, "add", "--all")
	git("-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "--quiet", "--message", "Snapshot")
	git("checkout", "--quiet", "--", ".")
	git("remote", "add", "origin", "https://"+module)
	return repository, git("rev-parse", "HEAD")
}

func TestShipping(t *testing.T) {
	if *goreleaser == "" || *qemu == "" {
		t.Skip("make test runs this, with -goreleaser and -qemu")
	}
	repository, commit := snapshot(t)
	explains := func(t *testing.T, tenure string) {
		elsewhere := t.TempDir()
		if err := os.CopyFS(elsewhere, os.DirFS(filepath.Join(checkout, "examples"))); err != nil {
			t.Fatal(err)
		}
		if version := run(t, elsewhere, nil, tenure, "version"); !strings.Contains(version, "+"+commit[:7]) {
			t.Errorf("the version %q does not name the commit %s", version, commit)
		}
		report := run(t, elsewhere, nil, tenure, "explain", "--html", "run.html", "-Xms20m", "-Xmx20m", "-Xmn10m", "Demo.java")
		page, err := os.ReadFile(filepath.Join(elsewhere, "run.html"))
		if !strings.Contains(report, "Demo.java:") || !strings.Contains(string(page), "<script") {
			t.Errorf("no line of the program in the report, or no page (%v):\n%s", err, report)
		}
	}

	t.Run("go install", func(t *testing.T) {
		// The other modules come from this machine's cache, so nothing is fetched.
		cache, home := run(t, checkout, nil, "go", "env", "GOMODCACHE"), t.TempDir()
		run(t, checkout, nil, "go", "mod", "download")
		run(t, home, []string{
			"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
			"GIT_ALLOW_PROTOCOL=file", "GONOPROXY=" + module, "GOPROXY=file://" + filepath.Join(cache, "cache", "download"), "GOSUMDB=off",
			"GOMODCACHE=" + filepath.Join(home, "modules"), "GOBIN=" + home, "GOFLAGS=-modcacherw -trimpath",
		}, "go", "install", module+"/cmd/tenure@"+commit)
		explains(t, filepath.Join(home, "tenure"))
	})

	run(t, repository, nil, *goreleaser, "release", "--snapshot")
	unpack := func(t *testing.T, arch string) string {
		dir := t.TempDir()
		run(t, dir, nil, "tar", "xf", filepath.Join(repository, "dist", "tenure_linux_"+arch+".tar.gz"))
		return filepath.Join(dir, "tenure")
	}
	t.Run("archive", func(t *testing.T) { explains(t, unpack(t, runtime.GOARCH)) })
	t.Run("static", func(t *testing.T) {
		explains(t, unpack(t, runtime.GOARCH+"_static"))
		for _, arch := range []string{"amd64", "arm64"} {
			file, err := elf.Open(unpack(t, arch+"_static"))
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
				t.Errorf("the static command for %s needs a loader", arch)
			}
		}
	})
	t.Run("other systems", func(t *testing.T) {
		archive, err := zip.OpenReader(filepath.Join(repository, "dist", "tenure_windows_amd64.zip"))
		if err != nil {
			t.Fatal(err)
		}
		defer archive.Close()
		if program, err := fs.ReadFile(archive, "tenure.exe"); !bytes.HasPrefix(program, []byte("MZ")) {
			t.Errorf("the zip has no program for Windows (%v)", err)
		}
		dir := t.TempDir()
		run(t, dir, nil, "tar", "xf", filepath.Join(repository, "dist", "tenure_darwin_arm64.tar.gz"))
		if program, err := macho.Open(filepath.Join(dir, "tenure")); err != nil || program.Cpu != macho.CpuArm64 || program.Close() != nil {
			t.Errorf("the archive has no program for Apple's processors (%v)", err)
		}
	})
	t.Run("arm64", func(t *testing.T) {
		t.Setenv("CC", "aarch64-linux-gnu-gcc")
		runCases(t, []string{*qemu, "-L", "/usr/aarch64-linux-gnu", unpack(t, "arm64"), "run"}, loadCases(t,
			"lang/Hello", "lang/Floats", "lang/FloatComparisons", "lang/Integers", "lang/Dispatch", "lang/Exceptions", "interop/JniCalls", "interop/JniTable", "interop/JniThreads"))
	})
}
