package world

// An Average decays exponentially. It follows HotSpot's arithmetic, single
// precision included, because the policy compares its value with sizes.
type Average struct {
	// Weight is the percentage that a new sample counts for. The nth sample
	// counts for at least 1/n, so that the first ones are not drowned in zero.
	Weight  uint32
	value   float32
	samples uint32
}

// Value returns the average, which is 0 before the first sample.
func (a *Average) Value() float32 { return a.value }

// Add takes a sample.
func (a *Average) Add(sample float32) {
	a.samples = min(a.samples+1, 100)
	a.value = a.Blend(a.value, sample)
}

// Blend moves a value towards a sample by the weight of the last one added.
func (a *Average) Blend(value, sample float32) float32 {
	weight := float32(max(a.Weight, 100/a.samples))
	// The conversions forbid fused operations, which would round differently.
	return float32((100-weight)*value)/100 + float32(weight*sample)/100
}
