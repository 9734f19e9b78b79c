package command

import (
	"github.com/spf13/pflag"

	"github.com/tenure/tenure/internal/explain/lang"
)

// A language is the value of --lang. The locale is not read before a command needs it.
type language struct {
	name    string
	printer *lang.Printer
}

func (l *language) define(flags *pflag.FlagSet) {
	flags.Var(l, "lang", "explain in this `LANGUAGE`: en or zh (default: that of the locale)")
}

func (l *language) String() string { return l.name }
func (l *language) Type() string   { return "language" }

func (l *language) Set(name string) error {
	p, err := lang.Parse(name)
	l.name, l.printer = name, &p
	return err
}

func (l *language) chosen() lang.Printer {
	if l.printer == nil {
		l.printer = new(lang.OfUser())
	}
	return *l.printer
}
