package lang

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func isData(key string) bool {
	return strings.HasPrefix(key, termContext) || strings.HasPrefix(key, recordedContext)
}

func TestEveryMessageHasOneTranslation(t *testing.T) {
	s, translated := surveySource(t), map[string]bool{}
	for key := range entries() {
		if translated[key] {
			t.Errorf("zh.po has %q twice", key)
		}
		if translated[key] = true; s.places[key] == "" && !isData(key) {
			t.Errorf("nothing uses the translation of %q", key)
		}
	}
	for _, key := range s.keys {
		if !translated[key] {
			t.Errorf("zh.po lacks %q, of %s", key, s.places[key])
		}
	}
	for _, stray := range s.strays {
		t.Errorf("this is English in any language: %s", stray)
	}
}

// The files whose words go into a recording, or are otherwise translated after they were formatted.
const recorders = "record/recorder/*.go record/survey/*.go record/recording/evidence.go record/recording/holders.go record/recording/trace.go " +
	"record/recording/request.go explain/input/*.go explain/input/hprof/*.go explain/input/gclog/gclog.go explain/input/gclog/recording.go cli/child/*.go"

// rootNames returns those of the VM's own roots, or their beginnings.
func rootNames(t *testing.T) (names []string) {
	named := regexp.MustCompile(`(?:NewGlobal\([^"\n]*, |rootName\(|RootName\(int\) string \{ return )"([^"]*)"`)
	for _, file := range sources(t, "../*.go jvm/*/*.go jvm/natives/*/*.go gc/core/*.go gc/world/*.go") {
		for _, m := range named.FindAllStringSubmatch(read(t, file), -1) {
			names = append(names, m[1])
		}
	}
	return names
}

func TestEveryRecordedSentenceHasAPattern(t *testing.T) {
	var formats []string
	for key := range entries() {
		if format, ok := strings.CutPrefix(key, recordedContext); ok {
			formats = append(formats, verbs().ReplaceAllString(format, "%s"))
		}
	}
	for _, text := range append(literals(t, recorders, false), rootNames(t)...) {
		text = verbs().ReplaceAllString(text, "%s")
		known := slices.ContainsFunc(formats, func(format string) bool { return strings.Contains(format, strings.TrimSpace(text)) })
		if isProse(text) && !known && text != "slot %s%s" && text != "#%s in %s" { // a part of a format, and the name of a thread
			t.Errorf("zh.po has no recorded format with %q", text)
		}
	}
	// A format may be put together from pieces, so it counts as used if each of its words is.
	written := strings.Join(append(literals(t, recorders+" gc/world/runtime.go explain/lang/words.go", true), rootNames(t)...), " ")
	for _, format := range formats {
		for _, word := range regexp.MustCompile(`[a-z]{3,}`).FindAllString(format, -1) {
			if !strings.Contains(written, strings.TrimSuffix(word, "s")) {
				t.Errorf("nothing records %q, of %q", word, format)
			}
		}
	}
}

func TestEveryTermIsInUse(t *testing.T) {
	words := literals(t, "record/*/*.go gc/world/*.go gc/object/*.go gc/collector/*/*.go explain/report/*.go", true)
	script := read(t, "../page/script/moments.js")
	for key := range entries() {
		if word, ok := strings.CutPrefix(key, termContext); ok && !slices.Contains(words, word) && !strings.Contains(script, strconv.Quote(word)) {
			t.Errorf("nothing has the term %q", word)
		}
	}
}

// argumentsOf returns the verb that a format has for each argument, without its flags.
func argumentsOf(format string) map[int]string {
	arguments, next := map[int]string{}, 1
	for _, m := range verbs().FindAllStringSubmatch(format, -1) {
		if m[1] != "" {
			next, _ = strconv.Atoi(m[1])
		}
		if m[3] != "%" {
			arguments[next], next = m[2]+m[3], next+1
		}
	}
	return arguments
}

