package world

// Figures are what a collector compared to reach a decision, by the names below.
// Recordings keep them under those names. Sizes are in bytes, and times, which come from a model, in nanoseconds.
type Figures map[string]uint64

// The choice of a full collection over a young one, and the adaptive size policy.
const (
	FigureEdenFree   = "edenFree"
	FigureOldFree    = "oldFree"
	FigureYoungUsed  = "youngUsed"
	FigureEstimate   = "estimate"     // of what a young collection promotes
	FigureToSpace    = "toSpaceInUse" // 1 if so
	FigureAfterYoung = "afterYoung"   // 1 if a young collection has just run

	FigureEdenGoal     = "edenGoal"     // why eden was resized: a Goal
	FigureCostPerMille = "costPerMille" // of the time that goes into collections
	FigureGoalPerMille = "goalPerMille"
	FigureSurviving    = "surviving"    // the padded average that sizes a survivor space
	FigureSurvivorMost = "survivorMost" // the largest that one may be
	FigureFutile       = "futile"       // full collections in a row that were over the limit of overhead
)

// FigureSurvivorRoom is how much a young collection could copy into the survivor space, where the spaces do not say.
const FigureSurvivorRoom = "survivorRoom"

// A Goal is what the adaptive size policy was last after.
type Goal uint64

// The goals, in the order in which they count.
const (
	GoalPause Goal = iota + 1
	GoalThroughput
	GoalFootprint
)

// The collections of a heap of regions.
const (
	FigureEden       = "edenRegions"
	FigureYoungLimit = "youngLimit" // in regions
	FigureYoungRule  = "youngRule"  // what set that: a YoungRule
	FigurePause      = "predictedPause"
	FigurePauseGoal  = "pauseGoal"
	FigureFree       = "freeRegions"
	FigureNeeded     = "neededRegions" // for the survivors, or for a humongous object
	FigureLongestRun = "longestRun"    // of free regions
	FigureFailed     = "failedRegions"
	FigureStranded   = "strandedBytes"
	FigureReclaimed  = "reclaimedRegions" // humongous ones in a young collection; any wholly dead one in a cycle

	FigureUsed     = "used"
	FigureTrigger  = "trigger"
	FigurePercent  = "triggerPercent" // of the capacity; absent if the trigger was predicted
	FigureInterval = "interval"       // of periodic collections
	FigureUndone   = "undone"         // 1 if the pause that began a cycle freed enough to call it off

	FigureCandidates = "candidates" // old regions worth collecting
	FigureChosen     = "chosenRegions"
	FigureGarbage    = "garbage" // in either
	FigureLive       = "live"
	FigureOldRule    = "oldRule" // what ended the choice: an OldRule
)

// A YoungRule is what has set the young generation's size in a heap of regions.
type YoungRule uint64

// The rules.
const (
	YoungFixed YoungRule = iota + 1
	YoungLeast
	YoungMost
	YoungPauseGoal
	YoungRoom // the free regions, less the reserve
)

// An OldRule is what has ended the choice of old regions for a mixed collection.
type OldRule uint64

// The rules.
const (
	OldAll OldRule = iota + 1
	OldLeast
	OldMost
	OldPauseGoal
)
