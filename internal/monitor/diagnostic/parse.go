package diagnostic

import (
	"fmt"
	"slices"
	"strings"
)

// arguments are those of one command.
type arguments struct {
	operand, second string
	options         map[string]string // a switch is "true" or "false"
}

func (a arguments) on(name string) bool { return a.options[name] == "true" }

// illegal is a mistake in a command, as HotSpot reports one.
func illegal(format string, args ...any) error {
	return fmt.Errorf("java.lang.IllegalArgumentException: "+format, args...)
}

// parse reads a line of jcmd's. The command is nil for an empty line or a comment.
func parse(line string) (*command, arguments, error) {
	a := arguments{options: map[string]string{}}
	if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
		return nil, a, nil
	}
	words, err := split(line)
	if err != nil {
		return nil, a, err
	}
	c := findCommand(words[0])
	if c == nil {
		return nil, a, illegal("Unknown diagnostic command")
	}
	for _, word := range words[1:] {
		if err := a.add(c, word); err != nil {
			return nil, a, err
		}
	}
	if c.operand != "" && !c.optional && a.operand == "" {
		return nil, a, illegal("The argument '%s' is mandatory.", c.operand)
	}
	return c, a, nil
}

func (a *arguments) add(c *command, word string) error {
	name, value, hasValue := strings.Cut(word, "=")
	i := slices.IndexFunc(c.options, func(o option) bool { return o.name == name })
	switch {
	case c.options == nil && c.operand == "":
		return illegal("The argument list of this diagnostic command should be empty.")
	case i < 0 && c.second != "" && a.operand != "" && a.second == "":
		a.second = word
	case i < 0 && (c.operand == "" || a.operand != "" || strings.HasPrefix(word, "-")):
		return illegal("Unknown argument '%s' in diagnostic command.", name)
	case i < 0 && hasValue && name == c.operand:
		a.operand = value
	case i < 0:
		a.operand = word
	case c.options[i].value != "":
		a.options[name] = value
	case !hasValue || strings.EqualFold(value, "true"):
		a.options[name] = "true"
	case strings.EqualFold(value, "false"):
		a.options[name] = "false"
	default:
		return illegal("Boolean parsing error in command argument '%s'. Could not parse: %s.", name, value)
	}
	return nil
}

// split cuts a line at the blanks outside quotes. A quote opens only at the start
// of a word or a value, so an apostrophe in a file's name is plain text.
func split(line string) (words []string, _ error) {
	for line = strings.TrimLeft(line, " \t"); line != ""; line = strings.TrimLeft(line, " \t") {
		var word strings.Builder
		for opens := true; line != "" && line[0] != ' ' && line[0] != '\t'; {
			first, rest := line[:1], line[1:]
			if opens && (first == `"` || first == "'") {
				var closed bool
				if first, rest, closed = strings.Cut(rest, first); !closed {
					return nil, illegal("Format error in diagnostic command arguments")
				}
			}
			word.WriteString(first)
			opens, line = first == "=", rest
		}
		words = append(words, word.String())
	}
	return words, nil
}
