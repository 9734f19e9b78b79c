package launch

import (
	"slices"
	"strings"
)

// The VM's own files of options, which it reads after the launcher's @files.

const (
	optionsFile = "-XX:VMOptionsFile="
	flagsFile   = "-XX:Flags="
)

// expandOptionsFile replaces -XX:VMOptionsFile by the options in its file.
func expandOptionsFile(options []string) ([]string, error) {
	namesFile := func(word string) bool { return strings.HasPrefix(word, optionsFile) }
	i := slices.IndexFunc(options, namesFile)
	if i < 0 {
		return options, nil
	}
	if j := slices.IndexFunc(options[i+1:], namesFile); j >= 0 {
		return nil, badOption("The option '%s' is already specified in the cmd_line_args so the specification of '%s' is not allowed.",
			options[i], options[i+1+j])
	}
	name := strings.TrimPrefix(options[i], optionsFile)
	if !exists(name) {
		return nil, badOption("Could not open options file '%s'", name)
	}
	text, err := readArgFile(name)
	if err != nil {
		return nil, err
	}
	inside, ok := splitVariable(text)
	switch {
	case !ok:
		return nil, badOption("Unmatched quote in %s", name)
	case slices.ContainsFunc(inside, namesFile):
		return nil, badOption("A VM options file may not refer to a VM options file. "+
			"Specification of '-XX:VMOptionsFile=<file-name>' in the options file '%s' is an error.", name)
	}
	return slices.Concat(options[:i], inside, options[i+1:]), nil
}

// readFlagsFile returns the settings in the file of the last -XX:Flags, where they lack the -XX: in front.
func readFlagsFile(options []string) (settings []string, _ error) {
	for _, word := range slices.Backward(options) {
		if name, ok := strings.CutPrefix(word, flagsFile); ok {
			if !exists(name) {
				return nil, badOption("Could not open flags file '%s'", name)
			}
			text, err := readArgFile(name)
			return splitArgFile(text), err
		}
	}
	return nil, nil
}
