package g1

import (
	"time"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/clock"
)

// The stages that the code refers to more than once.
const (
	stageMark    = "Concurrent Mark From Roots"
	stageRebuild = "Concurrent Rebuild Remembered Sets"
	stageClear   = "Concurrent Cleanup for Next Mark"
)

// A cycleLog writes a line as each stage of a cycle opens, and another with its duration as it closes. Stages nest.
type cycleLog struct {
	w      *world.World
	id     int
	stages []loggedStage
}

type loggedStage struct {
	topic world.Topic
	name  string
	start time.Time
}

func (l *cycleLog) printf(topic world.Topic, format string, args ...any) {
	l.w.Publish(world.Line{Topic: topic, ID: l.id, Format: format, Args: args})
}

func (l *cycleLog) open(topic world.Topic, name string) {
	l.stages = append(l.stages, loggedStage{topic, name, clock.Now()})
	l.printf(topic, "%s", name)
}

func (l *cycleLog) current() string { return l.stages[len(l.stages)-1].name }

func (l *cycleLog) close() {
	s := l.stages[len(l.stages)-1]
	l.stages = l.stages[:len(l.stages)-1]
	l.printf(s.topic, "%s %.3fms", s.name, clock.Since(s.start).Seconds()*1000)
}

// next closes the innermost stage, and opens the one that follows it.
func (l *cycleLog) next(name string) {
	l.close()
	l.open(world.TopicMarking, name)
}

func (l *cycleLog) closeAll() {
	for len(l.stages) > 0 {
		l.close()
	}
}

func (l *cycleLog) abort() {
	l.printf(world.TopicMarking, "Concurrent Mark Abort")
	l.stages = l.stages[:1]
	l.close()
}
