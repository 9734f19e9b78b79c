package analysis

// What "much", "many" and "soon" mean. docs/explain.md has the same figures.
const (
	// much is the least that any finding about an amount of memory concerns.
	much = 1 << 20

	staleShare    = 10 // a stale slot holds a tenth of what is live
	nepotismShare = 4  // dead objects cause a quarter of what a young collection copies
	backlogShare  = 8  // finalization holds an eighth of the heap's capacity
	gapShare      = 10 // the gaps that a request could not use are a tenth of the heap
	manyLoaders   = 20

	churnRounds = 3  // full collections that clear soft referents,
	churnShare  = 10 // each a tenth of the heap's capacity

	risingSteps = 4  // a holder has risen at so many measurements,
	risingShare = 10 // over a tenth of the run's allocation
	tailShare   = 8  // and in the last eighth of that at half of its rate before
	noiseShare  = 50 // a smaller part of the whole is no change

	soon           = 4 // young collections
	prematureShare = 4 // what died soon comes to a quarter of old's capacity

	// maxAlike bounds the notes for one finding.
	maxAlike = 3
)
