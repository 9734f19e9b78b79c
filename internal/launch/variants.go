package launch

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/outfile"
)

// A Variant is a command line for tenure run, with some options added. It holds
// what JDK_JAVA_OPTIONS added, so it must run without that variable.
type Variant struct {
	Options []string      // the VM's; more may be appended
	Program []string      // what follows them
	Notices []string      // of the options of JDK 8 that were replaced or dropped
	Sized   bool          // the options set the heap's limit
	Files   []outfile.Use // that the run reads or writes
	MinHeap uint64        // the least heap that they ask for
}

// Vary adds options, which are split as in JDK_JAVA_OPTIONS, to java's arguments.
// They win over those that are there. It fails as [Run] would for a bad option.
func Vary(args []string, options string) (Variant, error) {
	v, err := vary(args, options)
	if r, ok := errors.AsType[*refusal](err); ok {
		reason, _, _ := strings.Cut(strings.TrimSpace(r.stdout+r.stderr), "\nError: Could not create")
		err = errors.New(strings.TrimPrefix(reason, "Error: "))
	}
	return v, err
}

func vary(args []string, options string) (v Variant, err error) {
	env := environment{os.LookupEnv, io.Discard}
	c, err := parseCommand(args, env)
	if err != nil {
		return v, err
	}
	main := c.main
	if main.Mode == 0 {
		return v, errors.New("name a class, a jar or a source file to run")
	}
	added, ok := splitVariable(options)
	if !ok {
		return v, errors.New("unmatched quote")
	}
	if c.main = (vm.Main{}); len(added) > 0 {
		w := &words{rest: added}
		if last, err := c.read(w); err != nil {
			return v, err
		} else if last != "" {
			return v, errors.New(last + " is not an option of the VM")
		}
		c.argFiles = append(c.argFiles, w.files...)
	}
	c.main = main
	if err := c.checkProgram(); err != nil {
		return v, err
	}
	v.Options, v.Notices = modernize(c.options)
	s, err := parseOptions(v.Options, env)
	if err != nil {
		return v, err
	}
	h := s.config.Heap
	v.Program, v.Sized, v.MinHeap = c.programWords(), s.sizesHeap(), max(h.InitialHeapSize, h.MinHeapSize, h.NewSize)
	v.Files = usedFiles(c, s)
	return v, nil
}

// programWords spells out all of a command but the VM's options.
func (c *command) programWords() (words []string) {
	if c.hasClassPath {
		words = append(words, "--class-path="+c.classPath)
	}
	if c.release != "" {
		words = append(words, "--source="+c.release)
	}
	if c.encoding != "" {
		words = append(words, "--encoding="+c.encoding)
	}
	switch c.main.Mode {
	case vm.LaunchJar:
		words = append(words, "-jar")
	case vm.LaunchModule:
		words = append(words, "-m")
	}
	return slices.Concat(words, []string{c.main.What}, c.main.Args)
}
