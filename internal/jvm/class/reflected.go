package class

import "github.com/tenure/tenure/internal/jvm/classfile"

// The library parses a member's annotations when they are first asked for, with the
// pool that the class has then. So for reflection a class has one pool for good:
// that of its first version, with the constants that later annotations need.

type reflectedPool struct {
	first  *Version
	merged *classfile.MergedPool
}

// ReflectedPool returns the pool that reflection reads, and the version that resolves its names.
func (c *Class) ReflectedPool() (*classfile.Pool, *Version) {
	if c.reflected == nil {
		return &c.File.Pool, c.Current
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.reflected.merged.Pool(), c.reflected.first
}

// Reflect returns one of the version's attributes with the indexes of [Class.ReflectedPool].
func (v *Version) Reflect(raw []byte, form classfile.AnnotationForm) []byte {
	if v.Number == 0 || raw == nil {
		return raw
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.reflected.merged.Renumber(raw, form, &v.File.Pool)
}
