package ship

import (
	"archive/zip"
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/platform/files"
	"github.com/tenure/tenure/internal/platform/process"
	"github.com/tenure/tenure/internal/suite"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// command returns tenure.exe. Under Wine there is no Go, so TENURE_EXE names one that is built.
func command(t *testing.T) string {
	if built := os.Getenv("TENURE_EXE"); built != "" {
		return filepath.Clean(built)
	}
	built := filepath.Join(t.TempDir(), "tenure.exe")
	run(t, checkout, nil, "go", "build", "-o", built, "./cmd/tenure")
	return built
}

func findJDK(t *testing.T) jdk.JDK {
	library, err := jdk.Find()
	must(t, err)
	return library
}

func TestCasesOnWindows(t *testing.T) {
	tenure, runner := command(t), suite.Runner{JDK: findJDK(t), Classes: t.TempDir()}
	cases, err := suite.Load(filepath.Join(checkout, "testdata"), "gc/OldToYoung", "lang/Exceptions", "windows/*", "explain/TwoLeaks",
		"gc/OomHeap", "gc/Pretenure", "gc/StackSize", "lang/Uncaught", "lang/Monitors", "lang/Reflection", "interop/JdkImages")
	must(t, err)
	must(t, suite.Compile(runner.JDK, cases, runner.Classes))
	check := func(c *suite.Case, words ...string) {
		t.Run(strings.Join(append([]string{c.Name}, words...), " "), func(t *testing.T) {
			t.Parallel()
			result, err := runner.Run(t.Context(), c, append([]string{tenure}, words...), "")
			must(t, err, c.Check(result))
			if words[0] == "explain" {
				must(t, c.Judge(result.Stderr))
			}
		})
	}
	for _, collector := range core.Collectors() {
		check(cases[0], "run", "-XX:Collector="+collector, "-XX:+VerifyAfterGC")
	}
	check(cases[1], "run", "-Xcomp")
	for _, c := range cases[2:] {
		if strings.HasPrefix(c.Name, "explain/") {
			check(c, "explain")
		} else {
			check(c, "run")
		}
	}
}

// A desk is a folder with a space and Chinese in its name. It has Probe.java, classes\Probe.class and lib\probe.jar.
type desk struct{ path, tenure string }

func newDesk(t *testing.T) desk {
	d, scratch := desk{filepath.Join(t.TempDir(), "My 作业"), command(t)}, t.TempDir()
	run(t, ".", nil, findJDK(t).Tool("javac"), "-J-XX:TieredStopAtLevel=1", "-g", "-d", scratch, `testdata\Probe.java`)
	must(t, files.Copy(`testdata\Probe.java`, d.file("Probe.java")), os.CopyFS(d.file("classes"), os.DirFS(scratch)), os.Mkdir(d.file("lib"), 0o777))
	jar, err := os.Create(d.file(`lib\probe.jar`))
	must(t, err)
	archive := zip.NewWriter(jar)
	manifest, err := archive.Create("META-INF/MANIFEST.MF")
	must(t, err)
	_, err = io.WriteString(manifest, "Main-Class: Probe\n")
	must(t, err, archive.AddFS(os.DirFS(scratch)), archive.Close(), jar.Close())
	return d
}

func (d desk) file(name string) string { return filepath.Join(d.path, name) }

// typed prepares tenure with a command line exactly as a shell would hand it over.
func (d desk) typed(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, d.tenure)
	cmd.Dir, cmd.SysProcAttr = d.path, &syscall.SysProcAttr{CmdLine: "tenure " + line}
	return cmd
}

func (d desk) expect(t *testing.T, line, want string, env ...string) {
	t.Helper()
	cmd := d.typed(t.Context(), line)
	cmd.Env = append(os.Environ(), env...)
	if output, err := cmd.CombinedOutput(); !strings.Contains(string(output), want) {
		t.Errorf("tenure %s (%v) does not print %q, but:\n%s", line, err, want, output)
	}
}

