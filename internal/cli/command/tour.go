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
	"github.com/tenure/tenure/internal/explain/page"
	"github.com/tenure/tenure/internal/explain/text"
	"github.com/tenure/tenure/internal/launch"
	"github.com/tenure/tenure/internal/outfile"
)

func tourCommand(status *int) *cobra.Command {
	var folder string
	var list bool
	c := &cobra.Command{
		Use:     "tour [--out DIR] [TOPIC]",
		Short:   "Run the built-in examples, one for each mechanism, and write their pages",
		Example: "  tenure tour\n  tenure tour dynamic-age",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			topics := tour.Topics()
			if list {
				for _, t := range topics {
					fmt.Printf("%-18s %s\n", t.Name, t.Title)
				}
				return nil
			}
			if len(args) > 0 {
				t, err := tour.Find(args[0])
				if err != nil {
					return escaped(err)
				}
				if err := t.Lacks(); err != nil {
					return escaped(fmt.Errorf("%s: %w", t.Name, err))
				}
				topics = []tour.Topic{t}
			}
			topics = slices.DeleteFunc(topics, func(t tour.Topic) bool {
				lack := t.Lacks()
				if lack != nil {
					fmt.Fprintf(os.Stderr, "The topic %s is left out: %s.\n", t.Name, text.Escape(lack.Error()))
				}
				return lack != nil
			})
			ctx, stop := launch.Interruptible()
			err := takeTour(ctx, topics, folder)
			if caught := stop(); caught != 0 {
				*status, err = 128+int(caught), nil
			}
			return err
		},
	}
	c.Flags().StringVar(&folder, "out", "tenure-tour", "write the pages and the examples' source to `DIR`")
	c.Flags().BoolVar(&list, "list", false, "list the topics")
	return c
}

// takeTour runs topics and writes their pages. A single one is also explained on the terminal.
func takeTour(ctx context.Context, topics []tour.Topic, folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	pageAt := func(name string) outfile.Output {
		return outfile.Output{Option: "--out", Name: filepath.Join(folder, name), Kind: pageKind()}
	}
	index := pageAt(tour.Index)
	pages := []outfile.Output{index}
	var sources []outfile.Use
	for _, t := range topics {
		pages = append(pages, pageAt(t.Page()))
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
		fmt.Fprintf(os.Stderr, "[%d/%d] %s\n", i+1, len(topics), t.Title)
		lesson, r, err := guide.Run(ctx, t)
		if err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
		if err := pageAt(t.Page()).Write(func(w io.Writer) error { return page.WriteLesson(w, r, lesson) }); err != nil {
			return err
		}
		if len(topics) == 1 {
			layout := text.For(os.Stdout)
			layout.Args = strings.Join(t.Args(), " ")
			fmt.Printf("\n%s\n$ %s\n%s\n", layout.Prose(lesson.Text), lesson.Command, lesson.Output)
			if err := text.Write(os.Stdout, r, layout); err != nil {
				return err
			}
		}
	}
	if err := index.Write(func(w io.Writer) error { return page.WriteIndex(w, guide.Chapters()) }); err != nil {
		return err
	}
	fmt.Printf("\nOpen %s in a browser.\n", text.Escape(index.Name))
	return nil
}
