package misc

import (
	"cmp"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/version"
)

const (
	rawProperties = "jdk/internal/util/SystemProps$Raw"
	ascii         = "ANSI_X3.4-1968"
	tempDir       = "/tmp" // fixed on Linux, whatever TMPDIR says
)

var properties = native.Class(rawProperties,
	native.Func0("vmProperties()[Ljava/lang/String;", vmProperties),
	native.Func0("platformProperties()[Ljava/lang/String;", platformProperties),
)

func vmProperties(t *native.Thread) (native.Handle, error) {
	cfg := t.VM().Library()
	libraryPath := "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib"
	if extra := os.Getenv("LD_LIBRARY_PATH"); extra != "" {
		libraryPath = extra + ":" + libraryPath
	}
	pairs := []string{
		"java.home", t.VM().JavaHome(),
		"java.class.path", "",
		"java.library.path", libraryPath,
		"sun.boot.library.path", filepath.Join(t.VM().JavaHome(), "lib"),
		"java.vm.name", vm.Name,
		"java.vm.version", version.String(),
		"java.vm.vendor", "The Tenure authors",
		"java.vm.specification.name", "Java Virtual Machine Specification",
		"java.vm.specification.vendor", "Oracle Corporation",
		"java.vm.specification.version", strconv.Itoa(t.VM().JavaVersion()),
		"jdk.debug", "release",
	}
	if t.VM().Compiler() == nil {
		pairs = append(pairs, "java.vm.info", "interpreted mode")
	} else {
		pairs = append(pairs, "java.vm.info", "mixed mode", "sun.management.compiler", "Tenure 64-Bit Compiler")
	}
	for _, p := range cfg.Properties {
		pairs = append(pairs, p.Key, p.Value)
	}
	return t.NewStrings(pairs)
}

// platformProperties fills an array whose order the library's own constants give.
func platformProperties(t *native.Thread) (native.Handle, error) {
	values, err := platformValues(t.VM())
	if err != nil {
		return native.Null, err
	}
	raw := t.VM().Classes.Boot.Find(rawProperties)
	byIndex := make([]string, t.Get(native.Null, raw.LibraryField(library.RawPropertyCount)).Int())
	for name, value := range values {
		if f := raw.FindField("_"+name+"_NDX", "I"); f != nil {
			byIndex[t.Get(native.Null, f).Int()] = value
		}
	}
	return t.BuildArray(t.VM().Classes.Boot.Find("java/lang/String"), len(byIndex), func(i int) (native.Handle, error) {
		if byIndex[i] == "" {
			return native.Null, nil
		}
		return t.NewString(byIndex[i])
	})
}

func platformValues(machine *vm.VM) (map[string]string, error) {
	cfg := machine.Library()
	dir, err := unix.Getwd()
	if err != nil {
		return nil, class.Errorf("Error", "Properties init: Could not determine current working directory.")
	}
	var system unix.Utsname
	if err := unix.Uname(&system); err != nil {
		return nil, err
	}
	encoding := localeOf("LC_CTYPE").encoding
	names := encoding
	if cfg.PreferUTF8 {
		if names = "UTF-8"; encoding == ascii {
			encoding = names
		}
	}
	values := map[string]string{
		"file_encoding": encoding, "native_encoding": encoding, "sun_jnu_encoding": names,
		"file_separator": "/", "path_separator": ":", "line_separator": "\n",
		"os_name": unix.ByteSliceToString(system.Sysname[:]), "os_version": unix.ByteSliceToString(system.Release[:]),
		"os_arch":             strings.Replace(runtime.GOARCH, "arm64", "aarch64", 1),
		"sun_arch_data_model": "64", "sun_cpu_endian": "little", "sun_io_unicode_encoding": "UnicodeLittle",
		"java_io_tmpdir": tempDir, "user_dir": dir, "user_name": "?", "user_home": "?",
	}
	if account, err := user.LookupId(strconv.Itoa(os.Getuid())); err == nil {
		values["user_name"], values["user_home"] = account.Username, account.HomeDir
	}
	for use, category := range map[string]string{"display": "LC_MESSAGES", "format": "LC_CTYPE"} {
		l := localeOf(category)
		values[use+"_language"], values[use+"_country"] = l.language, l.country
	}
	streams := machine.Streams()
	for name, stream := range map[string]*os.File{"stdin": streams.Stdin, "stdout": streams.Stdout, "stderr": streams.Stderr} {
		if _, err := unix.IoctlGetTermios(int(stream.Fd()), unix.TCGETS); err == nil {
			values[name+"_encoding"], values["sun_"+name+"_encoding"] = encoding, encoding
		}
	}
	return values, nil
}

type locale struct{ language, country, encoding string }

// localeOf reads language_COUNTRY.encoding@variant from the environment. With
// no C library to ask, it takes any locale as installed.
func localeOf(category string) locale {
	name, _, _ := strings.Cut(cmp.Or(os.Getenv("LC_ALL"), os.Getenv(category), os.Getenv("LANG"), "C"), "@")
	if name == "C" || name == "POSIX" {
		return locale{"en", "US", ascii}
	}
	var l locale
	name, l.encoding, _ = strings.Cut(name, ".")
	if l.language, l.country, _ = strings.Cut(name, "_"); l.language == "C" {
		l.language = "en"
	}
	if l.encoding = cmp.Or(strings.ToUpper(l.encoding), "ISO-8859-1"); l.encoding == "UTF8" {
		l.encoding = "UTF-8"
	}
	return l
}

// initAgentProperties tells a tool that attaches how the VM was started.
func initAgentProperties(t *native.Thread, properties native.Handle) (native.Handle, error) {
	cfg := t.VM().Library()
	command, _ := cfg.Property("sun.java.command")
	for _, p := range [][]string{{"sun.java.command", command}, {"sun.jvm.flags", ""}, {"sun.jvm.args", strings.Join(cfg.Arguments, " ")}} {
		pair, err := t.NewStrings(p)
		if err == nil {
			_, err = t.CallMethod(properties, "put(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", t.Element(pair, 0), t.Element(pair, 1))
		}
		if err != nil {
			return native.Null, err
		}
	}
	return properties, nil
}
