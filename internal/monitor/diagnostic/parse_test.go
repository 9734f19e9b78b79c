package diagnostic

import (
	"fmt"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for line, want := range map[string]string{
		"GC.heap_dump a.hprof\r\n":                 "a.hprof map[]",
		` GC.heap_dump  -all  "two 汉 words" -gz=3`: "two 汉 words map[-all:true -gz:3]",
		"GC.heap_dump filename='a b' -all=FALSE":   "a b map[-all:false]",
		"GC.heap_dump it's=here":                   "it's=here map[]",
		"# GC.run":                                 "nothing",
		"GC.walk":                                  "Unknown diagnostic command",
		`""`:                                       "Unknown diagnostic command",
		"GC.run now":                               "The argument list of this diagnostic command should be empty.",
		"GC.heap_dump -all":                        "The argument 'filename' is mandatory.",
		"GC.heap_dump -al":                         "Unknown argument '-al' in diagnostic command.",
		"GC.heap_dump a b":                         "Unknown argument 'b' in diagnostic command.",
		`GC.heap_dump "a`:                          "Format error in diagnostic command arguments",
		"Thread.print -l=z":                        "Boolean parsing error in command argument '-l'. Could not parse: z.",
	} {
		c, a, err := parse(line)
		got := fmt.Sprint(a.operand, " ", a.options)
		if err != nil {
			got = strings.TrimPrefix(err.Error(), "java.lang.IllegalArgumentException: ")
		} else if c == nil {
			got = "nothing"
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}
