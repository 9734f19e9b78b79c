package gclog

import (
	"encoding/json"
	"regexp"
	"strings"
	"time"
)

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

// unwrap takes from a line what Docker, Kubernetes or syslog put around it.
// The source is the container's name, where several share a file.
func unwrap(line string) (source, text string) {
	if strings.HasPrefix(line, `{"`) {
		var entry struct{ Log, Message string }
		if json.Unmarshal([]byte(line), &entry) == nil && entry.Log+entry.Message != "" {
			line = entry.Log + entry.Message
		}
	}
	if strings.IndexByte(line, '\x1b') >= 0 {
		line = colours.ReplaceAllString(line, "")
	}
	for line != "" && line[len(line)-1] <= ' ' {
		line = line[:len(line)-1]
	}
	line = strings.TrimLeft(line, "\x00") // the hole that logrotate's copytruncate leaves
	if len(line) < 2 || line[0] == '[' && isDigit(line[1]) {
		return "", line
	}
	first, rest, _ := strings.Cut(line, " ")
	if bar, named := strings.CutPrefix(strings.TrimLeft(rest, " "), "|"); named && first != "" && !strings.HasPrefix(first, "GC(") && first[0] != '[' {
		source, line = first, strings.TrimPrefix(bar, " ")
	} else if strings.HasPrefix(first, "[pod/") {
		source, line = first, rest
	}
	if first, rest, _ = strings.Cut(line, " "); isDate(first) && first[len(first)-1] != ':' {
		if line = rest; len(rest) >= len("stdout F") && (rest[:7] == "stdout " || rest[:7] == "stderr ") {
			return source, strings.TrimPrefix(rest[8:], " ")
		}
	} else if len(first) != len("Jan") {
		return source, line
	}
	if tag, rest, ok := strings.Cut(line, "]: "); ok && len(tag) < 100 && strings.Count(tag, "[") == 1 && isDigit(tag[len(tag)-1]) {
		line = rest // host java[123]:
	}
	return source, line
}

func isDigit(c byte) bool { return c-'0' <= 9 }

const dateLayout = "2006-01-02T15:04:05.000-0700"

func isDate(s string) bool { return len(s) >= 20 && s[4] == '-' && s[7] == '-' && s[10] == 'T' }

// A stamp is the time of a line, on those clocks that it has.
type stamp struct {
	date      string
	uptime    time.Duration
	hasUptime bool
	ticks     time.Duration // from some origin
}

func (s stamp) wall() time.Time {
	t, _ := time.Parse(dateLayout, s.date) // which takes a comma too; the zero time is no date
	return t
}

// since returns the time from the VM's start if the line gives it, or else from an earlier line.
func (s stamp) since(first stamp) (time.Duration, bool) {
	switch {
	case s.hasUptime:
		return s.uptime, true
	case s.ticks != 0:
		return max(s.ticks-first.ticks, 0), first.ticks != 0
	case s.date == "":
		return 0, false
	}
	now, then := s.wall(), first.wall()
	if now.IsZero() || then.IsZero() {
		return 0, false
	}
	return min(max(now.Sub(then), 0), maxFigure), true
}

// A decorated line is one of a unified log.
type decorated struct {
	stamp
	tags    string
	verbose bool // its level is debug or trace
	sure    bool // no program would begin a line so
	message string
}

// undecorate finds the decorators, if any, after whatever else a line begins with.
func undecorate(line string) (d decorated, found bool) {
	const attempts = 8
	rest := line
	for range attempts {
		i := strings.IndexByte(rest, '[')
		if i < 0 {
			break
		}
		if d, found = decorators(rest[i:]); found && (d.sure || len(rest) == len(line) && i == 0 || strings.HasPrefix(d.message, "GC(")) {
			return d, true
		}
		rest = rest[i+1:]
	}
	if i := strings.Index(line, "GC("); i >= 0 && (i == 0 || line[i-1] == ' ') {
		return decorated{message: line[i:]}, true
	}
	return decorated{message: line}, false
}

func decorators(s string) (d decorated, found bool) {
	const most = 16
	levelled := false
	for n := 0; n < most && s != "" && s[0] == '['; n++ {
		end := strings.IndexByte(s, ']')
		if end < 2 {
			return d, false
		}
		field := s[1:end]
		for s = s[end+1:]; len(field) > 1 && field[len(field)-1] == ' '; {
			field = field[:len(field)-1]
		}
		switch {
		case isDigit(field[0]):
			if !d.clock(field) && strings.Contains(field, " ") {
				return d, false
			}
		case field == "info" || field == "warning" || field == "error":
			levelled = true
		case field == "debug" || field == "trace":
			levelled, d.verbose = true, true
		case field == "gc" || strings.HasPrefix(field, "gc,") || field == "safepoint" || levelled && field[0] >= 'a':
			d.tags, d.sure = field, true
		case strings.Contains(field, " "): // a host's name has none
			return d, false
		}
	}
	d.sure = d.sure || d.hasUptime
	d.message = strings.TrimPrefix(s, " ")
	return d, s == "" || s[0] == ' '
}

func (s *stamp) clock(field string) bool {
	if isDate(field) {
		s.date = field
		return true
	}
	const year2001 = 1e12 // in milliseconds
	switch n, unit := number(field); {
	case unit == "s":
		s.uptime, s.hasUptime = scaled(n, time.Second), true
	case unit == "ms" && n < year2001:
		s.uptime, s.hasUptime = scaled(n, time.Millisecond), true
	case unit == "ms":
		s.ticks = time.Duration(min(n, 4*year2001)) * time.Millisecond
	case unit == "ns": // timenanos and uptimenanos look alike
		s.ticks = time.Duration(min(n, 1<<62)) + 1
	default:
		return false
	}
	return true
}
