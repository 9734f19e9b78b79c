package world

import "github.com/tenure/tenure/internal/gc/object"

// Ages holds the bytes of a young collection's survivors, by age.
type Ages [object.MaxAge + 1]uint64

// Threshold returns the first age at which the survivors, counted from the
// youngest, exceed the desired size, or most if that is less.
func (a *Ages) Threshold(desired uint64, most int) int {
	age, total := 1, uint64(0)
	for ; age <= object.MaxAge; age++ {
		if total += a[age]; total > desired {
			break
		}
	}
	return min(age, most)
}

// LogThreshold logs a new tenuring threshold.
func (c *Collection) LogThreshold(desired uint64, threshold int) {
	c.Logf(TopicThreshold, "Desired survivor size %d bytes, new threshold %d (max threshold %d)", desired, threshold, c.w.Config.MaxTenuringThreshold)
}

// LogAges logs the table.
func (c *Collection) LogAges(a *Ages, threshold int) {
	c.Logf(TopicAges, "Age table with threshold %d (max threshold %d)", threshold, c.w.Config.MaxTenuringThreshold)
	var total uint64
	for age, bytes := range a {
		if total += bytes; bytes > 0 {
			c.Logf(TopicAges, "- age %3d: %10d bytes, %10d total", age, bytes, total)
		}
	}
}
