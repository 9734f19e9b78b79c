package lang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A survey is what the source says.
type survey struct {
	keys   []string          // in the order of the source
	places map[string]string // the first file of each
	strays []string          // English that goes round the catalogue
}

func (s *survey) add(key, file string) {
	if _, known := s.places[key]; !known {
		s.keys, s.places[key] = append(s.keys, key), file
	}
}

// sources returns the files that match patterns under internal, tests aside.
func sources(t *testing.T, patterns string) (files []string) {
	for pattern := range strings.FieldsSeq(patterns) {
		matches, _ := filepath.Glob("../../" + pattern)
		if matches == nil {
			t.Fatalf("no file matches %s", pattern)
		}
		files = append(files, slices.DeleteFunc(matches, func(name string) bool { return strings.HasSuffix(name, "_test.go") })...)
	}
	return files
}

func read(t *testing.T, file string) string {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func surveySource(t *testing.T) *survey {
	s := &survey{places: map[string]string{}}
	for _, file := range sources(t, "explain/lang/words.go explain/analysis/*.go explain/report/*.go explain/text/*.go explain/diff/*.go explain/page/*.go "+
		"cli/compare/*.go cli/tune/*.go cli/live/*.go cli/command/*.go cli/tour/*.go") {
		s.readGo(t, file)
	}
	for _, file := range sources(t, "explain/page/templates/*.html explain/page/live/*.html") {
		s.readTemplate(file, read(t, file))
	}
	for _, file := range sources(t, "explain/page/script/*.js explain/page/live/*.js") {
		s.readScript(file, read(t, file))
	}
	return s
}

// isProse looks for two words in a row, or one beside a verb.
var isProse = regexp.MustCompile(`(^|[ (])[A-Za-z][a-z]*,? [a-z]{2,}($|[ ,.:;)])|%[sdqv],? [a-z]{2,}|(^| )[A-Za-z][a-z]+ %[sdqv]`).MatchString

// constant returns the value of a string literal, or of a sum of them.
func constant(e ast.Node) (text string, ok bool) {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(e.Value)
		return text, err == nil && e.Kind == token.STRING
	case *ast.BinaryExpr:
		left, isLeft := constant(e.X)
		right, isRight := constant(e.Y)
		return left + right, isLeft && isRight
	}
	return "", false
}

func parseGo(t *testing.T, file string) *ast.File {
	tree, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

var (
	translates = regexp.MustCompile(`\.(Sprintf|Errorf|Text|say|remark|fail)$|^(say|chapter|(p|head|why)\.add)$`)
	// Errors of usage and of files, and --help, are in English, and so is what is only compared.
	staysEnglish = regexp.MustCompile(`^(errors\.New|fmt\.Errorf|strings\.(Has|Cut|Trim|Last)\w+|regexp\.\w+|(flags|c\.Flags\(\))\.\w+|outfile\.(Use|Kind)|\[\]format)$`)
	notShown     = []string{"Use", "Short", "Example", "driveUsage", "pluralKey", "pointToDiff"}
	otherEnglish = []string{"the old run", "the new run", "Tenure warning:"}
)

func (s *survey) readGo(t *testing.T, file string) {
	taken := map[ast.Node]bool{}
	take := func(e ast.Expr, key func(string) string) {
		if text, ok := constant(e); ok {
			if taken[e] = true; text != "%s" && text != "  %s" {
				s.add(key(text), file)
			}
		}
	}
	itself := func(text string) string { return text }
	ast.Inspect(parseGo(t, file), func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			return !slices.Contains(notShown, n.Name.Name)
		case *ast.KeyValueExpr:
			return !slices.Contains(notShown, types.ExprString(n.Key))
		case *ast.CompositeLit:
			return n.Type == nil || !staysEnglish.MatchString(types.ExprString(n.Type))
		case *ast.ValueSpec:
			if n.Type != nil && types.ExprString(n.Type) == "lang.Message" {
				take(n.Values[0], itself)
			}
			return !slices.Contains(notShown, n.Names[0].Name)
		case *ast.CallExpr:
			switch name := types.ExprString(n.Fun); {
			case staysEnglish.MatchString(name):
				return false
			case name == "report.Size" || name == "report.List" || name == "report.Plural":
				s.strays = append(s.strays, file+": "+name)
			case name == "topic":
				taken[n.Args[3]] = true // its words
				for _, text := range append(n.Args[1:2:2], n.Args[4:]...) {
					take(text, itself)
				}
			case strings.HasSuffix(name, ".Plural"):
				take(n.Args[1], pluralKey)
			case translates.MatchString(name) && name != "fmt.Sprintf" && len(n.Args) > 0:
				take(n.Args[0], itself)
			}
		}
		text, ok := constant(n)
		if ok && !taken[n] && isProse(text) && !strings.HasPrefix(text, "tenure ") && !slices.Contains(otherEnglish, text) {
			s.strays = append(s.strays, file+": "+text)
		}
		return !ok
	})
}

func (s *survey) readTemplate(file, text string) {
	for _, m := range regexp.MustCompile(`\{\{t "([^"]*)"`).FindAllStringSubmatch(text, -1) {
		s.add(m[1], file)
	}
	text = regexp.MustCompile(`(?s)\{\{.*?\}\}|<(pre|kbd)>.*?</(pre|kbd)>|Tenure`).ReplaceAllString(text, "")
	text = regexp.MustCompile(`(aria-label|title|placeholder)="([^"]*)"`).ReplaceAllString(text, "> $2 <")
	for _, word := range regexp.MustCompile(`[A-Za-z]{2,}`).FindAllString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(text, " "), -1) {
		s.strays = append(s.strays, file+": "+word)
	}
}

func (s *survey) readScript(file, text string) {
	text = regexp.MustCompile(`(?s:/\*.*?\*/)|(?m:(^|\s)// .*$)`).ReplaceAllString(text, "")
	for _, kind := range []struct {
		call string
		key  func(string) string
	}{{`\bsay\("([^"]*)"`, func(key string) string { return key }}, {`\bplural\([^"\n]*"([^"]*)"\)`, pluralKey}} {
		call := regexp.MustCompile(kind.call)
		for _, m := range call.FindAllStringSubmatch(text, -1) {
			s.add(kind.key(m[1]), file)
		}
		text = call.ReplaceAllString(text, "")
	}
	// Classes, Java's keywords and the script's own errors are not shown.
	text = regexp.MustCompile(`class: [^}]*|transform: .*|\.style\.\w+ = .*|entry\([^,]*|const (KEYWORDS|TOKENS) .*|new Error\(.*`).ReplaceAllString(text, "")
	for _, literal := range regexp.MustCompile("\"[^\"\n]*\"|`[^`\n]*`").FindAllString(text, -1) {
		if words := regexp.MustCompile(`\$\{[^}]*\}`).ReplaceAllString(literal[1:len(literal)-1], "%s"); isProse(words) && words != "%s ms" && words != "pc %s" {
			s.strays = append(s.strays, file+": "+literal)
		}
	}
}

// literals returns the strings in some Go files that are not those of errors.
func literals(t *testing.T, patterns string, withErrors bool) (texts []string) {
	for _, file := range sources(t, patterns) {
		ast.Inspect(parseGo(t, file), func(n ast.Node) bool {
			if call, ok := n.(*ast.CallExpr); ok && !withErrors && staysEnglish.MatchString(types.ExprString(call.Fun)) {
				return false
			}
			text, ok := constant(n)
			if ok {
				texts = append(texts, text)
			}
			return !ok
		})
	}
	return texts
}
