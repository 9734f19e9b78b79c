package analysis

import "github.com/tenure/tenure/internal/record/recording"

// What "much", "many" and "soon" mean. docs/explain.md has the same figures.
const (
	// much is the least that any finding about an amount of memory concerns.
	much = 1 << 20

	staleShare    = 10 // a stale slot holds a tenth of what is live
	nepotismShare = 4  // dead objects cause a quarter of what a young collection copies
	backlogShare  = 8  // finalization holds an eighth of the heap's capacity
	gapShare      = 10 // the gaps that a request could not use are a tenth of the heap
	unusedPart    = 4  // large objects leave a quarter of their regions unused, and that is a tenth of the heap too
	manyLoaders   = 20
	jdkClassShare = 2 // a loader with half as many classes as the JDK has filled metaspace

	churnRounds = 3  // full collections that clear soft referents,
	churnShare  = 10 // each a tenth of the heap's capacity

	risingSteps = 4  // a holder has risen at so many measurements,
	risingShare = 10 // over a tenth of the run's allocation
	tailShare   = 8  // and in the last eighth of that at half of its rate before
	noiseShare  = 50 // a smaller part of the whole is no change

	soon           = 4 // young collections
	prematureShare = 4 // what died soon comes to a quarter of old's capacity

	futileRounds = 10 // collections of the whole heap in a row,
	futileShare  = 5  // each of which freed, and came after, under a fifth of what it kept

	// The recorder does not look for less than these.
	muchOutside = recording.LeastOutside
	manyBlocks  = recording.LeastBlocks
	muchWaste   = recording.LeastWaste
	wasteShare  = recording.WasteShare
	manyCopies  = recording.LeastCopies

	outsideShare = 2   // what is held outside comes to half of the heap's capacity
	manyMappings = 256 // or thread stacks

	idleSteps      = 3    // room is spare at so many measurements in a row,
	idleShare      = 3    // over a third of the run's allocation
	manyContainers = 1000 // their fault is their first capacity, and not one large use

	// mostStartUp is far more than the JDK allocates to start. Beyond it, what no line of the program made is the work of libraries.
	mostStartUp = 16 << 20

	// maxAlike bounds the notes for one finding.
	maxAlike = 3
)
