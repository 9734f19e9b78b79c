package report

import (
	"strconv"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/record/recording"
)

// A Holder is a static, field or local of the program's, with the bytes that are
// charged to it; or something else that keeps objects which the program made.
// Every byte is charged to one holder.
type Holder struct {
	recording.Holder
	Now     uint64   `json:"now"`  // at the last measurement, direct memory included
	Peak    uint64   `json:"peak"` // at the highest
	Trend   string   `json:"trend"`
	History []Sample `json:"history"` // where it changed
	// Undecided says that it rose enough to be growing, but was measured too seldom to tell.
	Undecided bool `json:"undecided,omitempty"`

	// The rest is of now, or of the peak if that was over twice as much.
	Direct    uint64          `json:"direct,omitempty"`
	Contents  []Content       `json:"contents,omitempty"`  // the largest groups
	Allocates []int           `json:"allocates,omitempty"` // the sites that made most
	Inserts   []int           `json:"inserts,omitempty"`   // those at which its collections grew
	Path      *recording.Path `json:"path,omitempty"`
}

// The trends, besides [Growing].
const (
	Rising   = "rising" // lately, but without the evidence that growing needs
	Flat     = "flat"
	Varying  = "varying"
	Released = "released"
	Unknown  = "unknown" // it was measured once
)

// A Sample is a holder's bytes at a time.
type Sample struct {
	At    time.Duration `json:"at"`
	Bytes uint64        `json:"bytes"`
}

// A Content is the objects of one group that a holder has.
type Content struct {
	Group int `json:"group"`
	recording.Amount
}

// ObjectsOf counts the holder's objects of a group; it is 1 for a group that is not among the largest.
func (h Holder) ObjectsOf(group int) uint64 {
	for _, c := range h.Contents {
		if c.Group == group {
			return c.Objects
		}
	}
	return 1
}

// Notable returns the first holders that ever had a hundredth of the largest's bytes, up to a number.
func (r *Report) Notable(most int) (list []Holder) {
	var largest uint64
	for _, h := range r.Holders {
		largest = max(largest, h.Peak)
	}
	for _, h := range r.Holders {
		// The JDK's own tables pick up a little from any line.
		incidental := !h.Own && h.Peak < 64<<10 && !h.Lingering()
		// So does a trace find whatever a method is working on.
		incidental = incidental || h.Now == 0 && h.Peak < largest/5 && (h.Kind == recording.ByLocal || h.Kind == recording.ByThread)
		if len(list) < most && (h.Trend == Growing || h.Peak > largest/100 && !incidental) {
			list = append(list, h)
		}
	}
	return list
}

// Content names some objects that a holder has. Unlike the JDK's start-up, a
// library's thread may be making them all the time.
func (r *Report) Content(group int, count uint64) string {
	if r.Groups[group].Site == 0 && r.Knows(recording.Allocation) {
		return r.objectsFrom(r.Text("no line of the program"), group, count)
	}
	return r.Objects(group, count)
}

// Lines names some sites, and each file once: "Demo.java:7, 12".
func (r *Report) Lines(sites []int) string {
	var names []string
	for i, site := range sites {
		if s := r.Sites[site]; i > 0 && s.Line > 0 && s.File == r.Sites[sites[i-1]].File {
			names = append(names, strconv.Itoa(s.Line))
		} else {
			names = append(names, s.Name)
		}
	}
	return strings.Join(names, ", ")
}
