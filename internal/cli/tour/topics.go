package tour

import (
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/lang"
)

// The heaps that most examples run in.
const (
	small       = "-Xms16m -Xmx16m "
	generations = "-Xms48m -Xmx48m -Xmn24m -XX:SurvivorRatio=4 " // eden 16M, two survivor spaces of 4M, old 24M

	// With one worker, every run is the same.
	g1       = "-XX:+UseG1GC -XX:ParallelGCThreads=1 -Xms64m -Xmx64m "
	parallel = "-XX:+UseParallelGC -XX:ParallelGCThreads=1 "
)

// Topics returns the tour, in order.
func Topics() []Topic {
	return slices.Concat(
		chapter("Memory and roots", memoryTopics()),
		chapter("Ways to collect", algorithmTopics()),
		chapter("Generations", generationTopics()),
		chapter("G1", regionTopics()),
		chapter("Parallel", throughputTopics()),
		chapter("References and finalization", referenceTopics()),
		chapter("Beside the heap", besideTopics()),
		chapter("OutOfMemoryError", errorTopics()),
	)
}

func chapter(title lang.Message, topics []Topic) []Topic {
	for i := range topics {
		topics[i].Chapter = title
	}
	return topics
}

func topic(name string, title lang.Message, command, words string, paragraphs ...lang.Message) Topic {
	return Topic{Name: name, Title: title, Command: command, Words: strings.Fields(words), Text: paragraphs}
}

func (t Topic) since(jdk int) Topic {
	t.JDK = jdk
	return t
}

func memoryTopics() []Topic {
	return []Topic{
		topic("areas", "The run-time data areas", small+"Areas.java", "",
			"Objects live in the heap. Frames, class metadata and the bytes of direct buffers live beside it.",
			"Each thread has a stack of frames, and each frame a program counter and slots. A slot holds a reference, never the object. Static fields and strings are in the heap too. On the page, step to GC(0) to see the stacks, with their native frames marked."),
		topic("roots", "Each kind of root", generations+"Roots.java", "",
			"An object lives if a path leads to it from a root: a frame's slot, a static field, a resolved constant, a held monitor, or the VM's own handles.",
			"The string pool is no root: a literal lives because a class has resolved it. Two objects that only point at each other have no path, and go. On the page, step to GC(0) to see each path."),
		topic("jni", "Roots in native code", small+"-Djava.library.path=. Native.java", "out-of-memory",
			"C holds objects through JNI references. A local one is a root until its native method returns, a global one until C deletes it, and a weak global one never.",
			"So a global reference that is not deleted is a leak that no Java field shows. The explanation names the native method that made it, and the line that called that. The tour builds `Native.c` with the system's C compiler."),
		topic("virtual-threads", "The stacks of virtual threads", "-Xms64m -Xmx64m Parked.java", "growing",
			"A virtual thread that waits has no stack of its own: its frames are objects in the heap, and count against `-Xmx`.",
			"So its locals are not roots. They live as long as the thread can be reached, and the JDK keeps a set of all that have not ended. A thread that is never woken is a leak, with all that its locals hold. This topic needs JDK 21 or later.",
		).since(21),
	}
}

func algorithmTopics() []Topic {
	return []Topic{
		topic("counting", "Reference counting and its cycle", small+"-XX:Collector=refcount -XX:-CollectCycles Counting.java", "cycle-leak",
			"Counting frees an object when nothing points at it any more. In a cycle, something always does.",
			"Without `-XX:-CollectCycles` this collector also traces now and then, and so frees the ring."),
		topic("copying", "Copying", small+"-XX:Collector=semispace Shelves.java", "heap-full",
			"The survivors are copied to the empty half of the heap. The dead cost nothing, but half of the memory stands idle.",
			"Every other array is dropped. Play the collection on the page, and then the next two topics, which run the same program."),
		topic("sweeping", "Marking and sweeping", small+"-XX:Collector=marksweep Shelves.java", "heap-full fragmentation",
			"Marking finds the living, and sweeping frees the rest in place. Nothing moves, so the free space is left in pieces.",
			"Here enough bytes are free for the last array, but no gap is wide enough."),
		topic("compacting", "Marking and compacting", small+"-XX:Collector=markcompact Shelves.java", "heap-full",
			"After marking, the survivors slide to one end in their order, so all the free space is one piece.",
			"The array that defeated the other two collectors now fits. The price is that every moved object's references must be updated."),
		topic("stop-the-world", "Stopping the world", "-Xms48m -Xmx48m -XX:Collector=markcompact Pauses.java", "heap-full",
			"When the heap is full, every thread waits while all that lives is marked. The pause grows with the live data.",
			"The next two topics run the same program. `tenure compare -Xmx48m Pauses.java` puts their worst pauses side by side."),
		topic("incremental", "Incremental marking", "-Xms48m -Xmx48m -XX:Collector=incremental Pauses.java", "occupancy",
			"Marking starts before the heap is full, and is done in short slices between the program's allocations.",
			"The program changes references meanwhile, so a write barrier notes each one that is overwritten. The work is no less, but no single pause holds it all."),
		topic("concurrent", "Concurrent marking", "-Xms48m -Xmx48m -XX:Collector=concurrent Pauses.java", "occupancy",
			"Another thread marks while the program runs. The world stops briefly at the start and at the end.",
			"What dies during the marking stays until the next cycle. Dalvik called such a collection `GC_CONCURRENT`."),
	}
}

