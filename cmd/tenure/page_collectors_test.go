package main

import (
	"testing"
)

// TestPagesOfG1AndParallel draws examples of the tour, which are the same in every run.
func TestPagesOfG1AndParallel(t *testing.T) {
	t.Parallel()
	classes := compileInto(t, "../../internal/cli/tour/programs/[BRW][eiu][fnp]*.java")
	open := func(b browser, args ...string) {
		b.open(pageOf(b.t, "explain", append([]string{"-XX:ParallelGCThreads=1", "-cp", classes}, args...)...))
	}
	// visit goes to a phase of the first collection that meets a condition.
	visit := func(b browser, condition, phase string) {
		b.eval(`location.hash = "gc-" + JSON.parse(document.getElementById("data").textContent).run.history.collections.find((gc) => ` + condition + `).id + "-` + phase + `"`)
		b.await(position, phase)
	}
	const picture = `document.getElementById("map").toDataURL()`
	inBrowsers(t, []pageCase{
		{"plays a young and a mixed collection", func(b browser) {
			open(b, "-XX:+UseG1GC", "-Xms64m", "-Xmx64m", "-Xmn8m", "Replace")
			b.click("#first")
			b.await(mapLabel, "regions: 8 eden, 56 free")
			b.shows("#caption", "-Xmn or NewRatio has fixed that")
			b.shows("#map-key", "8 to be emptied")
			b.shows("#map-key", "Replace.java:8")
			visit(b, `gc.variant === "Mixed"`, "before")
			b.shows("#moment", "young (Mixed)")
			b.shows("#caption", "that waited to be emptied")
			b.await(playerIsWhole, "true")
			before := b.eval(picture)
			b.click("#forward")
			b.await(picture+" !== \""+before+"\"", "true")
			visit(b, `gc.variant === "Mixed"`, "after")
			b.shows("#caption", "old regions are copied into others")
			b.await(mapLabel+`.includes("eden")`, "false")
		}},
		{"shows a cycle's pauses", func(b browser) {
			open(b, "-XX:+UseG1GC", "-Xms64m", "-Xmx64m", "-Xmn8m", "Replace")
			b.shows("#timeline .key", "Remark or Cleanup")
			b.shows("#timeline .key", "mixed pause")
			b.await(`document.querySelector("#timeline path.pause-step").getAttribute("d").split("M").length > 2`, "true")
			visit(b, `gc.kind === "cycle"`, "remark")
			b.shows("#caption", "ends the marking")
			b.shows("#map-key", "dead")
			b.click("#forward")
			b.shows("#caption", "ranks the old regions")
		}},
		{"tells of regions that could not be emptied", func(b browser) {
			open(b, "-XX:+UseG1GC", "-Xms64m", "-Xmx64m", "-Xmn40m", "-XX:+UnlockDiagnosticVMOptions", "-XX:-G1UsePreventiveGC", "Window", "36000")
			visit(b, `gc.kind === "young"`, "after")
			b.shows("#caption", "could not be freed")
			visit(b, `gc.kind === "full"`, "after")
			b.shows("#caption", "Humongous objects stay")
		}},
		{"fits 8,192 regions", func(b browser) {
			open(b, "-XX:+UseG1GC", "-Xms8g", "-Xmx8g", "-XX:G1HeapRegionSize=1m", "Buffers")
			b.await(mapLabel, "24 humongous, 8,167 free")
			b.await(`document.getElementById("map").clientHeight < 300`, "true")
		}},
		{"follows Parallel's spaces", func(b browser) {
			open(b, "-XX:+UseParallelGC", "-Xms48m", "-Xmx48m", "-Xmn16m", "Window", "200")
			visit(b, "gc.capacity[0] !== 12 << 20", "after")
			b.await(mapLabel+`.startsWith("old: ")`, "true")
			b.shows("#caption", "The spaces are resized: “eden” has")
			b.shows("#ages-rule", "the table plays no part")
		}},
	}...)
}