func TestTranslationsAreWellFormed(t *testing.T) {
	// Options and names of the JVM's are not translated, and must not get lost.
	name := regexp.MustCompile(`--[a-z][a-z-]+|-X[a-z]+|[A-Z][a-z0-9]+[A-Z]\w+|\w+\(\)`)
	for key, text := range entries() {
		if want, got := argumentsOf(key), argumentsOf(text); !maps.Equal(want, got) {
			t.Errorf("%q has the verbs %v, and %q has %v", key, want, text, got)
		}
		if text == "" || isProse(regexp.MustCompile("tenure \\w+|pc %d|\"[^\"]*\"|“[^”]*”|`[^`]*`").ReplaceAllString(text, "")) {
			t.Errorf("%q is not translated: %q", key, text)
		}
		for _, n := range name.FindAllString(key, -1) {
			if !strings.Contains(text, n) {
				t.Errorf("%q lacks %s", text, n)
			}
		}
	}
}

func TestRecordedTextIsTranslatedInParts(t *testing.T) {
	p := Chinese()
	for text, want := range map[string]string{
		"each is read at a variable index at A.java:3":                                                 "每个对象都按可变下标读取（A.java:3）",
		"each is read at a variable index":                                                             "每个对象都按可变下标读取",
		"the VM (the boot loader)":                                                                     "虚拟机（启动类加载器）",
		"the set of JNI global references made by A.hold at A.java:20":                                 "A.hold（由 A.java:20 调用）创建的 JNI 全局引用",
		"the log is cut short or garbled at line 7 of a recording, and 2 pauses could not be read":     "日志在 a recording 的第 7 行截断或错乱，有 2 次停顿无法读取",
		"The program is taken to be its classes in a, b, c and 2 more packages; --own chooses others.": "程序的范围视为 a, b, c 和另外 2 个包中的类；可以用 --own 另行指定。",
		"something that a later release records":                                                       "something that a later release records",
	} {
		if got := p.Translate(text); got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func ExamplePrinter() {
	for _, p := range []Printer{English(), Chinese()} {
		fmt.Println(p.Sprintf("GC(%d) freed %s.", 1234, p.Size(512)), p.Plural(1, "object"), p.List([]string{"A", "B", "C"}), p.Text("side|old"))
		fmt.Println(p.Translate("local `购物 车` in Shop.main (thread \"soft references\")"), "|", p.Translate("Shop.finalization"))
	}
	// Output:
	// GC(1234) freed 512 bytes. 1 object A, B and C old
	// local `购物 车` in Shop.main (thread "soft references") | Shop.finalization
	// GC(1234) 释放了 512 字节。 1 个对象 A、B 和 C 旧
	// Shop.main 的局部变量 `购物 车`（线程 "soft references"） | Shop.finalization
}

func TestTheLocaleChooses(t *testing.T) {
	for _, tt := range []struct {
		all, messages, lang string
		chinese             bool
	}{
		{"", "", "zh_CN.UTF-8", true},
		{"", "", "zh_SG.utf8", true},
		{"", "", "zh_CN", true},
		{"", "zh_CN.UTF-8", "en_US.UTF-8", true},
		{"C", "zh_CN.UTF-8", "zh_CN.UTF-8", false},
		{"", "POSIX", "zh_CN.UTF-8", false},
		{"", "", "zh_CN.GBK", false},
		{"", "", "zh_TW.UTF-8", false},
		{"", "", "de_DE.UTF-8@euro", false},
	} {
		t.Setenv("LC_ALL", tt.all)
		t.Setenv("LC_MESSAGES", tt.messages)
		t.Setenv("LANG", tt.lang)
		if got := OfUser().IsChinese(); got != tt.chinese {
			t.Errorf("%+v: Chinese is %v", tt, got)
		}
	}
	for _, name := range []string{"", "cn", "fr", "und", "zh-TW", "中文", "zh zh"} {
		if _, err := Parse(name); err == nil {
			t.Errorf("%q is taken for a language", name)
		}
	}
}

func TestANameHasASpaceOnEachSide(t *testing.T) {
	p := Chinese()
	const want = "从 A.main 的局部变量 `会话` 中移除"
	if got := p.Sprintf("Remove what is no longer needed from %s, or set a limit there.", p.Translate("local `会话` in A.main")); !strings.HasPrefix(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCount(t *testing.T) {
	for n, want := range map[int]string{123: "123", 1234567: "1,234,567", -123: "-123", -1234: "-1,234"} {
		if got := Count(n); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
