// Package source compiles one Java source file for `tenure run Main.java`.
//
// The JDK's javac does the work in a child process, so that its garbage stays
// out of the program's heap. But javac is stricter than java's own source
// launcher: it wants each public class in a file of that name, and refuses a
// byte order mark or a stray byte in a comment. So it is given clean UTF-8
// copies, one for each public class, that keep every line's number. Its
// messages and the classes' SourceFile attributes are then made to name the
// user's file again.
package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tenure/tenure/internal/platform/files"
	"github.com/tenure/tenure/internal/platform/process"
)

// A Request says what to compile, and how.
type Request struct {
	Path        string   // the source file, as the user named it
	Encoding    string   // "" is UTF-8
	Javac       string   // the compiler's path
	Options     []string // more options for it
	Diagnostics io.Writer
}

// A Program is a compiled source file. It must be closed.
type Program struct {
	MainClass string // the first top-level class
	Classes   string // the folder that holds the class files
	scratch   *files.Scratch
}

// Close removes the program's files.
func (p *Program) Close() { p.scratch.Remove() }

// Compile compiles a source file into a temporary folder. The compiler's errors
// and warnings go to r.Diagnostics.
func Compile(ctx context.Context, r Request) (*Program, error) {
	text, err := read(r.Path, r.Encoding)
	if err != nil {
		return nil, err
	}
	file, badLine := scan(text)
	if file == nil {
		return nil, fmt.Errorf("%s:%d: error: a byte that is not valid %s. Save the file as UTF-8, or name its encoding, as in --encoding GBK",
			r.Path, badLine, encodingName(r.Encoding))
	}
	if len(file.types) > maxTypes {
		return nil, fmt.Errorf("error: %s declares more than %d top-level classes, the limit for a source file", r.Path, maxTypes)
	}
	dir, err := files.NewScratch()
	if err != nil {
		return nil, fmt.Errorf("error: no temporary folder to compile %s in: %w", r.Path, err)
	}
	p := &Program{Classes: filepath.Join(dir.Path, "classes"), scratch: dir}
	if err := p.build(ctx, r, file); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Program) build(ctx context.Context, r Request, file *outline) error {
	if err := os.Mkdir(p.Classes, 0o700); err != nil {
		return fmt.Errorf("error: %w", err)
	}
	var copies, renames []string
	units := file.units()
	for _, u := range units {
		path := filepath.Join(p.scratch.Path, u.name)
		if err := os.WriteFile(path, u.text, 0o600); err != nil {
			return fmt.Errorf("error: %w", err)
		}
		copies, renames = append(copies, path), append(renames, path, r.Path)
	}
	var output strings.Builder
	javac, err := p.javac(ctx, r, copies)
	if err != nil {
		return fmt.Errorf("error: %w", err)
	}
	javac.Stdout, javac.Stderr = &output, &output
	err = process.RunTied(javac)
	_, _ = strings.NewReplacer(renames...).WriteString(r.Diagnostics, output.String())
	if _, ran := errors.AsType[*exec.ExitError](err); ran {
		return errors.New("error: compilation failed")
	} else if err != nil {
		return fmt.Errorf("error: running a source file needs a JDK's compiler: %w", err)
	}
	if p.MainClass = file.mainClass(); p.MainClass == "" {
		return errors.New("error: no class declared in source file")
	}
	if name := filepath.Base(r.Path); len(units) > 1 || units[0].name != name {
		return p.attributeTo(name)
	}
	return nil
}

// javac gets its words in a file, since on Windows its command line holds only the characters of the system's code page.
func (p *Program) javac(ctx context.Context, r Request, paths []string) (*exec.Cmd, error) {
	file := filepath.Join(p.scratch.Path, "arguments")
	folder, named := "", file
	if process.WideText && strings.ContainsFunc(file, func(c rune) bool { return c > unicode.MaxASCII }) { // nor may it hold that file's path
		folder, named = filepath.Split(file)
		r.Options = withAbsolutePaths(r.Options)
	}
	var words strings.Builder
	for _, word := range slices.Concat([]string{
		"-g", "-encoding", "UTF-8", "-proc:none", "-Xdiags:verbose", "-Xlint:deprecation,unchecked,overrides,-options",
		// The source path is an empty folder: sources beside the classes of the class path are not compiled.
		"-d", p.Classes, "--source-path", p.Classes,
	}, r.Options, paths) {
		words.WriteString(`"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(word) + "\"\n")
	}
	if err := os.WriteFile(file, []byte(words.String()), 0o600); err != nil {
		return nil, err
	}
	// The compiler's run is short, and should leave no counter file. Its VM's warnings are not about the source.
	cmd := exec.CommandContext(ctx, r.Javac, "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-XX:-UsePerfData", "-J-XX:-PrintWarnings",
		"-J-Dfile.encoding=UTF-8", "-J-Dstdout.encoding=UTF-8", "-J-Dstderr.encoding=UTF-8", "@"+named)
	cmd.Dir = folder
	// Options in the environment are meant for the program. The locale decides which file names javac can spell.
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "JAVA_TOOL_OPTIONS" || name == "_JAVA_OPTIONS" || name == "JDK_JAVAC_OPTIONS"
	}), "LC_ALL=C.UTF-8")
	p.scratch.Share(cmd)
	return cmd, nil
}

// withAbsolutePaths returns options that mean the same in another folder.
func withAbsolutePaths(options []string) []string {
	options = slices.Clone(options)
	for i, option := range options {
		name, list, _ := strings.Cut(option, "=")
		if !strings.HasSuffix(name, "-path") {
			continue
		}
		entries := strings.Split(list, string(filepath.ListSeparator))
		for j, entry := range entries {
			if entry == "" && name != "--class-path" { // only there is it the current folder
				continue
			}
			if path, err := filepath.Abs(entry); err == nil { // or else it names no file
				entries[j] = path
			}
		}
		options[i] = name + "=" + strings.Join(entries, string(filepath.ListSeparator))
	}
	return options
}

// attributeTo makes every class say that it came from the named file.
func (p *Program) attributeTo(name string) error {
	return filepath.WalkDir(p.Classes, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		class, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(path, withSourceFile(class, name), 0o600)
	})
}

// A unit is one file for javac.
type unit struct {
	name string
	text []byte
}

// units divides the file so that no unit has two public types. The first unit
// keeps all but the second and later of them. Each of those gets a unit with the
// package and imports, and with blank lines in place of what came between.
func (o *outline) units() []unit {
	units := []unit{{name: "Source.java"}}
	named, next := false, 0
	for _, t := range o.types {
		name := t.name + ".java"
		switch {
		case !t.public:
		case !named:
			units[0].name, named = name, true
		case !slices.ContainsFunc(units, func(u unit) bool { return u.name == name }): // a duplicate stays, for javac to report
			imports := o.types[0].start
			units = append(units, unit{name, slices.Concat(o.text[:imports], lineBreaks(o.text[imports:t.start]), o.text[t.start:t.end])})
			units[0].text = append(append(units[0].text, o.text[next:t.start]...), lineBreaks(o.text[t.start:t.end])...)
			next = t.end
		}
	}
	units[0].text = append(units[0].text, o.text[next:]...)
	return units
}

func lineBreaks(text []byte) []byte {
	return bytes.Repeat([]byte("\n"), countLineBreaks(text))
}

func countLineBreaks(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}
