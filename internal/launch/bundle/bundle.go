// Package bundle makes what a program needs to run where no Java is installed.
//
// A bundle is a Java home: the JDK's jlink writes an image of the modules that the
// program's classes name, and all but its native code is copied, with the licences. The
// program's jars go in the folder app, and [jdk.BundleList] lists them. It has no symbolic
// link, which go:embed would leave out.
//
// An executable is a copy of Tenure with a bundle after it, as a zip archive.
package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/classpath"
	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/platform/files"
)

// Options describe a bundle.
type Options struct {
	JDK       jdk.JDK
	ClassPath []string // jars and folders
	Modules   []string // in place of those that the classes name
	Added     []string // more modules
}

const appFolder = "app"

// Write makes a bundle, and returns its modules. The folder must be missing, empty or a
// bundle, and is replaced only by a whole one.
func Write(ctx context.Context, folder string, o Options) (modules []string, err error) {
	if folder, err = filepath.Abs(folder); err != nil {
		return nil, err
	}
	if present, err := os.ReadDir(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	} else if _, err := os.Stat(filepath.Join(folder, jdk.BundleList)); err != nil && len(present) > 0 {
		return nil, fmt.Errorf("will not replace %s, which is not a bundle; remove it, or choose another name", folder)
	}
	sources, err := gather(o.ClassPath, folder)
	if err != nil {
		return nil, err
	}
	if modules = o.Modules; len(modules) == 0 {
		if modules, err = modulesNamed(o.JDK, sources); err != nil {
			return nil, err
		}
	}
	modules = slices.Compact(slices.Sorted(slices.Values(slices.Concat(modules, o.Added, []string{"java.base"}))))
	if err := os.MkdirAll(filepath.Dir(folder), 0o777); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(folder), ".tenure-")
	if err != nil {
		return nil, err
	}
	defer files.RemoveAll(scratch)
	draft := filepath.Join(scratch, "draft")
	if err := link(ctx, o.JDK, modules, filepath.Join(scratch, "linked"), draft); err != nil {
		return nil, err
	}
	var list strings.Builder
	for _, s := range sources {
		if err := copyTree(s.from, filepath.Join(draft, appFolder, s.name), nil); err != nil {
			return nil, err
		} else if s.listed {
			list.WriteString(path.Join(appFolder, s.name) + "\n")
		}
	}
	if err := errors.Join(ctx.Err(), os.WriteFile(filepath.Join(draft, jdk.BundleList), []byte(list.String()), 0o666)); err != nil {
		return nil, err
	}
	if err := os.Rename(folder, filepath.Join(scratch, "old")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return modules, os.Rename(draft, folder)
}

// A source is a jar or folder of the program's.
type source struct {
	from, name string // name is within appFolder
	listed     bool   // or else a manifest's Class-Path leads to it
}

func gather(entries []string, output string) (sources []source, _ error) {
	var pending []source
	for _, entry := range entries {
		from, err := filepath.Abs(entry)
		if err != nil {
			return nil, err
		}
		pending = append(pending, source{from, filepath.Base(from), true})
	}
	for ; len(pending) > 0; pending = pending[1:] {
		s := pending[0]
		info, err := os.Stat(s.from)
		i := slices.IndexFunc(sources, func(other source) bool { return other.name == s.name })
		switch {
		case err != nil && !s.listed, i >= 0 && sources[i].from == s.from:
			continue // as java does
		case err != nil:
			return nil, err
		case i >= 0:
			return nil, fmt.Errorf("%s and %s have the same name", sources[i].from, s.from)
		case !filepath.IsLocal(s.name):
			return nil, fmt.Errorf("a manifest's Class-Path leads out of its jar's folder, to %s", s.from)
		case strings.ContainsAny(s.name, string(os.PathListSeparator)+"\n"):
			return nil, fmt.Errorf("%q has a line break or a %q in its name", s.from, os.PathListSeparator)
		case isWithin(output, s.from):
			return nil, fmt.Errorf("the bundle would lie within %s, which it holds", s.from)
		}
		if sources = append(sources, s); info.IsDir() {
			continue
		}
		manifest, err := classpath.ReadManifest(s.from)
		if err != nil && !errors.Is(err, classpath.ErrNoManifest) {
			return nil, err
		}
		for word := range strings.FieldsSeq(manifest.Get("Class-Path")) {
			// An absolute one means the same in a bundle.
			if u, err := url.Parse(word); err == nil && u.Scheme == "" && !path.IsAbs(u.Path) && path.Clean(u.Path) != "." {
				pending = append(pending, source{filepath.Join(filepath.Dir(s.from), u.Path), path.Join(path.Dir(s.name), u.Path), false})
			}
		}
	}
	return sources, nil
}

func isWithin(path, folder string) bool {
	name, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(name)
}

// link runs jlink, and copies from its output what Tenure uses.
func link(ctx context.Context, library jdk.JDK, modules []string, linked, home string) error {
	compression := "zip-9"
	if library.Feature < 21 {
		compression = "2"
	}
	jlink := exec.CommandContext(ctx, library.Tool("jlink"), "-J-XX:TieredStopAtLevel=1", "--add-modules", strings.Join(modules, ","), "--output", linked,
		"--compress="+compression+":filter="+afterBoot, "--strip-java-debug-attributes", "--no-header-files", "--no-man-pages", "--exclude-files=**"+filepath.Ext(files.Library("")))
	if output, err := jlink.CombinedOutput(); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the JDK in %s has no jlink: a bundle needs a whole JDK", library.Home)
	} else if err != nil {
		return fmt.Errorf("jlink: %s", cmp.Or(strings.TrimSpace(string(output)), err.Error()))
	}
	unused := []string{"bin", "lib/server", "lib/jspawnhelper", "lib/jexec", "lib/classlist", "lib/jvm.cfg", "lib/jrt-fs.jar", "lib/jvm.lib", "lib/jawt.lib"}
	if err := copyTree(linked, home, unused); err != nil {
		return err
	}
	// Debian keeps the JDK's licence with its documentation.
	if err := copyTree(filepath.Join(library.Home, "docs", "copyright"), filepath.Join(home, "legal", "copyright"), nil); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// afterBoot matches the resources that are compressed. Nearly all that a VM reads as it
// boots lies in the other packages.
const afterBoot = `regex:(?!/java\.base/(java/(lang|lang/ref|lang/module|util|util/concurrent|io)|jdk/internal/(misc|module|loader))/[^/]*$).*`

// copyTree copies a file or folder without some names in it, and follows symbolic links.
func copyTree(from, to string, without []string) error {
	var visit func(name string) error
	visit = func(name string) error {
		source, target := filepath.Join(from, name), filepath.Join(to, name)
		info, err := os.Stat(source) // which also ends a cycle of links
		switch {
		case slices.Contains(without, name):
			return nil
		case err != nil:
			return err
		case info.Mode().IsRegular():
			return files.Copy(source, target)
		case !info.IsDir():
			return fmt.Errorf("%s is neither a file nor a folder", source)
		}
		entries, err := os.ReadDir(source)
		for i := 0; err == nil && i < len(entries); i++ {
			err = visit(path.Join(name, entries[i].Name()))
		}
		return errors.Join(err, os.MkdirAll(target, 0o777))
	}
	return visit(".")
}