func generationTopics() []Topic {
	return []Topic{
		topic("eden", "Eden and the survivor spaces", "-Xms48m -Xmx48m -Xmn16m Eden.java", "eden-full",
			"Objects are born in eden. When one does not fit, the few that still live are copied to a survivor space, and eden is empty again.",
			"The two survivor spaces change roles at each young collection. Dalvik called a collection for a failed allocation `GC_FOR_MALLOC`."),
		topic("max-age", "Into old: by age", generations+"-XX:InitialTenuringThreshold=7 MaxAge.java", "max-age",
			"Each copy makes an object one older. It is copied 15 times, and its 16th young collection promotes it.",
			"That is an ordinary young collection, and `InitialTenuringThreshold` plays no part in it."),
		topic("dynamic-age", "Into old: by the age table", generations+"DynamicAge.java", "dynamic-age",
			"The threshold drops to the age at which the survivors, added up from age 1, pass half of a survivor space.",
			"No single age needs to fill that half, and the new threshold takes effect one collection later."),
		topic("survivor-overflow", "Into old: no room to survive", generations+"Overflow.java", "survivor-overflow",
			"A survivor that does not fit the survivor space goes to old at once, whatever its age.",
			"Each object is decided alone: those that fit stay young."),
		topic("pretenured", "Into old: pretenured", generations+"-XX:PretenureSizeThreshold=3m Large.java", "pretenured",
			"With `PretenureSizeThreshold`, an object of that size or more is born in old.",
			"The size is checked only when the object does not go into a thread's allocation buffer."),
		topic("larger-than-eden", "Into old: larger than eden", "-Xms48m -Xmx48m -Xmn10m Large.java", "larger-than-eden",
			"By default, the only objects that skip eden for their size are those that it could never hold.",
			"Eden has 8M here, so the array of 6 MB starts young and the one of 12 MB does not."),
		topic("promotion-failed", "Into old: no room in eden", "-Xms48m -Xmx48m -Xmn20m NoRoom.java", "promotion-failed no-room-in-eden",
			"If a survivor fits nowhere, promotion fails and a full collection follows. If eden is still too full after it, the new object is born in old.",
			"So the smallest array ends up in old, while a larger and older one stays in eden."),
		topic("full-collection", "Into old: by a full collection", generations+"FullCollection.java", "explicit full-collection",
			"A full collection covers the whole heap, and slides every live young object into old.",
			"Here the program asks for it. Dalvik called that `GC_EXPLICIT`."),
		topic("guarantee", "The promotion guarantee", "-Xms50m -Xmx50m -Xmn25m Guarantee.java", "guarantee-refused",
			"A young collection goes ahead only if old has room for all of young, or for a padded average of what was promoted before.",
			"Otherwise a full collection runs in its place, even if eden holds nothing but garbage."),
		topic("old-full", "When old is full", generations+"-XX:PretenureSizeThreshold=3m OldFull.java", "old-full",
			"When old cannot take an object that must be born there, a full collection makes room.",
			"Young collections never free anything in old."),
		topic("nepotism", "References from old to young", generations+"Nepotism.java", "nepotism",
			"A young collection takes every reference from old as a root, without asking whether the old object is alive.",
			"So a dead object in old keeps its young targets, until a full collection."),
	}
}

func regionTopics() []Topic {
	return []Topic{
		topic("regions", "Regions and the pause goal", g1+"Window.java 2000", "eden-full",
			"G1, which java chooses on most machines, cuts the heap into equal regions. Any of them can be eden, survivor or old, so the young generation's size is only a number.",
			"G1 sets that number after each pause, to the most that it predicts will meet `MaxGCPauseMillis` and leave room to copy into. On the page, play a collection: the outlined regions are emptied into free ones."),
		topic("mixed", "Marking and mixed collections", g1+"-Xmn8m Replace.java", "occupancy mixed",
			"Once old passes a trigger, G1 marks the whole heap while the program runs. That frees only the regions with nothing alive, but tells how much is alive in the others.",
			"The young collections that follow each empty a few of the old regions that have least alive: garbage first. So old is cleaned with no full collection."),
		topic("humongous", "Humongous objects", g1+"Buffers.java", "humongous-waste humongous",
			"An object of over half a region is born in old, in whole regions of its own, and never moves.",
			"An array of exactly 1 MB has a header too, so it takes two regions of 1M. `-XX:G1HeapRegionSize=4m` makes it an ordinary object."),
		topic("evacuation-failed", "Nowhere to copy to", g1+"-Xmn40m -XX:+UnlockDiagnosticVMOptions -XX:-G1UsePreventiveGC Window.java 36000", "evacuation-failed",
			"A young collection needs free regions for its survivors. When they run out, the rest stay where they are, and their regions become old with all their garbage.",
			"G1 usually avoids that by shrinking eden or by pausing early. The flags here forbid both."),
	}
}

