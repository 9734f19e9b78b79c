package world

import "fmt"

// A Topic stands for a level and a set of tags in HotSpot's log.
type Topic uint8

// The topics.
const (
	TopicGC Topic = iota
	TopicTask
	TopicPhases
	TopicMarking
	TopicHeap
	TopicMetaspace
	TopicErgo
	TopicErgoWarning
	TopicInitWarning
	TopicThreshold
	TopicAges
	TopicDeduplication
	Topics = iota
)

// A Line is an event that only the log has a use for. It is formatted only if it is printed.
type Line struct {
	Topic  Topic
	ID     int // or NoCollection
	Format string
	Args   []any
}

func (Line) event() {}

// Text returns the line without the collection's number.
func (l Line) Text() string { return fmt.Sprintf(l.Format, l.Args...) }

// Logf publishes a line that belongs to no collection.
func (w *World) Logf(topic Topic, format string, args ...any) {
	w.Publish(Line{topic, NoCollection, format, args})
}

// Logf publishes a line of the collection.
func (c *Collection) Logf(topic Topic, format string, args ...any) {
	c.w.Publish(Line{topic, c.ID, format, args})
}

// ExactSize writes a size in the largest unit that divides it, as the log's first lines do.
func ExactSize(size uint64) string {
	unit := 0
	for ; unit < 3 && size != 0 && size%1024 == 0; unit++ {
		size /= 1024
	}
	return fmt.Sprintf("%d%c", size, "BKMG"[unit])
}
