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

// A PaddedAverage is an average plus some mean deviations, so that few samples exceed it.
type PaddedAverage struct {
	Average
	Padding float32
	// SkipsZero keeps a sample of 0 from counting as a deviation.
	SkipsZero bool
	deviation float32
}

// Add takes a sample.
func (p *PaddedAverage) Add(sample float32) {
	p.Average.Add(sample)
	if distance := sample - p.Value(); sample != 0 || !p.SkipsZero {
		p.deviation = p.Blend(p.deviation, max(distance, -distance))
	}
}

// Padded returns the estimate.
func (p *PaddedAverage) Padded() float32 { return p.Value() + float32(p.Padding*p.deviation) }
