package gclog

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/platform/clock"
	"github.com/tenure/tenure/internal/platform/process"
)

// A decorator is one bracketed column before a message. They print in this order.
type decorator uint8

const (
	localTime decorator = iota
	utcTime
	uptime
	timeMillis
	uptimeMillis
	timeNanos
	uptimeNanos
	hostname
	pid
	tid
	levelName
	tagNames
	decoratorCount
)

// decoratorNames has each decorator's long and short name.
var decoratorNames = [decoratorCount][2]string{
	{"time", "t"}, {"utctime", "utc"}, {"uptime", "u"}, {"timemillis", "tm"}, {"uptimemillis", "um"}, {"timenanos", "tn"},
	{"uptimenanos", "un"}, {"hostname", "hn"}, {"pid", "p"}, {"tid", "ti"}, {"level", "l"}, {"tags", "tg"},
}

// decorators is a set of them.
type decorators uint16

const defaultDecorators decorators = 1<<uptime | 1<<levelName | 1<<tagNames

func parseDecorators(list string) (decorators, error) {
	if list == "" {
		return defaultDecorators, nil
	}
	if strings.EqualFold(list, "none") {
		return 0, nil
	}
	var set decorators
words:
	for word := range strings.SplitSeq(list, ",") {
		for d, names := range decoratorNames {
			if strings.EqualFold(word, names[0]) || strings.EqualFold(word, names[1]) {
				set |= 1 << d
				continue words
			}
		}
		return 0, fmt.Errorf("Invalid decorator '%s'.", word)
	}
	return set, nil
}

// A message is what decorators can say of a line.
type message struct {
	now, start time.Time
	level      level
	tags       tagSet
}

func (o *output) decorate(line []byte, m message) []byte {
	if o.decorators == 0 {
		return line
	}
	for d := range decoratorCount {
		if o.decorators&(1<<d) != 0 {
			text := d.text(m)
			o.widths[d] = max(o.widths[d], len(text))
			line = fmt.Appendf(line, "[%-*s]", o.widths[d], text)
		}
	}
	return append(line, ' ')
}

func (d decorator) text(m message) string {
	const iso8601 = "2006-01-02T15:04:05.000-0700"
	up := m.now.Sub(m.start)
	switch d {
	case localTime:
		return m.now.Format(iso8601)
	case utcTime:
		return m.now.UTC().Format(iso8601)
	case uptime:
		return fmt.Sprintf("%.3fs", up.Seconds())
	case timeMillis:
		return fmt.Sprintf("%dms", m.now.UnixMilli())
	case uptimeMillis:
		return fmt.Sprintf("%dms", up.Milliseconds())
	case timeNanos:
		return fmt.Sprintf("%dns", clock.Monotonic().Nanoseconds())
	case uptimeNanos:
		return fmt.Sprintf("%dns", up.Nanoseconds())
	case hostname:
		name, _ := os.Hostname() // an empty column says enough
		return name
	case pid:
		return strconv.Itoa(os.Getpid())
	case tid:
		return strconv.Itoa(process.ThreadID())
	case levelName:
		return levelNames[m.level]
	default:
		return tagSetNames[m.tags]
	}
}
