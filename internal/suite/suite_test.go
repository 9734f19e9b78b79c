package suite

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func loadCase(t *testing.T, source string) (*Case, error) {
	t.Helper()
	stem := filepath.Join(t.TempDir(), "Case")
	for name, text := range map[string]string{".java": source, ".out": "one\ntwo\n"} {
		if err := os.WriteFile(stem+name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return load(stem + ".java")
}

func TestCheckFindsEachDifference(t *testing.T) {
	c, err := loadCase(t, "// @exit 3\n// @stderr ^oops$\n// @log Young\n// @no-log Full\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct {
		change func(*Result)
		want   string
	}{
		{func(*Result) {}, ""},
		{func(r *Result) { r.Status = 0 }, "exit status 0, want 3"},
		{func(r *Result) { r.Stdout = "one\n" }, `line 2 is "", want "two\n"`},
		{func(r *Result) { r.Stdout += "x" }, `line 3 is "x", want ""`},
		{func(r *Result) { r.Stderr = "whoops" }, "standard error lacks"},
		{func(r *Result) { r.Log = "Using Serial" }, "log lacks"},
		{func(r *Result) { r.Log += "Full" }, "log has"},
		{func(r *Result) { r.Log = "" }, "no GC log"},
	} {
		r := Result{Status: 3, Stdout: "one\ntwo\n", Stderr: "a\noops\n", Log: "Young"}
		tt.change(&r)
		if err := c.Check(r); (err == nil) != (tt.want == "") || err != nil && !strings.Contains(err.Error(), tt.want) {
			t.Errorf("Check(%+v) = %v, want %q", r, err, tt.want)
		}
	}
}

func TestDirectives(t *testing.T) {
	c, err := loadCase(t, `// @args a "b c" ""`)
	if want := []string{"a", "b c", ""}; err != nil || !slices.Equal(c.args, want) {
		t.Errorf("got %+v, %v; want the arguments %q", c, err, want)
	}
	for _, bad := range []string{"// @flag -Xmx1g", "// @exit one", "// @log ("} {
		if _, err := loadCase(t, bad); err == nil {
			t.Errorf("%s was accepted", bad)
		}
	}
}
