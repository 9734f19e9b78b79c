//go:build linux

package settings

import (
	"cmp"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/files"
)

const ascii = "ANSI_X3.4-1968"

// debianRelease matches the release file of a JDK that Debian or Ubuntu has built.
const debianRelease = `(?m)^IMPLEMENTOR="(Debian|Ubuntu|Private Build)"`

// LibraryPath returns java.library.path, as the JDK's own java has it.
func LibraryPath(javaHome string) string {
	path := "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib"
	release, _ := os.ReadFile(filepath.Join(javaHome, "release")) // without one it is not Debian's
	if regexp.MustCompile(debianRelease).Match(release) {
		arch := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH] + "-linux-gnu"
		path = "/usr/java/packages/lib:/usr/lib/" + arch + "/jni:/lib/" + arch + ":/usr/lib/" + arch + ":/usr/lib/jni:/lib:/usr/lib"
	}
	if extra := os.Getenv("LD_LIBRARY_PATH"); extra != "" {
		path = extra + ":" + path
	}
	return path
}

// Properties returns what the system says of itself, the user and the locale.
func Properties(machine *vm.VM) (map[string]string, error) {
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
		"java_io_tmpdir": files.SharedTemp(), "user_dir": dir, "user_name": "?", "user_home": "?",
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
	maps.DeleteFunc(values, func(_, value string) bool { return value == "" })
	return values, nil
}

type locale struct{ language, country, encoding string }

// localeOf reads language_COUNTRY.encoding@variant from the environment. With no C
// library to ask, it takes any locale as installed that could be, and the others for C.
func localeOf(category string) locale {
	name, variant, _ := strings.Cut(cmp.Or(os.Getenv("LC_ALL"), os.Getenv(category), os.Getenv("LANG"), "C"), "@")
	var l locale
	place, encoding, _ := strings.Cut(name, ".")
	l.language, l.country, _ = strings.Cut(place, "_")
	l.encoding = charsetOf(cmp.Or(encoding, l.impliedEncoding(variant)))
	switch {
	case l.encoding == "" || name == "C" || l.language != "C" && !isLanguage(l.language):
		return locale{"en", "US", ascii}
	case l.language == "C":
		l.language = "en"
	}
	return l
}

func isLanguage(code string) bool {
	return (len(code) == 2 || len(code) == 3) && code == strings.ToLower(code)
}

// impliedEncoding returns what the C library's locales use when their name has no encoding.
func (l locale) impliedEncoding(variant string) string {
	if variant == "euro" && l.language != "el" {
		return "ISO-8859-15"
	}
	// A place comes before its language.
	const users = "KOI8-U:ru_UA,uk BIG5:zh_TW BIG5-HKSCS:zh_HK GB2312:zh EUC-JP:ja EUC-KR:ko TIS-620:th CP1251:be,bg CP1255:yi " +
		"ISO-8859-2:bs,cs,hr,hsb,hu,pl,ro,sk,sl ISO-8859-3:mt ISO-8859-5:mk,ru ISO-8859-6:ar ISO-8859-7:el ISO-8859-8:he " +
		"ISO-8859-9:ku,tr ISO-8859-13:lt,lv,mi ISO-8859-15:an,ast,ca_AD,ca_FR,ca_IT,gd,mg"
	for entry := range strings.FieldsSeq(users) {
		encoding, list, _ := strings.Cut(entry, ":")
		if names := strings.Split(list, ","); slices.Contains(names, l.language+"_"+l.country) || slices.Contains(names, l.language) {
			return encoding
		}
	}
	return "ISO-8859-1"
}

// charsetOf returns the library's name for a locale's encoding, in whose spelling case
// and punctuation do not count; or "" if java.base has no such charset.
func charsetOf(encoding string) string {
	const charsets = "UTF-8 ISO-8859-1 ISO-8859-2 ISO-8859-3 ISO-8859-4 ISO-8859-5 ISO-8859-6 ISO-8859-7 ISO-8859-8 ISO-8859-9 " +
		"ISO-8859-13 ISO-8859-15 ISO-8859-16 KOI8-R KOI8-U CP1250 CP1251 CP1252 CP1255 CP1256 TIS-620 " +
		"EUC-KR EUC-TW SJIS SHIFT_JIS GB2312 GBK GB18030 BIG5 BIG5-HKSCS"
	bare := func(s string) string { return strings.ReplaceAll(strings.ReplaceAll(s, "-", ""), "_", "") }
	if strings.EqualFold(bare(encoding), "EUCJP") || strings.EqualFold(encoding, "UJIS") {
		return "EUC-JP-LINUX" // java's name for the system's variant
	}
	for name := range strings.FieldsSeq(charsets) {
		if strings.EqualFold(bare(name), bare(encoding)) {
			return name
		}
	}
	return ""
}
