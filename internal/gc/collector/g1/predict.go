package g1

import (
	"math"
)

// A series is a decaying average and variance, with HotSpot's arithmetic.
type series struct {
	n                 int
	average, variance float64
}

const (
	newWeight  = 0.3
	fewSamples = 5 // with fewer, a deviation is guessed from the average
)

func (s *series) add(sample float64) {
	if s.n++; s.n == 1 {
		s.average = sample
	}
	distance := sample - s.average
	s.average += newWeight * distance
	s.variance = (1 - newWeight) * (s.variance + newWeight*distance*distance)
}

// predict returns the average plus a share of a deviation, to be on the safe side.
func (s *series) predict(confidence float64) float64 {
	deviation := math.Sqrt(s.variance)
	if s.n < fewSamples {
		deviation = max(deviation, s.average*float64(fewSamples-s.n)/2)
	}
	return s.average + confidence*deviation
}

// firstSurvival is the share of a region that is guessed to survive before any has been collected.
const firstSurvival = 0.4

// survival predicts the share of a young region that a pause copies, by how many were filled after it.
type survival struct {
	confidence float64
	byAge      []series
	sums       []float64 // of the predictions up to each age
	oldest     float64   // the last prediction, which stands for any greater age
}

func newSurvival(confidence float64) survival {
	s := survival{confidence: confidence, byAge: make([]series, 1), sums: []float64{firstSurvival}, oldest: firstSurvival}
	s.byAge[0].add(firstSurvival)
	return s
}

// add takes the shares that a pause found, the newest region's first. If they can be trusted, the last stands for the greater ages too.
func (s *survival) add(shares []float64, trusted bool) {
	for len(s.byAge) < len(shares) {
		s.byAge = append(s.byAge, series{})
	}
	sum := 0.0
	s.sums = s.sums[:0]
	for age := range s.byAge {
		if age < len(shares) || trusted && len(shares) > 0 {
			s.byAge[age].add(shares[min(age, len(shares)-1)])
		}
		s.oldest = min(s.byAge[age].predict(s.confidence), 1)
		sum += s.oldest
		s.sums = append(s.sums, sum)
	}
}

// through returns the regions' worth that survives of those with an age up to this one.
func (s *survival) through(age int) float64 {
	if age < 0 {
		return 0
	}
	last := min(age, len(s.sums)-1)
	return s.sums[last] + float64(age-last)*s.oldest
}
