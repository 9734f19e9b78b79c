package diff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// program takes lines such as "main 12 byte[] 1000": a method, a number, a class and the size of each object.
func program(t *testing.T, lines string) *report.Report {
	r := &report.Report{Sites: make([]report.Site, 1)}
	for text := range strings.SplitSeq(lines, ",") {
		s, g := report.Site{Own: true, Site: recording.Site{File: "A.java"}}, report.Group{Group: recording.Group{Site: len(r.Sites)}}
		if _, err := fmt.Sscan(text, &s.Method, &s.Line, &g.Class, &s.Born.Bytes); err != nil {
			t.Fatal(err)
		}
		s.Name, s.Born.Objects = fmt.Sprint(s.Line), 1
		r.Sites, r.Groups = append(r.Sites, s), append(r.Groups, g)
	}
	return r
}

func TestLinesThatMovedStillMatch(t *testing.T) {
	for _, tt := range []struct{ name, before, after, want string }{
		{"onto another's number", "m 1 A 16, m 2 B 16", "m 2 A 16, m 3 B 16", "1>2 2>3"},
		{"past a new one of the same class", "m 1 A 100, m 2 A 900", "m 1 A 5, m 2 A 100, m 3 A 900", "1>2 2>3"},
		{"one of two is removed", "m 1 A 100, m 2 A 900", "m 1 A 900", "2>1"},
		{"methods change places", "f 1 A 16, g 5 A 16", "g 1 A 16, f 5 A 16", "1>5 5>1"},
		{"lines change places", "m 1 A 16, m 2 B 16", "m 1 B 16, m 2 A 16", "1>2 2>1"},
		{"a lambda is renumbered", "lambda$m$0 4 A 16, x 9 A 16", "lambda$m$3 7 A 16, x 9 A 16", "4>7 9>9"},
		{"a method is renamed", "f 1 A 16", "g 8 A 16", "1>8"},
		{"a line allocates another class", "m 1 A 16", "m 1 B 16", "1>1"},
		{"nothing is in common", "m 1 A 16", "m 2 B 16", ""},
	} {
		before, after := program(t, tt.before), program(t, tt.after)
		numbers := matchLines(before, after)
		var got []string
		for i := 1; i < len(before.Sites); i++ {
			for j := 1; j < len(after.Sites); j++ {
				if numbers[0][i] == numbers[1][j] {
					got = append(got, before.Sites[i].Name+">"+after.Sites[j].Name)
				}
			}
		}
		if strings.Join(got, " ") != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}
