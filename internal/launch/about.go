package launch

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/version"
)

// Usage describes the command line.
const Usage = `Usage: tenure run [options] Main [arguments]
       tenure run [options] Main.java [arguments]
       tenure run [options] -jar app.jar [arguments]
       tenure run [options] -m module[/class] [arguments]

The options are java's. The JDK is the one in JAVA_HOME, or else that of the java on PATH.

Program:
  -cp PATH                    folders, jars and dir/* to find classes in, separated by : (on Windows, ;)
  -Dname=value                set a system property
  -ea[:name], -da[:name]      turn assertions on or off, for all, a class or a package...
  -p PATH, --add-modules, --add-opens, --add-exports, --add-reads
                              the module system's options
  --encoding NAME             the source file's encoding (default UTF-8)
  --enable-preview            allow the JDK's preview features
  @file                       read more options from a file

Memory:
  -Xms20m, -Xmx20m            the heap's initial and maximum size
  -Xmn10m                     the young generation's size
  -XX:Collector=NAME          generational (the default), parallel, g1, semispace, marksweep,
                              markcompact, refcount, incremental, concurrent or epsilon
  -XX:+UseG1GC                the same as -XX:Collector=g1; so too Serial, Parallel and Epsilon
  -Xss1m                      each thread's stack
  -XX:SurvivorRatio=8         eden against one survivor space
  -XX:MaxTenuringThreshold=15 how often an object is copied before it is promoted
  -XX:+PrintFlagsFinal        list every flag with its value

Watching the collector:
  -Xlog:gc                    a line for each collection
  -Xlog:gc*,gc+age=trace      with the spaces, phases and ages; -Xlog:help says more

  -version, --help

Examples:
  tenure run -Xmx20m -Xlog:gc Demo.java
  tenure run -XX:Collector=concurrent -jar app.jar
`

// Version returns Tenure's version, and what it was built with.
func Version() string {
	return fmt.Sprintf("%s, %s %s/%s", version.String(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// streamFor follows java: options with two dashes answer on standard output, the older ones on standard error.
func streamFor(option string) *os.File {
	if strings.HasPrefix(option, "--") {
		return os.Stdout
	}
	return os.Stderr
}

// printVersion gives the class library's version first, in the form that build tools look for.
func printVersion(option string, j jdk.JDK) {
	w := streamFor(option)
	switch option {
	case "-fullversion":
		fmt.Fprintf(w, "openjdk full version %q\n", j.Version)
		return
	case "--full-version":
		fmt.Fprintf(w, "openjdk %s\n", j.Version)
		return
	case "-version", "-showversion":
		fmt.Fprintf(w, "openjdk version %q %s\n", j.Version, j.Date)
	default:
		fmt.Fprintf(w, "openjdk %s %s\n", j.Version, j.Date)
	}
	fmt.Fprintf(w, "Class library in %s\nTenure 64-Bit VM (%s)\n", j.Home, Version())
}
