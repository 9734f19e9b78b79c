package main

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/page"
	"github.com/tenure/tenure/internal/record/recording"
)

// A leaky is a running Tenure, with the program Leaky or its recording.
type leaky struct {
	*exec.Cmd
	t             *testing.T
	messages      *bufio.Reader
	address, port string
}

func (w workshop) startLeaky(t *testing.T, args ...string) *leaky {
	t.Helper()
	runs := args[0] != "report"
	if runs {
		args = slices.Concat(args, []string{"-Xmx32m", "-Xmn8m", "-cp", w.classes, "Leaky"})
	}
	l := &leaky{Cmd: w.command(t, binary(), args...), t: t}
	messages, err := l.StderrPipe()
	if err == nil {
		err = l.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = l.Wait() // the test's context has killed it
		s := subject{pid: strconv.Itoa(l.Process.Pid)}
		os.Remove(s.socket())
		os.Remove(s.counterFile(t))
	})
	if l.messages = bufio.NewReader(messages); args[0] != "run" {
		l.address = "http:" + l.after("http:")
	}
	if runs {
		l.port = l.after("port ")
	}
	return l
}

// after returns the rest of the next message that has a text.
func (l *leaky) after(text string) string {
	l.t.Helper()
	for read := ""; ; {
		line, err := l.messages.ReadString('\n')
		if _, rest, ok := strings.Cut(line, text); ok {
			return strings.TrimSpace(rest)
		} else if read += line; err != nil {
			l.t.Fatalf("no line has %q:\n%s", text, read)
		}
	}
}

func (l *leaky) send(megabytes byte) net.Conn {
	l.t.Helper()
	c, err := net.Dial("tcp", "127.0.0.1:"+l.port)
	if err == nil {
		_, err = c.Write([]byte{megabytes})
	}
	if err != nil {
		l.t.Fatal(err)
	}
	l.t.Cleanup(func() { c.Close() })
	return c
}

func (l *leaky) serve(requests int, megabytes byte) {
	l.t.Helper()
	for range requests {
		if _, err := io.ReadAll(l.send(megabytes)); err != nil {
			l.t.Fatal(err)
		}
	}
}

func (l *leaky) ask(method, address string, want int, change func(*http.Request)) string {
	l.t.Helper()
	request, err := http.NewRequestWithContext(l.t.Context(), method, address, nil)
	if err != nil {
		l.t.Fatal(err)
	}
	if change != nil {
		change(request)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		l.t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != want {
		l.t.Fatalf("%s %s: %s, %v, want %d\n%s", method, address, response.Status, err, want, body)
	}
	return string(body)
}

func (l *leaky) get(path string) string { return l.ask("GET", l.address+path, http.StatusOK, nil) }
func (l *leaky) post(path string)       { l.ask("POST", l.address+path, http.StatusOK, nil) }

func (l *leaky) await(want string) {
	l.t.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(l.get("state"), want); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			l.t.Fatalf("no %s in %s", want, l.get("state"))
		}
	}
}

func TestLive(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, "testdata/programs/tools/Leaky.java")
	for name, test := range map[string]func(*testing.T){
		"browser": w.testLivePage, "refusals": w.testLiveRefusals, "hold": w.testHold, "cycles": w.testHoldInCycles,
		"chinese": w.testExplainInChinese, "service": w.testRunningService, "window": w.testWindow,
	} {
		t.Run(name, func(t *testing.T) { t.Parallel(); test(t) })
	}
}

