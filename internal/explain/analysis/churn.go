package analysis

import (
	"fmt"
	"slices"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/object"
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
		if gc.Word == recording.LastResort { // which frees little else
			bytes = max(bytes, freed(gc))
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
		d.say("Each clearing freed between %s and %s, in %s.", a.Size(slices.Min(rounds[group])), a.Size(slices.Max(rounds[group])), a.Ranges(d.Collections))
		d.say("A referent that was used recently is kept until nothing else helps, so a soft cache takes all the memory there is.")
		d.Cure, d.Try = a.Sprintf("Give the cache that %s fills a limit of its own.", a.SiteOf(group)), "-XX:SoftRefLRUPolicyMSPerMB=0"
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
	if capacity == 0 || a.found(report.OutOfMemory, report.Nepotism, report.SoftChurn, report.FinalizerBacklog, report.Thrashing) {
		return
	}
	found := map[int]uint64{}
	for group, b := range a.books {
		if a.Owns(group) && len(b.promotions) > 1 && b.diedSoon >= max(much, a.Groups[group].Promoted.Bytes/4) && a.youngRule(group) != "" {
			found[group] = b.diedSoon
		}
	}
	groups := ranked(found, itself)
	for range maxAlike {
		if len(groups) == 0 || found[groups[0]] < capacity/prematureShare {
			return
		}
		// What one line makes, or one holder keeps, has one cause.
		main, holders := groups[0], a.usualHolder(groups[0])
		var alike []int
		groups = slices.DeleteFunc(groups[1:], func(group int) bool {
			same := a.Groups[group].Site == a.Groups[main].Site || holders != nil && slices.Equal(a.usualHolder(group), holders)
			if same {
				alike = append(alike, group)
			}
			return same
		})
		a.tellPremature(main, alike, holders)
	}
}

// youngRule returns the rule by which young collections promoted most of a group, or "".
func (a *analysis) youngRule(group int) string {
	rules := a.books[group].rules
	for _, word := range ranked(rules, ruleBytes) {
		if gc := rules[word].gc; gc != nil && gc.Kind == recording.Young {
			return word
		}
	}
	return ""
}

func (a *analysis) tellPremature(group int, alike []int, holders []string) {
	b, d, word := &a.books[group], a.finding(report.PrematurePromotion, group), a.youngRule(group)
	r := b.rules[word]
	d.Holders, d.Collections, d.Figures["bytes"], d.Figures["lasted"] = holders, r.collections, b.diedSoon, uint64(b.lasted)
	d.say("%s of %s went to old, mostly by %s, and died there within %s.",
		a.Size(b.diedSoon), a.Objects(group, 1), word, a.Plural(b.lasted, "young collection"))
	if a.regional() {
		d.say("Freeing them there takes a marking of the whole heap, and where that came too late, a full collection.")
	} else {
		d.say("Only a full collection frees them there, and it takes far longer than a young one.")
	}
	var others []string
	for i, other := range alike {
		if d.Figures["bytes"] += a.books[other].diedSoon; i < maxAlike {
			others = append(others, a.Sprintf("amount|%s of %s", a.Size(a.books[other].diedSoon), a.Objects(other, 1)))
			d.about(a.Groups[other].Site)
		}
	}
	if others != nil {
		d.say("With them went %s.", a.List(others))
	}
	d.Cure = a.Sprintf("Let %s keep fewer of them at a time, or give them room to die young.", d.holder(a.Text("the program")))
	// Only a threshold follows from the figures: how much survives a larger eden does not.
	if lifetime := r.move.Age + b.lasted; word == recording.MaxAge && lifetime <= object.MaxAge {
		d.Try = fmt.Sprintf("-XX:MaxTenuringThreshold=%d", lifetime)
	} else if word == recording.EvacuationFailed { // a larger eden would leave even less to copy into
		d.Resize = resizeHeap
	} else {
		d.Resize = "-Xmn"
	}
	d.publish()
}
