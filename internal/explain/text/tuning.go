package text

import (
	"io"
	"regexp"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
)

// WriteTuning ends with a line that has the flags alone, as a shell would take them.
func WriteTuning(w io.Writer, t report.Tuning, o Options) error {
	o.Printer, o.All = t.Printer, true
	list := []*paragraph{o.titled(t.Verdict)}
	for _, row := range table(t.Table, 1) {
		row.whole = true
		list[0].body = append(list[0].body, row)
	}
	if t.Reasons != nil {
		why := o.titled(o.Text("Why:"))
		for _, reason := range t.Reasons {
			why.add("  %s", reason)
		}
		list = append(list, why)
	}
	for _, remark := range t.Remarks {
		list = append(list, &paragraph{body: []line{{text: remark}}})
	}
	if err := o.write(w, list, nil, nil, nil); err != nil {
		return err
	}
	plain, words := regexp.MustCompile(`^[\pL\pN_+=:,./@%-]+$`), make([]string, len(t.Flags))
	for i, flag := range t.Flags {
		if words[i] = Escape(flag); !plain.MatchString(flag) {
			words[i] = "'" + strings.ReplaceAll(words[i], "'", `'\''`) + "'"
		}
	}
	_, err := io.WriteString(w, "\n"+strings.Join(words, " ")+"\n")
	return err
}
