//go:build windows

package settings

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/dll"
	"github.com/tenure/tenure/internal/platform/process"
)

// LibraryPath returns java.library.path, as the JDK's own java has it.
func LibraryPath(javaHome string) string {
	root, _ := windows.GetWindowsDirectory() // neither can fail
	system, _ := windows.GetSystemDirectory()
	folders := []string{filepath.Join(javaHome, "bin"), root + `\Sun\Java\bin`, system, root}
	if path, ok := os.LookupEnv("PATH"); ok {
		folders = append(folders, path)
	}
	return strings.Join(append(folders, "."), ";")
}

// Properties returns what the system says of itself, the user and the locale.
func Properties(machine *vm.VM) (map[string]string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, class.Errorf("Error", "Properties init: Could not determine current working directory.")
	}
	temp, err := win32.Fill(func(buffer *uint16, size uint32) (uint32, error) { return windows.GetTempPath(size, buffer) })
	if err != nil {
		return nil, err
	}
	user, _ := process.UserName()                                         // it is then unknown
	home, _ := windows.GetCurrentProcessToken().GetUserProfileDirectory() // likewise; asking the shell would load its windows
	system, format, display := windows.RtlGetVersion(), localeOf(userLocale()), localeOf(displayLocale())
	encoding := win32.SystemCharset(windows.GetACP())
	if encoding == "MS950" && format.country == "HK" {
		encoding = "MS950_HKSCS"
	}
	values := map[string]string{
		"file_encoding": encoding, "native_encoding": encoding, "sun_jnu_encoding": encoding,
		"file_separator": `\`, "path_separator": ";", "line_separator": "\r\n",
		"os_name": systemName(system), "os_version": fmt.Sprintf("%d.%d", system.MajorVersion, system.MinorVersion),
		"sun_os_patch_level": windows.UTF16ToString(system.CsdVersion[:]),
		"os_arch":            runtime.GOARCH, "sun_cpu_isalist": runtime.GOARCH,
		"sun_arch_data_model": "64", "sun_cpu_endian": "little", "sun_io_unicode_encoding": "UnicodeLittle",
		"java_io_tmpdir": temp, "user_dir": dir, "user_name": cmp.Or(user, "unknown"), "user_home": cmp.Or(home, `C:\`),
	}
	for use, l := range map[string]locale{"display": display, "format": format} {
		values[use+"_language"], values[use+"_script"], values[use+"_country"], values[use+"_variant"] = l.language, l.script, l.country, l.variant
	}
	streams := machine.Streams()
	for name, stream := range map[string]*os.File{"stdin": streams.Stdin, "stdout": streams.Stdout, "stderr": streams.Stderr} {
		codePage := windows.GetConsoleOutputCP
		if name == "stdin" {
			codePage = windows.GetConsoleCP
		}
		if page, err := codePage(); err == nil && windows.GetConsoleMode(windows.Handle(stream.Fd()), new(uint32)) == nil {
			values[name+"_encoding"], values["sun_"+name+"_encoding"] = win32.ConsoleCharset(page), win32.ConsoleCharset(page)
		} else if machine.Library().PreferUTF8 && !native.OwnsProcess(machine) { // a Go program's text is that
			values[name+"_encoding"], values["sun_"+name+"_encoding"] = "UTF-8", "UTF-8"
		}
	}
	return values, nil
}

// systemName tells the releases apart by their builds, since all that Go runs on call themselves version 10.
func systemName(system *windows.OsVersionInfoEx) string {
	const workstation = 1
	switch build := system.BuildNumber; {
	case system.MajorVersion != 10:
		return "Windows NT (unknown)"
	case system.ProductType == workstation && build >= 22000:
		return "Windows 11"
	case system.ProductType == workstation:
		return "Windows 10"
	case build >= 26100:
		return "Windows Server 2025"
	case build >= 20348:
		return "Windows Server 2022"
	case build >= 17763:
		return "Windows Server 2019"
	}
	return "Windows Server 2016"
}

type locale struct{ language, script, country, variant string }

func userLocale() uintptr {
	id, _, _ := dll.Kernel32("GetUserDefaultLCID").Call()
	return uintptr(uint32(id))
}

// displayLocale is that of Windows' own menus. It has no country of its own, so if the user's is for the same language, that counts.
func displayLocale() uintptr {
	const primaryLanguage = 0x3ff
	id, _, _ := dll.Kernel32("GetUserDefaultUILanguage").Call()
	if user := userLocale(); user&primaryLanguage == id&primaryLanguage {
		return user
	}
	return uintptr(uint16(id))
}

func localeOf(id uintptr) locale {
	const languageCode, countryCode, fullName = 0x59, 0x5a, 0x5c
	getLocaleInfo := dll.Kernel32("GetLocaleInfoW")
	ask := func(what uintptr) string {
		var text [85]uint16
		_, _, _ = getLocaleInfo.Call(id, what, uintptr(unsafe.Pointer(&text)), uintptr(len(text))) // it stays empty
		return windows.UTF16ToString(text[:])
	}
	return newLocale(ask(languageCode), ask(countryCode), ask(fullName))
}

// newLocale takes the script from a name such as sr-Latn-RS.
func newLocale(language, country, name string) locale {
	l := locale{language: cmp.Or(language, "en"), country: cmp.Or(country, "US")}
	if parts := strings.Split(name, "-"); len(parts) > 1 && len(parts[1]) == 4 {
		l.script = parts[1]
	}
	switch language { // Java keeps its old names for the two kinds of Norwegian
	case "nb":
		l.language, l.country = "no", "NO"
	case "nn":
		l.language, l.country, l.variant = "no", "NO", "NY"
	}
	return l
}
