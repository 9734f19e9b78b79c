package launch

import (
	"errors"
	"fmt"
	"os"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classpath"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Whether a jar is sound is for the class library to say, since it reads the classes.
// Go's reader is stricter, so it only tells when the library need not be asked.

// glanceAtJar refuses a jar that cannot be read, and notes one that looks faulty.
func (c *command) glanceAtJar() error {
	_, err := classpath.ReadManifest(c.main.What)
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, os.ErrPermission) {
		return refuse("Unable to access jarfile %s", c.main.What)
	}
	c.doubtfulJar = err != nil
	return nil
}

// checkJar ends the run in java's words if the library finds no manifest in a jar.
func checkJar(t *vm.Thread, jar string) error {
	defer t.Release(t.Mark())
	reason := "It has no META-INF/MANIFEST.MF."
	found, err := hasManifest(t, jar)
	if err != nil {
		thrown, err := t.Catch(err)
		if err != nil {
			return err
		}
		reason = t.Describe(thrown)
	} else if found {
		return nil
	}
	fmt.Fprintln(os.Stderr, refuse("Invalid or corrupt jarfile %s\n%s", jar, reason))
	return t.Halt(1)
}

func hasManifest(t *vm.Thread, jar string) (bool, error) {
	bytes, err := vm.NewPrimitives(t, class.Byte, []byte(jar))
	if err != nil {
		return false, err
	}
	name, err := t.CallLibrary(vm.LauncherHelper, "makePlatformString", vm.Bool(true), bytes.Value())
	if err != nil {
		return false, err
	}
	file, err := t.Construct("java/util/jar/JarFile", "(Ljava/lang/String;)V", name)
	if err != nil {
		return false, err
	}
	manifest, err := t.CallMethod(file, "getManifest()Ljava/util/jar/Manifest;")
	if err != nil {
		return false, err
	}
	_, err = t.CallMethod(file, "close()V")
	return manifest.Handle() != vm.Null, err
}
