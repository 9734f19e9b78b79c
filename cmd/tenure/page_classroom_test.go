package main

import (
	"fmt"
	"testing"
)

// TestPageInAClassroom uses the page as a teacher does, on a projector.
func TestPageInAClassroom(t *testing.T) {
	t.Parallel()
	pileup := pageOf(t, "explain", "-Xms24m", "-Xmx24m", "-Xmn12m", "-XX:SurvivorRatio=4", "testdata/page/Pileup.java")
	lesson := func(b browser, topic string) { b.open(tourPage(b.t, topic+".html")) }
	inBrowsers(t, openingAt(pileup, []pageCase{
		{"opens at the error, with the path", func(b browser) {
			b.await(position, "OutOfMemoryError")
			b.shows("#paths", "static Pileup.pile")
			b.shows("#longest", "longest pause: GC(")
		}},
		{"opens at a leak that is gone by the end", func(b browser) {
			b.open(pageOf(b.t, "explain", "-Xmx32m", "../../testdata/explain/ValueHoldsKey.java"))
			b.await(`document.querySelector("#moment strong").textContent !== "The end"`, "true")
			b.shows("#paths-when", "of weak-key-pinned")
			b.shows("#paths", "WeakHashMap")
		}},
		{"opens a lesson at its collection", func(b browser) {
			lesson(b, "dynamic-age")
			b.shows("#moment", "dynamic-age")
			b.shows("#ages-key", "goes to old next")
			b.await(`(({top, height}) => scrollY === 0 && top + height / 2 < innerHeight)(document.getElementById("map").getBoundingClientRect())`, "true")
			b.await(`!document.querySelector("#timeline .mark.capacity") === !document.querySelector("#timeline path.capacity")`, "true")
		}},
		{"tells of a refusal", func(b browser) {
			lesson(b, "guarantee")
			b.eval(`location.hash = "gc-1-after"`)
			b.shows("#caption", "was refused")
		}},
		{"tells of a failure", func(b browser) {
			lesson(b, "promotion-failed")
			b.shows("#moment", "promotion-failed")
			b.click("#back")
			b.shows("#caption", "fitted nowhere, so eden could not be emptied")
		}},
		{"keeps the player whole and still", func(b browser) {
			b.eval(`location.hash = "gc-0"`)
			b.shows("#standing", "scratch = new byte[5 * MB];")
			b.await(playerIsWhole, "true")
			b.await(`new Set(Array.from({length: 30}, () => {
				document.getElementById("forward").click();
				return ["forward", "map", "map-key", "standing"].map((id) => document.getElementById(id).getBoundingClientRect().top).join();
			})).size === 1`, "true")
		}},
		{"gives each collection its own figures", func(b browser) {
			b.eval(`location.hash = "gc-1"`)
			b.await(position, "GC(1) before")
			b.shows("#caption", "GC(1) freed")
			b.await(`document.querySelector("#moment a").hash`, "#gc-1")
		}},
		{"keeps its place in the address", func(b browser) {
			b.click("#first")
			b.await("location.hash", "#gc-0")
			b.clickOn(`(({x, y, height}) => [x + 3, y + height / 2])(document.getElementById("position").getBoundingClientRect())`)
			b.await("document.activeElement.id", "position")
			b.must(b.press(rightArrow, false))
			b.await("location.hash", "#gc-0-marked")
			b.eval("history.back()")
			b.await(position, "GC(0) before")
			b.click("#forward")
			b.await("location.hash", "#gc-0-marked")
			b.eval("(window.stale = true, location.reload())")
			b.await("!window.stale && "+position, "GC(0) marked")
		}},
		{"picks a wide bar by its end", func(b browser) {
			// Pauses vary, so the bars are given: 0 to 80 and 82 to 83, of 100. The click is at 78.
			b.await(`(() => {
				const data = document.getElementById("data"), page = JSON.parse(data.textContent), {history} = page.run;
				history.elapsed = 100;
				history.collections.forEach((gc, i) => Object.assign(gc, i ? {at: 82, pause: 1} : {at: 0, pause: 80}));
				data.textContent = JSON.stringify(page);
				document.getElementById("timeline").replaceChildren();
				document.body.append(Object.assign(document.createElement("script"), {type: "module", text: document.querySelector("script[type=module]").text}));
				return true;
			})() && "started"`, "started")
			b.await(`document.querySelector("#timeline svg") !== null`, "true")
			b.eval(`((chart) => chart.dispatchEvent(new PointerEvent("pointerdown", {buttons: 1, clientX: chart.getBoundingClientRect().left + 52 + 0.78 * (chart.clientWidth - 66)})))(document.querySelector("#timeline svg"))`)
			b.await(position, "GC(0) before")
		}},
		{"drills into a holder", func(b browser) {
			b.shows("#retained summary", "Pileup.pile")
			b.click("#retained summary")
			b.shows("#retained [open] ul", "Pileup.java:18")
			b.click("#retained [open] button")
			b.shows("#paths-when", "Pileup.pile")
			b.eval(`((s) => { s.value = s.max; s.dispatchEvent(new Event("input")); })(document.getElementById("retained-time"))`)
			b.await(`parseInt(document.querySelector("#retained summary b").textContent) < 1024`, "true")
		}},
		{"remembers the theme", func(b browser) {
			b.click("#theme")
			chosen := b.eval("document.documentElement.style.colorScheme")
			lesson(b, "eden")
			b.await(fmt.Sprintf("document.documentElement.style.colorScheme === %q", chosen), "true")
		}},
		{"shows the source on a phone", func(b browser) {
			b.fitsAPhone()
			b.await(`(({left, right}) => left < 100 && right <= innerWidth)(document.querySelector("#line-13 .code").getBoundingClientRect())`, "true")
		}},
		{"colours a line of garbage under G1", func(b browser) {
			b.open(pageOf(b.t, "explain", "-XX:+UseG1GC", "-Xmx24m", "testdata/page/Pileup.java"))
			b.await(`document.querySelector("#line-13 .swatch") !== null`, "true")
		}},
	})...)
}