func (w workshop) testLivePage(t *testing.T) {
	inBrowsers(t, pageCase{"finds a leak between two moments", func(b browser) {
		l := w.startLeaky(b.t, "explain", "--live")
		b.must(b.navigate(l.address))
		b.shows("#spaces", "eden")
		b.click("#mark")
		b.shows("#to", "moment 1")
		b.await(`document.getElementById("difference").textContent === "Let the program work, and mark another moment."`, "true")
		l.serve(20, 1)
		b.click("#mark")
		b.shows("#difference td", "Leaky.sessions")
		b.shows("#difference td:last-child", "+200")
		b.shows("#holders", "Leaky.sessions")
		b.click("#collect")
		b.await("document.querySelector('#pauses .full')?.title", "explicit")
		for range 8 {
			l.serve(5, 1)
			l.post("trace")
		}
		b.shows("#findings", "growing Leaky.sessions keeps taking more")
		b.shows("#findings .detail", "Its bytes as it rose")
		b.shows("#findings .cure", "Cure: Remove")
		b.fitsAPhone()
		b.must(b.navigate(l.address + "report#end"))
		b.await(position, "The latest trace traced")
		b.shows("#caption", "The program went on")
	}}, pageCase{"holds and steps, in Chinese", func(b browser) {
		l := w.startLeaky(b.t, "explain", "--live", "--lang", "zh")
		b.must(b.navigate(l.address))
		b.shows("#spaces", "老年代")
		b.click("#hold")
		l.await(`"holding":true`)
		l.send(100)
		b.shows("#status", "已停在 GC(0) 之后")
		b.click("#next")
		b.shows("#status", "已停在 GC(1) 之后")
		wantChinese(b.t, "the live page", b.eval("document.body.innerText"))
		b.eval(`location.href = document.getElementById("phases").href`)
		b.await(position, "GC(1) 回收前")
		b.click("#forward")
		b.await(position, "GC(1) 标记后")
	}})
}

func (w workshop) testLiveRefusals(t *testing.T) {
	l := w.startLeaky(t, "explain", "--live")
	parts := wantText(t, l.address, `^(http://127\.0\.0\.1:\d+/)[A-Z2-7]{26}/$`)
	root := parts[len(parts)-1]
	for _, path := range []string{"", "state", strings.Repeat("A", 26) + "/state"} {
		l.ask("GET", root+path, http.StatusForbidden, nil)
	}
	l.ask("GET", l.address, http.StatusForbidden, func(r *http.Request) { r.Host = "other.invalid" })
	l.ask("POST", l.address+"collect", http.StatusForbidden, func(r *http.Request) { r.Header.Set("Origin", "http://other.invalid") })
	l.ask("GET", l.address+"collect", http.StatusMethodNotAllowed, nil)
	l.ask("GET", root, http.StatusRequestHeaderFieldsTooLarge, func(r *http.Request) { r.Header.Set("Cookie", strings.Repeat("a", 80<<10)) })
	l.ask("GET", l.address+"difference?from=1&to=x", http.StatusConflict, nil)
	l.await("No collection yet")

	// A browser that asks and never reads does not hold the program up.
	host := strings.Trim(strings.TrimPrefix(root, "http:"), "/")
	stalled, err := net.Dial("tcp", host)
	if err != nil {
		t.Fatal(err)
	}
	defer stalled.Close()
	request := "GET /" + strings.TrimPrefix(l.address, root) + "report HTTP/1.1\r\nHost: " + host + "\r\n\r\n"
	if _, err := io.WriteString(stalled, strings.Repeat(request, 100)); err != nil {
		t.Fatal(err)
	}
	l.serve(20, 4)
	l.await(`"label":"GC(8), young`)
}

func (w workshop) testHold(t *testing.T) {
	l := w.startLeaky(t, "explain", "--hold")
	l.send(100)
	l.await(`"held":0`)
	l.ask("POST", l.address+"trace", http.StatusConflict, nil)
	wantText(t, l.get("report"), `"phase":"marked"`)
	wantText(t, l.get("state"), `Held after GC\(0\)\. 1 collection `)
	l.post("next")
	l.await(`"held":1`)
	if err := l.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	l.after("Holders:")
}

