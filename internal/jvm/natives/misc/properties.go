package misc

import (
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/files"
	"github.com/tenure/tenure/internal/platform/process"
	"github.com/tenure/tenure/internal/version"
)

const rawProperties = "jdk/internal/util/SystemProps$Raw"

// Properties returns the natives that give Java its system properties. An operating
// system supplies java.library.path, and its own values under the library's names
// for them, such as os_name. Those that it does not give stay unset.
func Properties(libraryPath func(javaHome string) string, platform func(*vm.VM) (map[string]string, error)) native.Set {
	return native.Class(rawProperties,
		native.Func0("vmProperties()[Ljava/lang/String;", func(t *native.Thread) (native.Handle, error) { return vmProperties(t, libraryPath(t.VM().JavaHome())) }),
		native.Func0("platformProperties()[Ljava/lang/String;", func(t *native.Thread) (native.Handle, error) {
			values, err := platform(t.VM())
			if err != nil {
				return native.Null, err
			}
			vm.State[systemText](t.VM()).charset = values["sun_jnu_encoding"]
			return platformProperties(t, values)
		}),
	)
}

// systemText decodes what the system and the command line say, before the library has its properties.
type systemText struct{ charset string } // known once it has asked for the platform's, which come first

func (x *systemText) decode(t *native.Thread, s string) (native.Handle, error) {
	if process.WideText || x.charset == "UTF-8" && utf8.ValidString(s) || !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return t.NewString(s)
	}
	name, err := t.NewString(x.charset)
	if err != nil {
		return native.Null, err
	}
	encoded, err := vm.NewPrimitives(t, class.Byte, []byte(s))
	if err != nil {
		return native.Null, err
	}
	decoded, err := t.Construct("java/lang/String", "([BLjava/lang/String;)V", encoded.Value(), name.Value())
	if err == nil {
		return decoded, nil
	}
	if _, err := t.Catch(err); err != nil {
		return native.Null, err
	}
	return t.NewString(s) // java.base lacks the charset, and no other module is there yet
}

func vmProperties(t *native.Thread, libraryPath string) (native.Handle, error) {
	cfg := t.VM().Library()
	pairs := []string{
		"java.home", t.VM().JavaHome(),
		"java.class.path", "",
		"java.library.path", libraryPath,
		"sun.boot.library.path", filepath.Join(t.VM().JavaHome(), files.LibraryFolder),
	}
	if t.VM().Compiler() == nil {
		pairs = append(pairs, "java.vm.info", "interpreted mode")
	} else {
		pairs = append(pairs, "java.vm.info", "mixed mode", "sun.management.compiler", "Tenure 64-Bit Compiler")
	}
	for _, p := range cfg.Properties {
		pairs = append(pairs, p.Key, p.Value)
	}
	pairs = append(pairs, // last, so that no option changes them
		"java.vm.name", vm.Name,
		"java.vm.version", version.String(),
		"java.vm.vendor", "The Tenure authors",
		"java.vm.specification.name", "Java Virtual Machine Specification",
		"java.vm.specification.vendor", "Oracle Corporation",
		"java.vm.specification.version", strconv.Itoa(t.VM().JavaVersion()),
		"jdk.debug", "release",
	)
	text := vm.State[systemText](t.VM())
	return t.BuildArray(t.VM().Classes.Boot.Find("java/lang/String"), len(pairs), func(i int) (native.Handle, error) { return text.decode(t, pairs[i]) })
}

// platformProperties fills an array whose order the library's own constants give.
func platformProperties(t *native.Thread, values map[string]string) (native.Handle, error) {
	raw := t.VM().Classes.Boot.Find(rawProperties)
	byIndex := make([]*string, t.Get(native.Null, raw.LibraryField(library.RawPropertyCount)).Int())
	for name, value := range values {
		if f := raw.FindField("_"+name+"_NDX", "I"); f != nil {
			byIndex[t.Get(native.Null, f).Int()] = &value
		}
	}
	return t.BuildArray(t.VM().Classes.Boot.Find("java/lang/String"), len(byIndex), func(i int) (native.Handle, error) {
		if byIndex[i] == nil {
			return native.Null, nil
		}
		return vm.State[systemText](t.VM()).decode(t, *byIndex[i])
	})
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