func throughputTopics() []Topic {
	return []Topic{
		topic("adaptive-size", "Spaces that change size", parallel+"-Xms48m -Xmx48m -Xmn16m Window.java 200", "adaptive-size",
			"Parallel, the default of JDK 8, has Serial's spaces and several workers. After each collection it resizes the spaces by what survived and by what collections cost.",
			"So the survivor spaces are not what `SurvivorRatio` says, and the tenuring threshold follows no age table."),
		topic("ergonomics", "Full GC (Ergonomics)", parallel+"-Xms60m -Xmx60m -Xmn20m Window.java 20000", "ergonomics",
			"Parallel looks ahead before each young collection. If old has less room than one is expected to promote, a full collection runs in its place.",
			"Nothing has failed to fit. Here the window of live arrays is larger than a survivor space, so they pass through old."),
		topic("half-of-eden", "Into old: half of eden", parallel+"-Xms20m -Xmx20m -Xmn10m -XX:SurvivorRatio=8 Textbook.java", "half-of-eden",
			"A request that does not fit in eden, and is half of its size or more, goes to old without a collection.",
			"Under Serial the same program has a young collection, which promotes the three arrays before it."),
	}
}

func referenceTopics() []Topic {
	return []Topic{
		topic("strengths", "The four strengths", small+"Strengths.java", "last-resort",
			"A strong reference always keeps its object, a soft one until memory is short, and a weak or a phantom one not at all.",
			"All soft referents go before an `OutOfMemoryError`. Dalvik called that last try `GC_BEFORE_OOM`."),
		topic("idle-soft", "Soft references and the clock", small+"-XX:SoftRefLRUPolicyMSPerMB=1 IdleSoft.java", "",
			"A soft referent that has not been used for long enough goes, however much memory is free.",
			"By default it may idle for a second for each free megabyte. Here that is cut to a millisecond."),
		topic("weak-in-old", "Weak references and generations", generations+"WeakInOld.java", "",
			"A young collection clears a weak reference only if the reference and its object are both young.",
			"It cannot know whether an object in old is reachable."),
		topic("finalize", "Finalization", small+"Finalize.java", "resurrected",
			"An unreachable object with a `finalize()` method is kept until that has run, and the method can make it reachable again.",
			"It runs only once. A phantom reference is enqueued after that, when nothing can bring the object back."),
	}
}

func besideTopics() []Topic {
	return []Topic{
		topic("metaspace", "Metaspace", "-Xms64m -Xmx64m -XX:MetaspaceSize=8m Loaders.java drop", "metaspace-threshold",
			"Class metadata lives in metaspace, and is freed when its class loader dies.",
			"`MetaspaceSize` is no limit: passing it starts a full collection, which unloads classes with their static fields."),
		topic("direct", "Direct memory", small+"-XX:MaxDirectMemorySize=8m Direct.java drop", "explicit",
			"A direct buffer is a small object in the heap that owns memory outside it, which is freed when the object dies.",
			"That memory has a limit of its own. At the limit, the class library calls `System.gc()`."),
		topic("escape", "Escape analysis", small+"Escape.java", "scalar-replaced",
			"In hot code, the compiler replaces an object that never leaves it with its fields. The object is not put on the stack: it is never made.",
			"An argument of a call that is inlined does not escape. `tenure compare --with '' --with -XX:-DoEscapeAnalysis Escape.java` shows the difference."),
	}
}

func errorTopics() []Topic {
	return []Topic{
		topic("oom-heap", "Java heap space", small+"Leak.java", "out-of-memory",
			"A collector frees what is unreachable, not what is unused. A list that only grows fills any heap.",
			"The explanation names the line that made the objects, and the path that holds them."),
		topic("oom-metaspace", "Metaspace is full", "-Xms64m -Xmx64m -XX:MaxMetaspaceSize=8m Loaders.java keep", "out-of-memory loader-leak",
			"`MaxMetaspaceSize` is the limit on class metadata. One reachable class keeps its loader, and all of that loader's classes.",
			"The heap is nearly empty."),
		topic("oom-class-space", "Compressed class space is full", "-Xms64m -Xmx64m -XX:CompressedClassSpaceSize=16m Loaders.java keep", "out-of-memory",
			"The part of metaspace that object headers point into has a limit of its own.",
			"It is 1G by default, so only a very great number of classes reaches it."),
		topic("oom-direct", "Direct memory is full", small+"-XX:MaxDirectMemorySize=8m Direct.java keep", "out-of-memory",
			"If the buffers are still reachable, the library's `System.gc()` frees nothing, and after some retries it gives up.",
			"The heap is nearly empty here too."),
		topic("oom-limits", "Limits that no collection lifts", small+"Limits.java", "out-of-memory",
			"An array, a string, a thread's stack or a block of native memory can be too large whatever the heap holds.",
			"No collection runs for these."),
	}
}