func TestCommandOnWindows(t *testing.T) {
	d := newDesk(t)
	t.Run("command lines", func(t *testing.T) {
		must(t, os.WriteFile(d.file("你好.java"), []byte("public class 你好 { public static void main(String[] a) { System.out.print(a.length); } }\r\n"), 0o666))
		for line, want := range map[string]string{
			`run -cp missing;classes Probe echo 你好 "a b" c\"d`:                                    `echo|你好|a b|c"d`,
			`run -cp "` + d.file("lib") + `\*" Probe echo`:                                        "echo",
			`run -cp lib/* -Dname=作业 Probe property name`:                                         "作业",
			`run -jar LIB\PROBE.JAR echo P*.JAVA "*.java" l?b\*`:                                  `echo|Probe.java|*.java|l?b\*`,
			`run 你好.java lib\* classes\*`:                                                         "2",
			`explain -Xmx20m -jar LIB\PROBE.JAR churn`:                                            "Probe.java:14",
			`compare --with -XX:+UseSerialGC --with -XX:+UseG1GC -Xmx20m -cp classes Probe churn`: "full)",
		} {
			t.Run(line, func(t *testing.T) { d.expect(t, line, want) })
		}
	})
	t.Run("files with drive letters", func(t *testing.T) {
		d.expect(t, `explain --html "`+d.file("页.html")+`" --json NUL "-Xlog:gc*:file=`+d.file("gc.log")+`::filesize=2k" -XX:Record=run.tenure -Xmx20m -cp classes Probe churn`, "Probe.java:14")
		d.expect(t, "report *.tenure", "Probe.java:14")
		d.expect(t, "report gc.log*", "Serial")
		for _, name := range []string{"页.html", "gc.log.1"} {
			_, err := os.Stat(d.file(name))
			must(t, err)
		}
		d.expect(t, "report --html PAGE --json page run.tenure", "will not write to page")
	})
	t.Run("an argument file in the system's code page", func(t *testing.T) {
		if windows.GetACP() != 1252 {
			t.Skip("the file is in code page 1252")
		}
		must(t, os.WriteFile(d.file("words"), []byte("-cp classes\r\nProbe echo caf\xe9\r\n"), 0o666))
		d.expect(t, "run @words", "echo|café")
	})
	t.Run("a GC log that a viewer has open", func(t *testing.T) {
		must(t, os.WriteFile(d.file("held.log"), []byte("old\n"), 0o666))
		viewer, err := os.Open(d.file("held.log"))
		must(t, err)
		defer viewer.Close()
		d.expect(t, "run -Xlog:gc:file=held.log:none -cp classes Probe echo", "Could not rename log file 'held.log' to 'held.log.0'")
		if text, err := io.ReadAll(viewer); !strings.HasPrefix(string(text), "old\nUsing ") {
			t.Errorf("the log is %q (%v), want the old line and then the new", text, err)
		}
	})
	t.Run("a temporary folder outside the code page", func(t *testing.T) {
		must(t, os.WriteFile(d.file("Uses.java"), []byte("class Uses { public static void main(String[] a) { System.out.print(Probe.class); } }"), 0o666))
		d.expect(t, `run -cp missing;lib\probe.jar Uses.java`, "class Probe", "TMP="+d.path)
		d.expect(t, `run -cp lib Uses.java`, "Uses.java:1: error: cannot find symbol", "TMP="+d.path)
	})
	t.Run("finding the JDK", d.findsTheJDK)
	t.Run("signals", d.obeysSignals)
}

