package lang

import (
	"errors"
	"strings"

	"golang.org/x/text/language"

	"github.com/tenure/tenure/internal/platform/locale"
)

// Parse returns the printer for a tag such as zh-CN, or a locale such as en_US.UTF-8.
func Parse(name string) (Printer, error) {
	name, _, _ = strings.Cut(name, "@")
	name, _, _ = strings.Cut(name, ".")
	if tag, err := language.Parse(name); err == nil {
		base, _, _ := tag.Raw()
		switch script, _ := tag.Script(); {
		case base.String() == "en":
			return English(), nil
		case base.String() == "zh" && script.String() == "Hans":
			return Chinese(), nil
		}
	}
	return English(), errors.New("the languages are en (English) and zh (Simplified Chinese)")
}

// OfUser follows the locale. It is English for any other language, and for an encoding that would garble UTF-8.
func OfUser() Printer {
	name, _, _ := strings.Cut(locale.Messages(), "@")
	if _, encoding, given := strings.Cut(name, "."); given && !strings.EqualFold(strings.ReplaceAll(encoding, "-", ""), "utf8") {
		return English()
	}
	p, _ := Parse(name) // which gives English with its error
	return p
}
