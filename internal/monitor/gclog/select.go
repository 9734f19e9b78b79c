package gclog

import (
	"fmt"
	"slices"
	"strings"
)

type level uint8

const (
	trace level = iota
	debug
	info
	warning
	failure
	off
)

var levelNames = [...]string{"trace", "debug", "info", "warning", "error", "off"}

// A tagSet is one of the combinations of tags that Tenure prints.
type tagSet uint8

const (
	tagGC tagSet = iota
	tagAge
	tagCause
	tagCPU
	tagErgo
	tagExit
	tagHeap
	tagInit
	tagMetaspace
	tagPhases
	tagPhaseStart
	tagPromotion
	tagRecord
	tagStart
	tagVerify
	tagVerifyStart
	tagResize
	tagTask
	tagMarking
	tagDeduplication
	tagSafepoint
	tagExceptions
	tagLoad
	tagUnload
	tagLogging
	tagSetCount
)

var tagSetNames = [tagSetCount]string{
	tagGC: "gc", tagAge: "gc,age", tagCause: "gc,cause", tagCPU: "gc,cpu", tagErgo: "gc,ergo", tagExit: "gc,heap,exit",
	tagHeap: "gc,heap", tagInit: "gc,init", tagMetaspace: "gc,metaspace", tagPhases: "gc,phases",
	tagPhaseStart: "gc,phases,start", tagPromotion: "gc,promotion", tagRecord: "gc,record", tagStart: "gc,start", tagLogging: "logging",
	tagVerify: "gc,verify", tagVerifyStart: "gc,verify,start", tagResize: "gc,ergo,heap", tagSafepoint: "safepoint", tagExceptions: "exceptions",
	tagTask: "gc,task", tagMarking: "gc,marking", tagDeduplication: "stringdedup",
	tagLoad: "class,load", tagUnload: "class,unload",
}

// knownTags are HotSpot's tags and Tenure's own, "cause". Naming one is never an error.
const knownTags = `add age alloc annotation arguments attach barrier biasedlocking blocks bot breakpoint bytecode cause
	cds census class classhisto cleanup codecache compaction compilation condy constantpool constraints container coops
	cpu cset data datacreation dcmd decoder defaultmethods director dump dynamic ergo event exceptions exit fingerprint
	free freelist gc handshake hashtables heap humongous ihop iklass indy init inlining install interpreter itables jfr
	jit jni jvmci jvmti lambda library liveness load loader logging malloc map mark marking membername memops metadata
	metaspace methodcomparator methodhandles mirror mmu module monitorinflation monitormismatch nestmates nmethod nmt
	normalize numa objecttagging obsolete oldobject oom oopmap oops oopstorage os owner pagesize parser patch path perf
	periodic phases plab placeholders preorder preview promotion protectiondomain ptrqueue purge record redefine ref
	refine region reloc remset resolve safepoint sampling scavenge sealed setting smr stackbarrier stackmap stacktrace
	stackwalk start startup startuptime state stats streaming stringdedup stringtable subclass survivor suspend sweep
	symboltable system table task thread throttle time timer tlab tracking trimnative unload unshareable update
	valuebasedclasses verification verify vmmutex vmoperation vmthread vtables vtablestubs workgang`

// A selection, such as gc+heap*=debug, gives a level to the tag sets that have
// exactly its tags or, with the wildcard, at least its tags.
type selection struct {
	text     string
	tags     []string
	wildcard bool
	level    level
}

func parseSelections(list string) ([]selection, error) {
	if list == "" {
		list = "all"
	}
	var selections []selection
	for text := range strings.SplitSeq(list, ",") {
		s, err := parseSelection(text)
		if err != nil {
			return nil, err
		}
		selections = append(selections, s)
	}
	return selections, nil
}

func parseSelection(text string) (selection, error) {
	tags, name, hasLevel := strings.Cut(text, "=")
	s := selection{text: tags, level: info}
	if hasLevel {
		i := slices.Index(levelNames[:], strings.ToLower(name))
		if i < 0 {
			return s, fmt.Errorf("Invalid level '%s' in log selection.", name)
		}
		s.level = level(i)
	}
	if strings.EqualFold(tags, "all") {
		s.wildcard = true
		return s, nil
	}
	tags, s.wildcard = strings.CutSuffix(tags, "*")
	known := strings.Fields(knownTags)
	for word := range strings.SplitSeq(tags, "+") {
		tag := strings.ToLower(word)
		if !slices.Contains(known, tag) {
			return s, fmt.Errorf("Invalid tag '%s' in log selection.", word)
		}
		if slices.Contains(s.tags, tag) {
			return s, fmt.Errorf("Log selection contains duplicates of tag %s.", tag)
		}
		s.tags = append(s.tags, tag)
	}
	return s, nil
}

func (s selection) matches(set tagSet) bool {
	has := strings.Split(tagSetNames[set], ",")
	for _, tag := range s.tags {
		if !slices.Contains(has, tag) {
			return false
		}
	}
	return s.wildcard || len(has) == len(s.tags)
}

// apply sets the levels that s selects, and reports whether there were any.
func (o *output) apply(s selection) (matched bool) {
	for set := range tagSetCount {
		if s.matches(set) {
			o.levels[set], matched = s.level, true
		}
	}
	return matched
}
