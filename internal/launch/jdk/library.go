package jdk

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// CCompiler returns the name of the system's C compiler.
func CCompiler() string { return cmp.Or(os.Getenv("CC"), "cc") }

// BuildLibrary returns the command that makes Name.c into the JNI library Name, in a folder.
func (j JDK) BuildLibrary(ctx context.Context, source, folder string) *exec.Cmd {
	include, name := filepath.Join(j.Home, "include"), strings.TrimSuffix(filepath.Base(source), ".c")
	return exec.CommandContext(ctx, CCompiler(), "-shared", "-fPIC", "-O1", "-pthread", "-I"+include, "-I"+filepath.Join(include, runtime.GOOS),
		"-o", filepath.Join(folder, "lib"+name+".so"), source)
}
