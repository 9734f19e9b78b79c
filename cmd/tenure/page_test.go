package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tenure/tenure/internal/cli/tour"
	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/suite"
)

// succeed runs the command, and returns what it wrote to each stream.
func succeed(t *testing.T, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	cmd := exec.Command(binary(), args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = suite.Environment(findJDK(t)), &out, &errs
	if err := cmd.Run(); err != nil {
		t.Fatalf("tenure %s: %v\n%s%s", strings.Join(args, " "), err, &out, &errs)
	}
	return out.String(), errs.String()
}

// made has a *sync.Once for each file or folder that the browsers share.
var made sync.Map

// madeBy runs a command once, with an option that names where it writes, and returns that path.
func madeBy(t *testing.T, command, option, suffix string, args ...string) string {
	t.Helper()
	path := filepath.Join(built, fmt.Sprintf("%x%s", sha256.Sum256(fmt.Append(nil, command, args)), suffix))
	once, _ := made.LoadOrStore(path, new(sync.Once))
	once.(*sync.Once).Do(func() { succeed(t, append([]string{command, option, path}, args...)...) })
	return path
}

// pageOf runs explain or compare, and returns the page's path.
func pageOf(t *testing.T, command string, args ...string) string {
	t.Helper()
	return madeBy(t, command, "--html", ".html", args...)
}

// tourPage returns one of the pages of the whole tour.
func tourPage(t *testing.T, name string) string {
	t.Helper()
	return filepath.Join(madeBy(t, "tour", "--out", ""), name)
}

const (
	// position is the player's moment and phase, as in "GC(1) marked".
	position      = `document.querySelector("#moment strong").textContent + " " + document.querySelector("#phases [aria-pressed=true]").textContent`
	mapLabel      = `document.getElementById("map").ariaLabel`
	playerIsWhole = `(({top, bottom}) => top > -1 && bottom < innerHeight + 1)(document.getElementById("heap-card").getBoundingClientRect())`
	// solidCells is how many of the map's pixels have the colour of the site with a letter. Outlines are too thin to count.
	solidCells = `((letter) => {
		const map = document.getElementById("map");
		const swatch = [...document.querySelectorAll("#source .swatch")].find((s) => s.textContent === letter);
		const [r, g, b] = getComputedStyle(swatch).backgroundColor.match(/\d+/g).map(Number);
		const pixels = map.getContext("2d").getImageData(0, 0, map.width, map.height).data;
		const inked = (i) => pixels[i] === r && pixels[i + 1] === g && pixels[i + 2] === b, row = 4 * map.width;
		return pixels.filter((_, i) => i %% 4 === 0 && [0, 4, row, row + 4].every((step) => inked(i + step))).length;
	})(document.querySelector("#line-%d .swatch").textContent)`
)

func TestPage(t *testing.T) {
	t.Parallel()
	pileup := pageOf(t, "explain", "-Xms24m", "-Xmx24m", "-Xmn12m", "-XX:SurvivorRatio=4", "testdata/page/Pileup.java")
	inBrowsers(t, openingAt(pileup, []pageCase{
		{"shows the end", func(b browser) {
			b.click("#last")
			b.await(position, "The end end")
			b.shows("#line-13", "15360K")
			b.shows("#areas", "Pileup.main")
			b.shows("#areas", "native")
			b.shows("#paths", "static Pileup.survivor")
		}},
		{"steps by button and by key", func(b browser) {
			b.click("#first")
			b.await(position, "GC(0) before")
			b.shows("#ages-rule", "No young collection has finished")
			filled := b.eval(fmt.Sprintf(solidCells, 13))
			b.click("#forward")
			b.await(position, "GC(0) marked")
			b.await(fmt.Sprintf(solidCells+" < %s / 100", 13, filled), "true") // the scratch array is dead
			b.must(b.press(rightArrow, false))
			b.await(mapLabel, "eden: 0K of 8192K")
			b.await(fmt.Sprintf(solidCells+" > 0", 11), "true") // the survivor is still there
			b.shows("#ages", "threshold 15")
			b.must(b.press(rightArrow, true))
			b.await(position, "GC(1) before")
			b.must(b.press(leftArrow, false))
			b.await(position, "GC(0) after")
		}},
		{"plays and pauses", func(b browser) {
			b.click("#first")
			b.click("#play")
			b.await(`document.getElementById("position").value`+" > 0 && "+position, "GC(")
			b.shows("#play", "Pause")
			b.must(b.press("p", false))
			b.shows("#play", "Play")
		}},
		{"follows a finding", func(b browser) {
			b.click(`.alert a[href="#note-0"]`)
			b.shows(".note:target", "out-of-memory")
			b.click(`#note-0 .links a[href^="#site-"]`)
			b.await("document.activeElement.textContent", "pile.add(new byte[MB]);")
			b.await(`(({top, bottom}) => top >= 0 && bottom <= innerHeight)(document.querySelector("tr[aria-current]").getBoundingClientRect())`, "true")
			b.click(`#note-0 .links a[href^="#paths-"]`)
			b.shows("#paths", "static Pileup.pile")
			b.click(`#note-0 .links a[href^="#gc-"]`)
			b.shows("#moment", "last-resort")
		}},
		{"picks a collection on the timeline", func(b browser) {
			b.eval(`document.getElementById("timeline").scrollIntoView({behavior: "instant"})`)
			b.clickOn(`(({x, y}) => [x + 5, y + 50])(document.getElementById("timeline").getBoundingClientRect())`)
			b.await(position, "GC(0) before")
		}},
		{"turns dark, the canvas too", func(b browser) {
			const paper, picture = "getComputedStyle(document.body).backgroundColor", `document.getElementById("map").toDataURL()`
			oldPaper, oldPicture := b.eval(paper), b.eval(picture)
			b.click("#theme")
			if b.eval(paper) == oldPaper || b.eval(picture) == oldPicture {
				b.t.Error("the page or its map kept its colours")
			}
		}},
		{"fits a phone", browser.fitsAPhone},
		{"keeps names and source as text", func(b browser) {
			const markup = `<img id="planted" src=x>`
			source, err := os.ReadFile("testdata/page/Markup.java")
			file := filepath.Join(b.t.TempDir(), markup+".java")
			if err != nil || os.WriteFile(file, source, 0o600) != nil {
				b.t.Fatal("cannot copy the program", err)
			}
			b.open(pageOf(b.t, "explain", "-Xmx64m", file))
			for _, part := range []string{"title", "h1", ".note", "#map-key", "#paths", "#files"} {
				b.shows(part, markup+".java")
			}
			b.shows("#areas", "</script>"+markup)
			b.shows("#line-1", "// </script>"+markup+" <!-- &amp; 中文")
			b.await(`document.querySelector("img, #planted")`, "null")
		}},
		{"holds 10,000 collections", func(b browser) {
			file := pageOf(b.t, "explain", "-Xms16m", "-Xmx16m", "-Xmn1280k", "testdata/page/Many.java")
			if info, err := os.Stat(file); err != nil || info.Size() >= 10e6 {
				b.t.Fatalf("the page is missing, or not under 10 MB: %v, %v", info, err)
			}
			b.open(file)
			b.eval(`location.hash = "gc-9998-after"`)
			b.await(position, "GC(9998) after")
			b.shows("#caption", "No map was kept")
		}},
		{"puts runs side by side", func(b browser) {
			b.open(pageOf(b.t, "compare", "--with", "", "--with", "-XX:Collector=concurrent", "--with", "-Xms1g", "-Xmx24m", "testdata/page/Pileup.java"))
			b.shows("#run-0", "out-of-memory")
			b.shows("#timeline-0", "young pause")
			b.shows("#timeline-1", "marking cycle")
			b.shows("#run-2", "did not start")
			b.shows("#timeline-0 .pause-scale", "s")
			b.await(`/^\d+ \(\d+ full\)$/.test(document.querySelector(".runs tbody td:nth-child(3)").textContent)`, "true")
			b.await(`[".runs .best", ".runs tbody tr:last-child .best"].map((s) => document.querySelector(s) !== null)`, "true,false")
			b.fitsAPhone()
			b.eval(`location.href = document.getElementById("report-0").href`)
			b.shows("#paths", "static Pileup.pile")
			b.click("#first")
			b.await("location.hash", "#gc-0")
		}},
	})...)
}

// TestTourPages takes the whole tour, and steps through every phase of every page.
func TestTourPages(t *testing.T) {
	t.Parallel()
	take := func(p lang.Printer) func(browser) {
		return func(b browser) {
			b.open(tourPage(b.t, tour.Index(p)))
			var want []string
			for _, topic := range tour.Topics() {
				if topic.Lacks(p) == nil {
					want = append(want, topic.Page(p))
				}
			}
			b.await(`[...document.querySelectorAll(".topics a")].map((a) => a.getAttribute("href"))`, strings.Join(want, ","))
			for i, name := range want {
				// All share one script, so a sample does for the other browser and language.
				if _, isFirefox := b.engine.(*firefox); (isFirefox || !p.IsChinese()) && i%8 != 0 {
					continue
				}
				b.open(tourPage(b.t, name))
				b.shows("#source", "public static void main")
				shown := b.eval(`(() => {
					const click = (id) => document.getElementById(id).click(), lines = new Set();
					const read = (selector) => document.querySelectorAll(selector).forEach((e) => lines.add(e.textContent));
					click("first");
					for (let i = 3 * document.getElementById("position").max; i >= 0; i--) {
						read("#caption, #moment > *, #phases > *, .key li, #ages-rule, .aside, .roots li, .gauge span, #paths .root text");
						click("forward");
					}
					return [...lines].join("\n");
				})()`)
				if b.await(position, p.Text("The end")); p.IsChinese() {
					wantChinese(b.t, name, shown)
				}
			}
		}
	}
	inBrowsers(t, pageCase{"in English", take(lang.English())}, pageCase{"in Chinese", take(lang.Chinese())}, pageCase{"switches language", func(b browser) {
		b.open(tourPage(b.t, "dynamic-age.html"))
		b.click("#first")
		b.click("#forward")
		b.await("location.hash", "#gc-0-marked")
		b.click("#translation")
		b.await(position, "GC(0) 标记后")
		b.shows("h1", "动态年龄判定")
		b.await(playerIsWhole, "true")
		b.click(`nav a[href="index.zh.html"]`)
		b.shows("h1", "垃圾回收导览")
		b.fitsAPhone()
		b.click("#translation")
		b.shows("h1", "A tour of garbage collection")
	}})
}
