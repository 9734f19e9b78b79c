package command

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenure/tenure/internal/cli/tour"
	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/explain/page"
	"github.com/tenure/tenure/internal/explain/text"
	"github.com/tenure/tenure/internal/jvm"
	"github.com/tenure/tenure/internal/launch"
	"github.com/tenure/tenure/internal/outfile"
)

func tourCommand(status *int) *cobra.Command {
	var folder string
	var list bool
	var language language
	c := &cobra.Command{
		Use:     "tour [--out DIR] [TOPIC]",
		Short:   "Run the built-in examples, one for each mechanism, and write their pages",
		Example: "  tenure tour\n  tenure tour dynamic-age",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			topics, p := tour.Topics(), language.chosen()
			if list {
				for _, t := range topics {
					fmt.Printf("%-18s %s\n", t.Name, p.Text(t.Title))
				}
				return nil
			}
			if err := jvm.Supported(); err != nil {
				return err
			}
			if len(args) > 0 {
				t, err := tour.Find(args[0])
				if err != nil {
					return escaped(err)
				}
				if err := t.Lacks(p); err != nil {
					return escaped(fmt.Errorf("%s: %w", t.Name, err))
				}
				topics = []tour.Topic{t}
			}
			topics = slices.DeleteFunc(topics, func(t tour.Topic) bool {
				lack := t.Lacks(p)
				if lack != nil {
					fmt.Fprintln(os.Stderr, p.Sprintf("The topic %s is left out: %s.", t.Name, text.Escape(lack.Error())))
				}
				return lack != nil
			})
			ctx, stop := launch.Interruptible()
			err := takeTour(ctx, topics, folder, p)
			if caught := stop(); caught != 0 {
				*status, err = 128+int(caught), nil
			}
			return err
		},
	}
	c.Flags().StringVar(&folder, "out", "tenure-tour", "write the pages and the examples' source to `DIR`")
	c.Flags().BoolVar(&list, "list", false, "list the topics")
	language.define(c.Flags())
	return c
}

// takeTour runs topics and writes their pages, in both languages. A single one is also explained on the terminal.
func takeTour(ctx context.Context, topics []tour.Topic, folder string, chosen lang.Printer) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	pageAt := func(name string) outfile.Output {
		return outfile.Output{Option: "--out", Name: filepath.Join(folder, name), Kind: pageKind()}
	}
	english, chinese := lang.English(), lang.Chinese()
	pages := []outfile.Output{pageAt(tour.Index(english)), pageAt(tour.Index(chinese))}
	var sources []outfile.Use
	for _, t := range topics {
		pages = append(pages, pageAt(t.Page(english)), pageAt(t.Page(chinese)))
		sources = append(sources, outfile.Use{Role: "an example's source", Name: filepath.Join(folder, t.Source())})
	}
	if err := outfile.Check(pages, sources); err != nil {
		return err
	}
	guide, err := tour.Prepare(ctx, topics, folder)
	if err != nil {
		return err
	}
	defer guide.Close()
	for i, t := range topics {
		fmt.Fprintf(os.Stderr, "[%d/%d] %s\n", i+1, len(topics), chosen.Text(t.Title))
		outing, err := guide.Run(ctx, t)
		if err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
		for _, p := range []lang.Printer{english, chinese} {
			lesson, r := guide.Explain(outing, p)
			if err := pageAt(t.Page(p)).Write(func(w io.Writer) error { return page.WriteLesson(w, r, lesson) }); err != nil {
				return err
			}
		}
		if len(topics) == 1 {
			lesson, r := guide.Explain(outing, chosen)
			layout := text.For(os.Stdout)
			layout.Printer, layout.Args = chosen, strings.Join(t.Args(), " ")
			fmt.Printf("\n%s\n$ %s\n%s\n", layout.Prose(lesson.Text), lesson.Command, lesson.Output)
			if err := text.Write(os.Stdout, r, layout); err != nil {
				return err
			}
		}
	}
	for _, p := range []lang.Printer{english, chinese} {
		if err := pageAt(tour.Index(p)).Write(func(w io.Writer) error { return guide.WriteIndex(w, p) }); err != nil {
			return err
		}
	}
	fmt.Printf("\n%s\n", chosen.Sprintf("Open %s in a browser.", text.Escape(pageAt(tour.Index(chosen)).Name)))
	return nil
}
