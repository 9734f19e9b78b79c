package recorder

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/platform/files"
	"github.com/tenure/tenure/internal/record/recording"
)

// A Program says which classes are the user's own.
type Program struct {
	// Packages, if there are any, are the program, with their subpackages.
	// Otherwise it is the classes in folders, and those in the main jar.
	Packages  []string
	ClassPath string
	MainJar   string // as given to -jar
	MainClass string // its jar is the main one, if the class path has no folder
}

// A jar or war of Spring Boot's has the framework's launcher at its top, and the program in a folder.
const springLauncher = "org/springframework/boot/loader/"

var nestedClasses = regexp.MustCompile(`!/?(BOOT|WEB)-INF/classes/?!/$`)

// SetsSites implements ir.Sites.
func (r *Recorder) SetsSites(m *class.Method) bool { return !isGenerated(m) && r.Owns(m.Class) }

// isGenerated reports whether the compiler wrote all of a method, which so has no line
// that anyone could change. A lambda's body is synthetic too, but somebody wrote it.
func isGenerated(m *class.Method) bool {
	c := m.Class
	switch {
	case m.Flags.Has(classfile.Bridge):
		return true
	case m.Flags.Has(classfile.Synthetic):
		return strings.HasPrefix(m.Name, "access$") || m.Name == "$values" || m.Name == "$deserializeLambda$"
	case c.Flags.Has(classfile.Enum) && m.IsStatic():
		return m.Name == "values" && m.Descriptor == "()[L"+c.Name+";" || m.Name == "valueOf" && m.Descriptor == "(Ljava/lang/String;)L"+c.Name+";"
	}
	// A record's implicit toString passes this to a call site, and returns the result.
	const length = 7
	code := m.Code.Bytes
	return m.Name == "toString" && len(code) == length && code[0] == byte(bytecode.Aload0) && code[1] == byte(bytecode.Invokedynamic) && c.Extends("java/lang/Record")
}

// Owns reports whether a class is part of the program.
func (r *Recorder) Owns(c *class.Class) bool {
	if c.Loader.Privileged || c.Hidden {
		return false
	}
	if packages := r.program.Packages; len(packages) > 0 {
		return slices.ContainsFunc(packages, func(p string) bool { return recording.Within("", class.Dotted(c.Name), p) })
	}
	switch origin := r.originOf(c); {
	case origin == "": // defined from bytes, which may have been read from the class path
		return slices.ContainsFunc(r.folders, func(folder string) bool {
			_, err := os.Stat(filepath.Join(folder, c.Name+".class"))
			return err == nil
		})
	case strings.HasSuffix(origin, "/"):
		return true
	case strings.HasPrefix(c.Name, springLauncher):
		return false
	default:
		if len(r.folders) == 0 && class.Dotted(c.Name) == r.program.MainClass {
			r.mainJar.CompareAndSwap(nil, new(r.realJar(origin)))
		}
		jar := r.mainJar.Load()
		return jar != nil && r.realJar(origin) == *jar
	}
}

// realJar returns the real path of an origin. Each system's class loader has its own spelling.
func (r *Recorder) realJar(origin string) string {
	path, known := r.realJars.Load(origin)
	if !known {
		path = realPath(files.FromURL(origin))
		r.realJars.Store(origin, path)
	}
	return path.(string)
}

// realPath leaves a name as it is if no file of the system's has it.
func realPath(name string) string {
	path, err := filepath.Abs(name)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return name
	}
	return path
}

// originOf returns the jar or, with a last slash, the folder that a class came from.
func (r *Recorder) originOf(c *class.Class) string {
	location := r.field(r.field(r.field(r.vm.Heap.Owner(c.ID), library.ClassDomain), library.DomainCodeSource), library.CodeSourceLocation)
	reader := r.vm.Reader()
	path, _ := url.PathUnescape(reader.GoString(r.field(location, library.URLPath))) // a bad escape gives ""
	switch protocol := reader.GoString(r.field(location, library.URLProtocol)); {
	case protocol == "file", protocol == "jar" && nestedClasses.MatchString(path):
		return path
	}
	return ""
}

func (r *Recorder) findProgram() {
	if r.program.MainJar != "" {
		r.mainJar.Store(new(realPath(r.program.MainJar)))
		return
	}
	for entry := range strings.SplitSeq(r.program.ClassPath, string(filepath.ListSeparator)) {
		if info, err := os.Stat(filepath.Clean(entry)); err == nil && info.IsDir() {
			r.folders = append(r.folders, entry)
		}
	}
}
