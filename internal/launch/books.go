package launch

import (
	"fmt"
	"strings"

	"github.com/tenure/tenure/internal/bytesize"
)

// bookOptions are the removed options that have a successor, but for those that
// chose a collector. A name that ends in = passes its value on.
var bookOptions = []struct{ old, successor string }{
	{"-XX:PermSize=", "-XX:MetaspaceSize="},
	{"-XX:MaxPermSize=", "-XX:MaxMetaspaceSize="},
	{"-XX:+PrintTenuringDistribution", "-Xlog:gc+age=trace"},
	{"-XX:+PrintHeapAtGC", "-Xlog:gc+heap"},
}

// modernize replaces or drops the options of books about JDK 8, and says what it
// did. Successors come first, so that an option of today's wins over them.
func modernize(words []string) (modern, notices []string) {
	var successors []string
	for _, word := range words {
		switch successor, old := successorOf(word); {
		case !old:
			modern = append(modern, word)
		case successor == "":
			notices = append(notices, fmt.Sprintf("Tenure: dropping %s, an option of JDK 8 that has no effect here", word))
		default:
			successors = append(successors, successor)
			notices = append(notices, fmt.Sprintf("Tenure: taking %s, an option of JDK 8, as %s", word, successor))
		}
	}
	return append(successors, modern...), notices
}

func successorOf(word string) (successor string, old bool) {
	if successor = collectorAfter(word); successor != "" {
		return successor, true
	}
	for _, o := range bookOptions {
		if value, ok := strings.CutPrefix(word, o.old); ok && (value == "" || strings.HasSuffix(o.old, "=")) {
			return o.successor + value, true
		}
	}
	if value, ok := strings.CutPrefix(word, "-Xss"); ok {
		n, ok := bytesize.Parse(value)
		return fmt.Sprintf("-Xss%dk", minStackKB), ok && n > 0 && n < minStackKB<<10
	}
	if setting, ok := strings.CutPrefix(word, "-XX:"); ok {
		word, _, _ = strings.Cut(strings.TrimLeft(setting, "+-"), "=")
	}
	return "", hint(word) != ""
}