func (d desk) findsTheJDK(t *testing.T) {
	const versions = `SOFTWARE\JavaSoft\JDK`
	home := func(name, version string) string {
		must(t, os.MkdirAll(d.file(name+`\lib`), 0o777), os.MkdirAll(d.file(name+`\bin`), 0o777), os.WriteFile(d.file(name+`\bin\java.exe`), nil, 0o777),
			os.WriteFile(d.file(name+`\lib\modules`), nil, 0o666), os.WriteFile(d.file(name+`\release`), []byte(`JAVA_VERSION="`+version+`"`), 0o666))
		return d.file(name)
	}
	expect := func(want string, env ...string) {
		t.Helper()
		for _, setting := range append([]string{"JAVA_HOME=", "PATH=" + d.file("javapath"), "ProgramFiles=" + d.file("Programs")}, env...) {
			name, value, _ := strings.Cut(setting, "=")
			t.Setenv(name, value)
		}
		if found, err := jdk.Find(); !strings.EqualFold(found.Home, want) {
			t.Errorf("with %q the JDK is %q (%v), want %q", env, found.Home, err, want)
		}
	}
	must(t, files.Copy(d.tenure, d.file(`javapath\java.exe`)))
	old, plain, installed := home("old", "1.8.0"), home("plain", "17"), home(`Programs\Eclipse Adoptium\jdk-98`, "98")
	home(`Programs\Java\jdk-97`, "97")
	expect(plain, `JAVA_HOME="`+plain+`\"`)
	expect(plain, "PATH="+plain+`\bin`)
	expect(installed)
	expect(installed, "PATH="+old+`\bin`)
	expect("", "JAVA_HOME="+old)

	key, _, err := registry.CreateKey(registry.CURRENT_USER, versions+`\99`, registry.WRITE)
	must(t, err)
	t.Cleanup(func() { must(t, key.Close(), registry.DeleteKey(registry.CURRENT_USER, versions+`\99`)) })
	must(t, key.SetStringValue("JavaHome", home("registered", "99")))
	expect(d.file("registered"))
}

// press sends a key's event to every process of the console.
func press(event uint32) func(*os.Process) error {
	return func(*os.Process) error { return windows.GenerateConsoleCtrlEvent(event, 0) }
}

const deskVariable = "TENURE_TEST_DESK"

// obeysSignals runs TestInAConsoleOfItsOwn, where the keys reach nobody else.
func (d desk) obeysSignals(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=TestInAConsoleOfItsOwn", "-test.v")
	cmd.Env = append(os.Environ(), deskVariable+"="+d.path, "TENURE_EXE="+d.tenure)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: TestInAConsoleOfItsOwn") {
		t.Errorf("%v:\n%s", err, output)
	}
}

func TestInAConsoleOfItsOwn(t *testing.T) {
	if os.Getenv(deskVariable) == "" {
		t.Skip("TestCommandOnWindows runs this")
	}
	d := desk{os.Getenv(deskVariable), command(t)}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // either key
	for _, tt := range []struct {
		name   string
		end    func(*os.Process) error
		status int
	}{{"Ctrl-C", press(windows.CTRL_C_EVENT), 130}, {"a request of Tenure's", process.Terminate, 143}} {
		t.Run(tt.name, func(t *testing.T) {
			cmd := d.typed(t.Context(), "run -cp classes Probe wait")
			pipe, err := cmd.StdoutPipe()
			must(t, err, cmd.Start())
			defer cmd.Process.Kill() //nolint:errcheck // it has ended, unless the test fails
			lines := bufio.NewScanner(pipe)
			await := func(text string) {
				for !strings.Contains(lines.Text(), text) {
					if !lines.Scan() {
						t.Fatalf("the program did not print %q", text)
					}
				}
			}
			await("ready")
			if listed := run(t, ".", nil, findJDK(t).Tool("jps"), "-m"); !strings.Contains(listed, strconv.Itoa(cmd.Process.Pid)+" Probe wait") {
				t.Errorf("jps lists:\n%s", listed)
			}
			if err := press(windows.CTRL_BREAK_EVENT)(cmd.Process); err != windows.ERROR_INVALID_HANDLE { // Wine 8 cannot send it
				must(t, err)
				await("Probe.main")
			}
			must(t, tt.end(cmd.Process))
			await("hook")
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != tt.status {
				t.Errorf("it ended with %v, want status %d", err, tt.status)
			}
		})
	}
}