func (w workshop) testHoldInCycles(t *testing.T) {
	for flags, want := range map[string][]string{
		"-XX:Collector=incremental":                         {`"label":"GC(0), cycle, occupancy`},
		"-XX:Collector=concurrent":                          {`"label":"GC(0), cycle, occupancy`},
		"-XX:+UseG1GC -XX:InitiatingHeapOccupancyPercent=0": {"Held after the remark of GC(", "Held after the cleanup of GC("},
	} {
		l := w.startLeaky(t, append([]string{"explain", "--hold"}, strings.Fields(flags)...)...)
		for range 10 {
			l.send(255)
		}
		for {
			l.await(`"status":"Held after`)
			if strings.Contains(l.get("state"), want[0]) {
				wantText(t, l.get("report"), `"phase":"(marked|remark)"`)
				if want = want[1:]; len(want) == 0 {
					break
				}
			}
			l.post("next")
		}
		if !strings.Contains(flags, "G1") {
			wantText(t, l.get("state"), `Held after GC\(0\)`)
		}
		l.post("release")
		l.serve(1, 1)
	}
}

func (w workshop) testExplainInChinese(t *testing.T) {
	l := w.startLeaky(t, "explain", "--live", "--lang", "zh")
	l.serve(10, 2)
	answer := w.tool(t, "jcmd", strconv.Itoa(l.Process.Pid), "GC.explain")
	wantText(t, answer, "程序仍在运行", `Leaky.sessions .* 100\dK`)
	wantChinese(t, "GC.explain", answer)
}

func (w workshop) testRunningService(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a service.tenure")
	l := w.startLeaky(t, "run", "-XX:Record="+file)
	l.serve(10, 2)
	wantText(t, w.tool(t, "jcmd", strconv.Itoa(l.Process.Pid), "GC.explain"), "was still running", `Leaky.sessions .* 100\dK`)
	l.serve(10, 0)
	text, _ := succeed(t, "report", file)
	wantText(t, text, "was still running", `Leaky.sessions .* 200\dK`)
	if strings.Contains(text, "the end") {
		t.Errorf("a running program has no end:\n%s", text)
	}

	follower := w.startLeaky(t, "report", "--live", file)
	follower.post("mark")
	l.serve(10, 0)
	follower.post("mark")
	wantText(t, follower.get("difference?from=1&to=2"), `"Leaky.sessions","200\dK","300\dK"`)

	if err := l.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	text, _ = succeed(t, "report", "--lang", "zh", file)
	wantText(t, text, `Leaky.sessions .* 300\dK`, "记录在程序结束之前就中断了", "^最近一次追踪是在第")
	if left, _ := filepath.Glob(file + "?*"); left != nil {
		t.Errorf("%v is left", left)
	}
}

// testWindow analyses a run at many points, through a window that is far too small for it.
func (w workshop) testWindow(t *testing.T) {
	for _, collector := range []string{"Serial", "G1", "Parallel"} {
		file := filepath.Join(t.TempDir(), "run.tenure")
		l := w.startLeaky(t, "run", "-XX:+Use"+collector+"GC", "-XX:Record="+file)
		l.serve(170, 3)
		if err := recording.RequestTrace(file); err != nil {
			t.Fatal(err)
		}
		data, err := os.ReadFile(file)
		whole, readErr := recording.Read(bytes.NewReader(data))
		if err != nil || readErr != nil {
			t.Fatal(err, readErr)
		}
		const limit = 64 << 10
		window := recording.NewWindow(limit)
		var part *recording.Recording
		for piece := range slices.Chunk(data, len(data)/8) {
			if _, err = window.Write(piece); err == nil {
				part, err = window.Excerpt().Read()
			}
			if err == nil {
				err = page.Write(io.Discard, analysis.Analyze(part, analysis.Options{}))
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		part.EndAtRequest()
		whole.EndAtRequest()
		got, want := analysis.Analyze(part, analysis.Options{}), analysis.Analyze(whole, analysis.Options{})
		if dropped := window.Excerpt().Dropped; dropped == 0 || dropped+len(got.Collections) != len(want.Collections) {
			t.Errorf("%s: %d dropped and %d kept of %d", collector, dropped, len(got.Collections), len(want.Collections))
		}
		if g, w := got.Summary.Own, want.Summary.Own; g.Born != w.Born || g.Live != w.Live || got.Notable(1)[0].Name != "Leaky.sessions" {
			t.Errorf("%s: got %+v and %s, want %+v", collector, g, got.Notable(1)[0].Name, w)
		}
	}
}
