package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/suite"
)

// buildShop returns a Spring Boot jar with Tomcat, JPA on H2 and Actuator.
func buildShop(tb testing.TB, j jdk.JDK) string {
	project := tb.TempDir()
	if err := os.CopyFS(project, os.DirFS("testdata/spring")); err != nil {
		tb.Fatal(err)
	}
	mvn := exec.Command("mvn", "--batch-mode", "--strict-checksums", "--quiet", "-Dmaven.test.skip", "package")
	mvn.Dir, mvn.Env = project, append(suite.Environment(j), "MAVEN_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
	if output, err := mvn.CombinedOutput(); err != nil {
		tb.Fatalf("mvn: %v\n%s", err, output)
	}
	return filepath.Join(project, "target/shop.jar")
}

// A shop is that jar, serving on loopback.
type shop struct {
	testing.TB
	cmd     *exec.Cmd
	client  *http.Client
	address string
	stderr  bytes.Buffer
	rest    chan string // of its log
}

const shopClients = 8

func openShop(tb testing.TB, j jdk.JDK, command ...string) *shop {
	s := &shop{TB: tb, cmd: exec.CommandContext(tb.Context(), command[0], command[1:]...), rest: make(chan string, 1)}
	s.client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: shopClients}, Timeout: time.Minute}
	s.cmd.Env, s.cmd.Stderr = suite.Environment(j), &s.stderr
	pipe, err := s.cmd.StdoutPipe()
	if err != nil || s.cmd.Start() != nil {
		tb.Fatal("cannot start", command, err)
	}
	started := regexp.MustCompile(`Tomcat started on port (\d+)`)
	for log, lines := "", bufio.NewReader(pipe); s.address == ""; {
		line, err := lines.ReadString('\n')
		if log += line; err != nil {
			tb.Fatalf("it ended early: %v\n%s%s", s.cmd.Wait(), log, &s.stderr)
		} else if m := started.FindStringSubmatch(line); m != nil {
			s.address = "http://127.0.0.1:" + m[1]
			go func() {
				rest, _ := io.ReadAll(lines) // what is missing fails the test
				s.rest <- string(rest)
			}()
		}
	}
	return s
}

func (s *shop) want(path, text string) bool {
	var body []byte
	response, err := s.client.Get(s.address + path)
	if err == nil {
		body, err = io.ReadAll(response.Body)
		_ = response.Body.Close() // it has been read
	}
	if err != nil || !strings.Contains(string(body), text) {
		s.Errorf("%s gives %q and %v, want %q", path, body, err, text)
		return false
	}
	return true
}

func (s *shop) load(requests int) {
	var clients sync.WaitGroup
	for range shopClients {
		clients.Go(func() {
			for n := 0; n < requests/shopClients && s.want(fmt.Sprint("/items/", n%100), fmt.Sprintf(`"name":"item %d"`, n%100)); n++ {
			}
		})
	}
	clients.Wait()
}

// terminate returns what it wrote to standard error.
func (s *shop) terminate() string {
	s.client.CloseIdleConnections()
	if err := s.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		s.Fatal(err)
	}
	log, _ := <-s.rest, s.cmd.Wait() // the status tells
	if status := s.cmd.ProcessState.ExitCode(); status != 128+int(syscall.SIGTERM) || !strings.Contains(log, "Graceful shutdown complete") {
		s.Errorf("status %d after SIGTERM:\n%s%s", status, log, &s.stderr)
	}
	return s.stderr.String()
}

// threadKinds returns the values of spring.threads.virtual.enabled that a JDK has a use for.
func threadKinds(j jdk.JDK) []bool {
	if j.Feature < 21 {
		return []bool{false}
	}
	return []bool{false, true}
}

func TestProjectsSpringBoot(t *testing.T) {
	if !*withProjects {
		t.Skip("make test-apps runs this")
	}
	j := findJDK(t)
	jar := buildShop(t, j)
	findings := regexp.MustCompile(`(?m)^(growing|thrashing|native-memory|out-of-memory|loader-leak|weak-key-pinned|stale-local|finalizer-backlog): .*`)
	for _, virtual := range threadKinds(j) {
		for _, leak := range []bool{true, false} {
			t.Run(fmt.Sprintf("virtual=%v,leak=%v", virtual, leak), func(t *testing.T) {
				s := openShop(t, j, binary(), "explain", "-Xmx256m", fmt.Sprint("-Dleak=", leak), fmt.Sprint("-Dspring.threads.virtual.enabled=", virtual), "-jar", jar)
				s.want("/actuator/health", `"UP"`)
				s.want("/thread", map[bool]string{true: "VirtualThread[", false: "-exec-"}[virtual])
				s.load(16_000)
				explanation := s.terminate()
				found := findings.FindAllString(explanation, -1)
				if leak && (len(found) != 1 || !strings.HasPrefix(found[0], "growing: Shop.receipts ")) || !leak && found != nil {
					t.Errorf("the findings are %q:\n%s", found, explanation)
				}
			})
		}
	}
}

// BenchmarkSpringBoot gives the time to the first response, and the requests a second after as many to warm up.
func BenchmarkSpringBoot(b *testing.B) {
	j, err := jdk.Find()
	if err != nil {
		b.Fatal(err)
	}
	jar := buildShop(b, j)
	const requests = 16_000
	for _, virtual := range threadKinds(j) {
		for _, vm := range [][]string{{binary(), "run"}, {j.Tool("java"), "-XX:+UseSerialGC"}} {
			b.Run(fmt.Sprintf("virtual=%v/%s", virtual, filepath.Base(vm[0])), func(b *testing.B) {
				start := time.Now()
				s := openShop(b, j, slices.Concat(vm, []string{"-Xmx256m", fmt.Sprint("-Dspring.threads.virtual.enabled=", virtual), "-jar", jar})...)
				s.want("/items/1", "item 1")
				b.ReportMetric(time.Since(start).Seconds(), "s-to-first")
				s.load(requests)
				start = time.Now()
				s.load(requests)
				b.ReportMetric(requests/time.Since(start).Seconds(), "requests/s")
				s.terminate()
			})
		}
	}
}
