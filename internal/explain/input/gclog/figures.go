package gclog

import (
	"strings"
	"time"
)

// maxFigure is more than any heap's bytes and any run's nanoseconds, and leaves room for sums.
const maxFigure = 1 << 57

// number reads digits with a decimal point or comma. If there are none, rest is all of s.
func number(s string) (n float64, rest string) {
	i := 0
	for ; i < len(s) && i < 24 && isDigit(s[i]); i++ {
		n = n*10 + float64(s[i]-'0')
	}
	if i > 0 && i+1 < len(s) && (s[i] == '.' || s[i] == ',') && isDigit(s[i+1]) {
		scale := 1.0
		for i++; i < len(s) && i < 48 && isDigit(s[i]); i++ {
			n, scale = n*10+float64(s[i]-'0'), scale*10
		}
		n /= scale
	}
	return n, s[i:]
}

func scaled[N time.Duration | uint64](n float64, unit N) N {
	return N(min(n*float64(unit)+0.5, maxFigure))
}

// amount reads a size such as 12K or 1,5G, or a plain count.
func amount(s string) (n uint64, rest string, ok bool) {
	value, rest := number(s)
	if len(rest) == len(s) {
		return 0, s, false
	}
	unit := uint64(1)
	if rest != "" {
		if i := strings.IndexByte("BKMGT", rest[0]); i >= 0 {
			unit, rest = 1<<(10*i), rest[1:]
		}
	}
	return scaled(value, unit), rest, true
}

// amountAfter reads the amount that follows a label.
func amountAfter(s, label string) (uint64, bool) {
	_, rest, found := strings.Cut(s, label)
	n, _, ok := amount(strings.TrimLeft(rest, " "))
	return n, found && ok
}

// A change is what a collection did to a space: 8704K(9792K)->1088K(9792K). A capacity of 0 is not known.
type change struct {
	before, after, oldCapacity, capacity uint64
	known                                bool
}

// occupancy reads 1088K(9792K), 22M(34%) or 12.
func occupancy(s string) (used, capacity uint64, rest string, ok bool) {
	if used, rest, ok = amount(s); !ok || !strings.HasPrefix(rest, "(") {
		return used, 0, rest, ok
	}
	capacity, rest, ok = amount(rest[1:])
	if after, percent := strings.CutPrefix(rest, "%"); percent {
		capacity, rest = 0, after
	}
	rest, closed := strings.CutPrefix(rest, ")")
	return used, capacity, rest, ok && closed
}

// changeAt reads the change with which s begins.
func changeAt(s string) (c change, rest string) {
	var ok bool
	if c.before, c.oldCapacity, rest, ok = occupancy(s); !ok || !strings.HasPrefix(rest, "->") {
		return change{}, s
	}
	if c.after, c.capacity, rest, c.known = occupancy(rest[2:]); !c.known {
		return change{}, s
	}
	return c, rest
}

// changeIn reads the first change in s, and returns what is around it.
func changeIn(s string) (head string, c change, rest string) {
	arrow := strings.Index(s, "->")
	if arrow < 0 {
		return s, change{}, ""
	}
	start := strings.LastIndexByte(s[:arrow], ' ') + 1
	c, rest = changeAt(s[start:])
	return s[:start], c, rest
}

// changeAfter reads the change that follows a label.
func changeAfter(s, label string) change {
	_, rest, _ := strings.Cut(s, label)
	c, _ := changeAt(rest)
	return c
}

// numberBefore reads the number with which s ends.
func numberBefore(s string) (n float64, head string, ok bool) {
	i, separated := len(s), false
	for ; i > 0; i-- {
		if c := s[i-1]; (c == '.' || c == ',') && !separated && i > 1 && isDigit(s[i-2]) {
			separated = true
		} else if !isDigit(c) {
			break
		}
	}
	n, rest := number(s[i:])
	return n, s[:i], i < len(s) && rest == ""
}

// timeAtEnd reads the duration with which s ends: 1.5ms, 0.026s, 0.0123 secs.
func timeAtEnd(s string) (took time.Duration, head string, ok bool) {
	unit := time.Second
	if head, ok = strings.CutSuffix(s, "ms"); ok {
		unit = time.Millisecond
	} else if head, ok = strings.CutSuffix(s, " secs"); !ok {
		head, ok = strings.CutSuffix(s, "s")
	}
	n, head, isNumber := numberBefore(strings.TrimSuffix(head, " "))
	if !ok || !isNumber {
		return 0, s, false
	}
	return scaled(n, unit), head, true
}

// parenthesis returns what the first pair of parentheses holds, which may be System.gc().
func parenthesis(s string) (inside, rest string) {
	start, depth := strings.IndexByte(s, '('), 0
	for i := start; start >= 0 && i < len(s); i++ {
		switch s[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return s[start+1 : i], s[i+1:]
			}
		}
	}
	return "", ""
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, p := range prefixes {
		if s != "" && s[0] == p[0] && strings.HasPrefix(s, p) {
			return true
		}
	}
	return false
}

func minus(a, b uint64) uint64 { return a - min(a, b) }
