package analysis

import (
	"fmt"
	"slices"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

func (a *analysis) softChurn() {
	found := map[int]*episode{}
	rounds := map[int][]uint64{}
	for _, gc := range a.collections {
		cleared := softCleared(gc)
		if len(cleared) == 0 || gc.Kind == recording.Young || gc.Word == recording.Explicit {
			continue
		}
		group, bytes := cleared[0].Group, cleared.Total().Bytes
		if gc.Word == recording.LastResort { // which frees nothing else
			bytes = max(bytes, a.freed[gc])
		}
		if a.Owns(group) && bytes >= max(much, total(gc.Before).Capacity/churnShare) {
			if found[group] == nil {
				found[group] = new(episode)
			}
			found[group].add(recording.Amount{Objects: cleared[0].Objects, Bytes: bytes}, gc)
			rounds[group] = append(rounds[group], bytes)
		}
	}
	for _, group := range first(ranked(found, func(e *episode) uint64 { return e.Bytes }), maxAlike) {
		if len(rounds[group]) < churnRounds {
			continue
		}
		d := a.finding(report.SoftChurn, group)
		d.Collections, d.Figures["bytes"] = found[group].collections, found[group].Bytes
		d.say("softly held %s filled the heap %s times, and each time it took full collections to clear them.",
			a.Objects(group, 1), report.Count(len(rounds[group])))
		d.say("Each clearing freed between %s and %s, in %s.", size(slices.Min(rounds[group])), size(slices.Max(rounds[group])), report.Collections(d.Collections))
		d.say("A referent that was used recently is kept until nothing else helps, so a soft cache takes all the memory there is.")
		d.Cure, d.Try = "Give the cache a limit of its own.", "-XX:SoftRefLRUPolicyMSPerMB=0"
		d.publish()
	}
}

// prematurePromotion is a finding only if it has cost a full collection, and is
// not the effect of another finding.
func (a *analysis) prematurePromotion() {
	var capacity uint64
	for _, gc := range a.collections {
		if gc.Kind == recording.Full && gc.Request != nil {
			capacity = max(capacity, a.space(gc.Before, world.OldPool).Capacity)
		}
	}
	if capacity == 0 || a.found(report.OutOfMemory, report.Nepotism, report.SoftChurn, report.FinalizerBacklog) {
		return
	}
	found := map[int]uint64{}
	for group, b := range a.books {
		if a.Owns(group) && len(b.promotions) > 1 && b.diedSoon >= max(much, capacity/prematureShare, a.Groups[group].Promoted.Bytes/4) {
			found[group] = b.diedSoon
		}
	}
	for _, group := range first(ranked(found, itself), maxAlike) {
		b, d := &a.books[group], a.finding(report.PrematurePromotion, group)
		words := slices.DeleteFunc(ranked(b.rules, ruleBytes), func(w string) bool { return b.rules[w].gc == nil || b.rules[w].gc.Kind != recording.Young })
		if len(words) == 0 {
			continue
		}
		r := b.rules[words[0]]
		d.Collections, d.Figures["bytes"], d.Figures["lasted"] = r.collections, b.diedSoon, uint64(b.lasted)
		d.say("%s of %s went to old, mostly by %s, and died there within %s.",
			size(b.diedSoon), a.Objects(group, 1), words[0], report.Plural(b.lasted, "young collection"))
		d.say("Only a full collection frees them there, and it takes far longer than a young one.")
		d.Cure = "Keep fewer of them alive at a time, or give them room to die young."
		if d.Try = "-XX:MaxTenuringThreshold=15"; words[0] != recording.MaxAge {
			// Survivor spaces of which one round takes half, beside the same eden and old.
			survivor := 2 * megabytes(a.space(r.gc.After, world.SurvivorPool).Used+r.most.Bytes)
			ratio := max(1, (megabytes(a.space(r.gc.Before, world.EdenPool).Capacity)+survivor-1)/max(survivor, 1))
			young := survivor * (ratio + 2)
			d.Try = fmt.Sprintf("-Xms%[1]dm -Xmx%[1]dm -Xmn%dm -XX:SurvivorRatio=%d", young+megabytes(capacity), young, ratio)
		}
		d.publish()
	}
}
