package source

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tenure/tenure/internal/launch/jdk"
)

var outlines = []struct{ text, main, units string }{
	{"", "", "Source.java"},
	{"class A {} public class B {}", "A", "B.java"},
	{"package a . /* x */ b;\nimport c.record.D;\npublic final class E<T> extends F { public class G {} }", "a.b.E", "E.java"},
	{"// class A {\r/* class B { */ enum C {}", "C", "Source.java"},
	{`@Note(value = {A.class}, text = ") class B {") public @interface C {}`, "C", "C.java"},
	{"record 点(int x) {}; public interface $_1 {}", "点", "$_1.java"},
	{`class A { char c = '}', d = '\''; String s = "\\", t = "\"}"; } public class B {}`, "A", "B.java"},
	{"class A { String s = \"\"\"\n } \" \\\"\"\" }\"\"\"; } public class B {}", "A", "B.java"},
	{`\u0070ublic class \uu0041\ud835\udc00 {}`, "A𝐀", "A𝐀.java"},
	{`// \\u000a class A {}` + "\n" + `// \u000a class B {}`, "B", "Source.java"},
	{"public class A {} class B {} public class C {} public class C {}", "A", "A.java C.java"},
	{"public class Unclosed {", "Unclosed", "Unclosed.java"},
}

func TestOutline(t *testing.T) {
	for _, tt := range outlines {
		o, _ := scan([]byte(tt.text))
		if o == nil {
			t.Fatalf("%s was refused", tt.text)
		}
		var names []string
		for _, u := range o.units() {
			names = append(names, u.name)
		}
		if units := strings.Join(names, " "); o.mainClass() != tt.main || units != tt.units {
			t.Errorf("%s: main class %q in %s, want %q in %s", tt.text, o.mainClass(), units, tt.main, tt.units)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, tt := range outlines {
		f.Add([]byte(tt.text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		o, badLine := scan(bytes.Clone(text))
		if o == nil {
			if utf8.Valid(text) {
				t.Fatalf("valid UTF-8 was refused at line %d", badLine)
			}
			return
		}
		for _, u := range o.units() {
			if !utf8.Valid(u.text) || strings.Contains(u.name, "/") {
				t.Fatalf("unit %q holds %q", u.name, u.text)
			}
		}
	})
}

// TestCompile runs each program on the JDK's own java, so that it tests the compilation alone.
func TestCompile(t *testing.T) {
	j, err := jdk.Find()
	if err != nil {
		t.Fatal(err)
	}
	const (
		main  = "public static void main(String[] a) throws Exception "
		where = `static String where() { var f = new Error().getStackTrace()[0]; return f.getFileName() + ":" + f.getLineNumber(); }`
		gbk   = "\xc4\xe3\xba\xc3"
	)
	for _, tt := range []struct{ name, file, encoding, text, want string }{
		{"as Notepad saves it", "我的 例子.java", "",
			"\uFEFFpackage 书.一;\r\n// " + gbk + "\r\npublic class 你好 { " + main + "{ System.out.print(where()); }\r\n" + where + "}", "我的 例子.java:4"},
		{"several public classes", "All😀.java", "",
			"import java.util.List;\npublic class A { " + main + "{ System.out.print(List.of(B.where(), \"A.java\", B.class.getConstructor(), 1L << 40)); } }\n" +
				"class C {\n}\npublic class B {\n" + where + "}", "[All😀.java:6, A.java, public B(), 1099511627776]"},
		{"pasted from a web page", "A.java", "", "\u200b\npublic\u00a0class A\u200bB {\n\u3000\u00a0" + main + "{ System.out.print(\"<\u00a0\u200b>\"); } }", "<\u00a0\u200b>"},
		{"a script", "greet", "", "#!/usr/bin/env tenure\nclass A { " + where + main + "{ System.out.print(where()); } }", "greet:2"},
		{"GBK", "A.java", "GBK", "class A { " + main + `{ System.out.print("` + gbk + "\x81\x5c" + `"); } }`, "你好乗"},
		{"not UTF-8", "A.java", "", "class A {\r\n/* \xff */\rString s = \"" + gbk + "\"; }", "A.java:3: error: a byte that is not valid UTF-8. Save the file as UTF-8, or name its encoding, as in --encoding"},
		{"not GBK", "A.java", "GBK", "class A {\nString s = \"\xff\"; }", "A.java:2: error: a byte that is not valid GBK"},
		{"unknown encoding", "A.java", "morse", "", "unknown --encoding morse"},
		{"mistake", "错.java", "", "public class A {}\n\npublic class B { int n = 1.5; }", "/错.java:3: error: incompatible types"},
		{"too many classes", "A.java", "", strings.Repeat("class A {}", maxTypes+1), "more than 5000 top-level classes"},
		{"no class", "A.java", "", "package a;", "no class declared in source file"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), tt.file)
			if err := os.WriteFile(path, []byte(tt.text), 0o600); err != nil {
				t.Fatal(err)
			}
			var got strings.Builder
			p, err := Compile(t.Context(), Request{Path: path, Encoding: tt.encoding, Javac: j.Tool("javac"), Diagnostics: &got})
			if err == nil {
				defer p.Close()
				java := exec.Command(j.Tool("java"), "-cp", p.Classes, p.MainClass)
				java.Env, java.Stdout, java.Stderr = []string{"LC_ALL=C.UTF-8"}, &got, &got
				err = java.Run()
			}
			if err != nil {
				got.WriteString(err.Error())
			}
			if !strings.Contains(got.String(), tt.want) {
				t.Errorf("got %q, want %q", &got, tt.want)
			}
		})
	}
}
