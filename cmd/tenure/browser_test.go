package main

import (
	"fmt"
	"net/url"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// An engine is a headless browser with one page. An error in that page fails the test that started it.
type engine interface {
	navigate(address string) error
	evaluate(expression string) (string, error)
	clickAt(x, y float64) error
	press(key key, shift bool) error
	resize(width, height int) error
}

type key string

const (
	leftArrow  key = "ArrowLeft"
	rightArrow key = "ArrowRight"
)

// A browser drives an engine for one test.
type browser struct {
	t *testing.T
	engine
}

// A pageCase is one thing that a reader does.
type pageCase struct {
	name string
	test func(browser)
}

// inBrowsers runs cases in Chromium and in Firefox, on a projector's screen. Each begins on a new page.
func inBrowsers(t *testing.T, cases ...pageCase) {
	for _, e := range []struct {
		program string
		start   func(t *testing.T, path string) engine
	}{{"chromium", startChromium}, {"firefox-esr", startFirefox}} {
		t.Run(e.program, func(t *testing.T) {
			path, err := exec.LookPath(e.program)
			if err != nil {
				t.Skipf("%s is not on PATH; scripts/need browsers installs it", e.program)
			}
			started := e.start(t, path)
			for _, c := range cases {
				t.Run(c.name, func(t *testing.T) {
					b := browser{t, started}
					b.must(b.resize(1280, 720))
					defer func() { b.must(b.navigate("about:blank")) }()
					c.test(b)
				})
			}
		})
	}
}

// openingAt has each case begin by opening a file.
func openingAt(file string, cases []pageCase) []pageCase {
	for i, c := range cases {
		cases[i].test = func(b browser) {
			b.open(file)
			c.test(b)
		}
	}
	return cases
}

func (b browser) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b browser) open(file string) {
	b.t.Helper()
	b.must(b.navigate((&url.URL{Scheme: "file", Path: file}).String()))
	b.await("location.protocol + document.readyState", "file:complete")
}

// click uses the mouse, so an element that is covered does not get it.
func (b browser) click(selector string) {
	b.t.Helper()
	element := fmt.Sprintf("document.querySelector(%q)", selector)
	b.await(element+"?.getClientRects().length > 0 && !"+element+".disabled", "true")
	b.eval(element + `.scrollIntoView({block: "nearest", behavior: "instant"})`)
	b.clickOn(`(({x, y, width, height}) => [x + width / 2, y + height / 2])(` + element + ".getClientRects()[0])")
}

// clickOn is given an expression for an array of x and y.
func (b browser) clickOn(point string) {
	b.t.Helper()
	var x, y float64
	_, err := fmt.Sscanf(b.eval(point), "%g,%g", &x, &y)
	b.must(err)
	b.must(b.clickAt(x, y))
}

// eval returns the value of an expression as a string.
func (b browser) eval(expression string) string {
	b.t.Helper()
	value, err := b.evaluate("String(" + expression + ")")
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// await waits for the value of an expression to contain some text. It may fail meanwhile, as while a page loads.
func (b browser) await(expression, want string) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if got, err := b.evaluate("String(" + expression + ")"); err == nil && strings.Contains(got, want) {
			return
		} else if time.Now().After(deadline) {
			b.t.Fatalf("%s is %q (%v), want %q in it", expression, got, err, want)
		}
	}
}

// shows waits for the first element that matches a selector to contain some text.
func (b browser) shows(selector, want string) {
	b.t.Helper()
	b.await(fmt.Sprintf("document.querySelector(%q)?.textContent", selector), want)
}

// fitsAPhone wants no part of the page beyond a narrow screen.
func (b browser) fitsAPhone() {
	b.t.Helper()
	b.must(b.resize(380, 800))
	b.await("innerWidth === 380 && document.documentElement.scrollWidth <= innerWidth", "true")
	// A column that gives way would hold a letter or two on each line.
	b.await(`[...document.querySelectorAll(".listing th, .runs td, #difference td")].every((cell) => cell.textContent.length < 16 || cell.clientWidth > 100)`, "true")
}
