package gclog

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Help describes -Xlog.
const Help = `Usage: -Xlog[:[selections][:[output][:[decorators][:file options]]]]

selections    tag[+tag...][*][=level], separated by commas. * also takes the sets with further tags; "all" takes every set.
tag sets      gc, gc+age, gc+cause, gc+cpu, gc+ergo, gc+ergo+heap, gc+heap, gc+heap+exit, gc+init, gc+marking,
              gc+metaspace, gc+phases, gc+phases+start, gc+promotion, gc+record, gc+start, gc+task, gc+verify,
              gc+verify+start, class+load, class+unload, exceptions, safepoint, stringdedup, logging
levels        trace, debug, info (the default), warning, error, off
output        stdout (the default), stderr or file=NAME. In NAME, %p is the process id and %t the time of the start.
decorators    time, utctime, uptime, timemillis, uptimemillis, timenanos, uptimenanos, hostname, pid, tid, level, tags,
              or none. The default is uptime,level,tags.
file options  filecount=5,filesize=20M: how many older files to keep, and the size at which a new one begins.

-Xlog:disable forgets all earlier -Xlog options and turns warnings off.

Examples:
  -Xlog:gc                              a line for each collection
  -Xlog:gc*,gc+age=trace:file=gc.log    the spaces, the phases and the ages, in a file
  -Xlog:gc,gc+cause=debug::time         each collection and its cause, with the date
`

// Configure applies one -Xlog option. A mistake in it is logged as an error,
// and the result is then false.
func (l *Log) Configure(option string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	err := l.configure(option)
	if err != nil {
		l.printf(failure, tagLogging, "%v", err)
	}
	return err == nil
}

func (l *Log) configure(option string) error {
	switch option {
	case "-Xlog:async": // the same lines, written at once
		return nil
	case "-Xlog:disable":
		l.closeFiles()
		for _, o := range l.outputs {
			o.apply(selection{wildcard: true, level: off})
		}
		return nil
	}
	parts, err := splitOption(option)
	if err != nil {
		return err
	}
	if len(parts) > 4 {
		l.printf(warning, tagLogging, "Ignoring excess -Xlog options: \"%s\"", strings.Join(parts[4:], ":"))
	}
	parts = append(parts, "", "", "", "")
	selections, err := parseSelections(parts[0])
	if err != nil {
		return err
	}
	decorators, err := parseDecorators(parts[2])
	if err != nil {
		return err
	}
	o, err := l.output(parts[1], parts[3])
	if err != nil {
		return err
	}
	o.decorators = decorators
	for _, s := range selections {
		if !o.apply(s) && s.level != off {
			l.printf(warning, tagLogging, "No tag set matches selection: %s. -Xlog:help lists those that Tenure prints.", s.text)
		}
	}
	return nil
}

// splitOption returns what follows -Xlog, cut at each colon outside double quotes.
func splitOption(option string) ([]string, error) {
	rest, ok := strings.CutPrefix(option, "-Xlog:")
	if !ok && option != "-Xlog" {
		return nil, errors.New("A colon must follow -Xlog.")
	} else if !ok {
		return nil, nil
	}
	var parts []string
	start, quoted := 0, false
	for i, c := range rest {
		if c == '"' {
			quoted = !quoted
		} else if c == ':' && !quoted && !endsDrive(strings.TrimPrefix(rest[start:], "file="), len(rest)-i) {
			parts, start = append(parts, rest[start:i]), i+1
		}
	}
	if quoted {
		return nil, fmt.Errorf("Missing terminating quote in -Xlog option '%s'", rest)
	}
	return append(parts, rest[start:]), nil
}

// endsDrive reports whether a colon, so many bytes from the end of a name, is that of a path such as C:\logs.
func endsDrive(name string, fromEnd int) bool {
	return len(name) == fromEnd+1 && len(filepath.VolumeName(name)) == 2 && filepath.IsAbs(name)
}

// output finds the named output, or opens it.
func (l *Log) output(name, options string) (*output, error) {
	switch kind, _, typed := strings.Cut(name, "="); {
	case name == "":
		name = "stdout"
	case name == "stdout" || name == "stderr":
	case name[0] == '#':
		i, err := strconv.Atoi(name[1:])
		if err != nil || i < 0 || i >= len(l.outputs) {
			return nil, fmt.Errorf("Invalid output index '%s'", name)
		}
		name = l.outputs[i].name
	case typed && kind != "file" && name[0] != '"':
		return nil, fmt.Errorf("Unsupported log output type: %s", name)
	default:
		name = "file=" + strings.Trim(strings.TrimPrefix(name, "file="), `"`)
	}
	if i := slices.IndexFunc(l.outputs, func(o *output) bool { return o.name == name }); i >= 0 {
		if options != "" {
			l.printf(warning, tagLogging, "Output options for existing outputs are ignored.")
		}
		return l.outputs[i], nil
	}
	f, err := openFile(strings.TrimPrefix(name, "file="), options, l.start, l.stderr)
	if err != nil {
		return nil, err
	}
	o := newOutput(name, f)
	l.outputs = append(l.outputs, o)
	return o, nil
}
