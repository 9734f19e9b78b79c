package text

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tenure/tenure/internal/explain/lang"
)

func TestChineseWrapsBetweenCharacters(t *testing.T) {
	o := Options{Printer: lang.Chinese(), Width: 12}
	for text, want := range map[string][]string{
		"老年代放不下，于是晋升失败。":   {"老年代放不", "  下，于是", "  晋升失败。"},
		"它们进入老年代":          {"它们进入", "  老年代"},
		"它已经死去了。":          {"它已经死", "  去了。"},
		"又做了 Full GC":      {"又做了", "  Full GC"},
		"一共做了 13 次":        {"一共做了", "  13 次"},
		"老年代不足（担保）":        {"老年代不足", "  （担保）"},
		"持有者是 购物车.商品列表，很大": {"持有者是", "  购物车.商品列表，", "  很大"},
	} {
		if got := o.wrap(line{text: text}); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestChineseWrappingKeepsTheTextAndTheWidth(t *testing.T) {
	p := lang.Chinese()
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SampledFrom([]string{"老年代", "堆，", "对象（存活）", " GC(12) ", "失败。", " byte[]（3K）"})
		text := "堆" + strings.Join(rapid.SliceOf(parts).Draw(t, "parts"), "")
		o := Options{Printer: p, Width: rapid.IntRange(12, 60).Draw(t, "width")}
		rows := o.wrap(line{text: text})
		for _, row := range rows {
			if row = strings.TrimRight(row, " "); lang.Columns(row) > o.Width || strings.IndexAny(strings.TrimSpace(row), "，。）") == 0 || strings.HasSuffix(row, "（") {
				t.Fatalf("%q is broken badly", rows)
			}
		}
		if strings.ReplaceAll(strings.Join(rows, ""), " ", "") != strings.ReplaceAll(text, " ", "") {
			t.Fatalf("%q is not %q", rows, text)
		}
	})
}

func TestColumnsLineUpInChinese(t *testing.T) {
	p := lang.Chinese()
	rows := table([][]string{{p.Text("holder"), p.Text("peak")}, {"Shop.orders", p.Size(512)}, {"购物车.items", p.Size(4096)}}, 1)
	for _, row := range rows {
		if lang.Columns(row.text) != lang.Columns(rows[0].text) {
			t.Errorf("%q is not as wide as %q", row.text, rows[0].text)
		}
	}
	age := func(bytes uint64) string {
		return p.Sprintf("  age %-2d %8s, total %8s  %s", 1, p.Size(bytes), p.Size(bytes), "")
	}
	if lang.Columns(age(72)) != lang.Columns(age(1<<20)) {
		t.Errorf("%q is not as wide as %q", age(72), age(1<<20))
	}
}
