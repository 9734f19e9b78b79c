package tour

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/launch"
	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/platform/process"
)

// Library returns the name of the topic's source file in C, or "" if it has none.
func (t Topic) Library() string {
	name := strings.TrimSuffix(t.Source(), ".java") + ".c"
	if _, err := fs.Stat(programs, "programs/"+name); err != nil {
		return ""
	}
	return name
}

// Lacks returns what the topic needs and this machine does not have, or nil.
func (t Topic) Lacks(p lang.Printer) error {
	if t.JDK != 0 {
		if j, err := jdk.Find(); err == nil && j.Feature < t.JDK {
			return p.Errorf("it needs JDK %d or later", t.JDK)
		}
	}
	if t.Library() == "" {
		return nil
	} else if !launch.RunsNativeCode {
		return p.Errorf("only the command for Linux with glibc loads native libraries")
	} else if _, err := exec.LookPath(jdk.CCompiler()); err != nil {
		return p.Errorf("it needs a C compiler, and there is no %s", jdk.CCompiler())
	}
	return nil
}

// buildLibrary leaves the library beside the classes, and beside the source unless one is there.
func (g *Guide) buildLibrary(ctx context.Context, j jdk.JDK, source, folder string) error {
	cc := j.BuildLibrary(ctx, filepath.Join(g.scratch.Path, source), g.scratch.Path)
	var output bytes.Buffer
	cc.Stdout, cc.Stderr = &output, &output
	g.scratch.Share(cc)
	if err := process.RunTied(cc); err != nil {
		return fmt.Errorf("cannot compile %s: %w\n%s", source, err, &output)
	}
	return place(os.DirFS(g.scratch.Path), "lib"+strings.TrimSuffix(source, ".c")+".so", folder)
}
