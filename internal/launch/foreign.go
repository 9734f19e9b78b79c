package launch

import (
	_ "embed"
	"slices"
	"strings"
)

// hotSpotFlags names the flags that HotSpot has and Tenure has not. One that takes a value ends in =.
//
//go:embed hotspot_flags.txt
var hotSpotFlags string

func hotSpotFlag(name string) (isToggle, known bool) {
	for word := range strings.FieldsSeq(hotSpotFlags) {
		if candidate, takesValue := strings.CutSuffix(word, "="); candidate == name {
			return !takesValue, true
		}
	}
	return false, false
}

// removed lists the options of books about JDK 8 that java now refuses, and what to do instead.
var removed = []struct{ names, hint string }{
	{"PermSize", "The permanent generation is gone. Use -XX:MetaspaceSize."},
	{"MaxPermSize", "The permanent generation is gone. Use -XX:MaxMetaspaceSize."},
	{"HandlePromotionFailure", "Leave it out: a young collection now always runs if old has room for what is usually promoted."},
	{"PrintTenuringDistribution", "Use -Xlog:gc+age=trace."},
	{"PrintGCTimeStamps", "Use -Xlog:gc, whose lines begin with the uptime."},
	{"PrintGCDateStamps", "Use -Xlog:gc::time."},
	{"PrintGCCause PrintGCID PrintGCApplicationStoppedTime PrintGCApplicationConcurrentTime", "Use -Xlog:gc."},
	{"PrintHeapAtGC", "Use -Xlog:gc+heap."},
	{"PrintReferenceGC PrintAdaptiveSizePolicy PrintPromotionFailure PrintTLAB", "Use -Xlog:gc*."},
	{"UseGCLogFileRotation NumberOfGCLogFiles GCLogFileSize", "Use -Xlog:gc:file=gc.log::filecount=5,filesize=20M."},
	{"TraceClassLoading TraceClassUnloading", "Use -Xlog:class+load,class+unload."},
	{"UseParNewGC UseConcMarkSweepGC -Xincgc -Xconcgc", "That collector's flag is gone. Use -XX:+UseSerialGC."},
	{"UseParallelOldGC", "-XX:+UseParallelGC now includes it."},
	{"CMSInitiatingOccupancyFraction UseCMSInitiatingOccupancyOnly UseCMSCompactAtFullCollection CMSFullGCsBeforeCompaction " +
		"CMSClassUnloadingEnabled CMSParallelRemarkEnabled CMSScavengeBeforeRemark CMSIncrementalMode",
		"The CMS collector is gone. Leave it out, and use -XX:+UseSerialGC."},
	{"AggressiveOpts UseFastAccessorMethods UseSpinning -d32 -d64", "Nothing replaces it. Leave it out."},
}

// hint returns a further line about a removed option, or "".
func hint(name string) string {
	for _, r := range removed {
		if slices.Contains(strings.Fields(r.names), name) {
			return "\n" + r.hint
		}
	}
	return ""
}

// flagHint returns a further line about an unknown flag, or "".
func (s *settings) flagHint(name string) string {
	if removed := hint(name); removed != "" {
		return removed
	}
	best, nearest := 0.7, "" // the least likeness that is worth a hint
	consider := func(candidate string, isToggle bool) {
		if score := likeness(name, candidate); score > best {
			if best, nearest = score, candidate+"=<value>"; isToggle {
				nearest = "(+/-)" + candidate
			}
		}
	}
	for _, f := range s.flags {
		consider(f.name, f.kind == "bool")
	}
	for word := range strings.FieldsSeq(hotSpotFlags) {
		candidate, takesValue := strings.CutSuffix(word, "=")
		consider(candidate, !takesValue)
	}
	if nearest == "" {
		return ""
	}
	return "\nDid you mean '" + nearest + "'?"
}

// likeness is the share of two names' pairs of letters that they have in common (Dice 1945).
func likeness(a, b string) float64 {
	a, b = strings.ToLower(a), strings.ToLower(b)
	pairs, shared := map[string]int{}, 0
	for i := range len(b) - 1 {
		pairs[b[i:i+2]]++
	}
	for i := range len(a) - 1 {
		if pair := a[i : i+2]; pairs[pair] > 0 {
			pairs[pair]--
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(a)+len(b)-2, 1))
}
