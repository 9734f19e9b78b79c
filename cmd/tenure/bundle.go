package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenure/tenure/internal/launch"
	"github.com/tenure/tenure/internal/launch/bundle"
	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/platform/files"
	"github.com/tenure/tenure/internal/platform/process"
)

// bundleFlags are the flags of tenure bundle.
type bundleFlags struct {
	bundle.Options
	folder, exe, jar string
	javaOptions      []string
}

func bundleCommand() *cobra.Command {
	var f bundleFlags
	c := &cobra.Command{
		Use:   "bundle (-o DIR [JAR|FOLDER]... | --exe FILE -jar JAR)",
		Short: "Pack a program with the part of the JDK that it needs, to run with no Java installed",
		Long: "Bundle takes from the JDK in use the modules that the given classes name, with their licences.\n" +
			"With -o it makes a folder for go:embed. With --exe it makes one executable.",
		Example:            "  tenure bundle -o java rhino.jar\n  tenure bundle --exe app --option -Xmx256m -jar app.jar",
		DisableFlagParsing: true, // for the sake of -jar
		RunE: func(c *cobra.Command, args []string) error {
			if i := slices.Index(args, "-jar"); i >= 0 {
				args[i] = "--jar"
			}
			if err := c.Flags().Parse(args); err != nil {
				return err
			} else if help, _ := c.Flags().GetBool("help"); help {
				return c.Help()
			}
			ctx, stop := signal.NotifyContext(c.Context(), os.Interrupt)
			defer stop()
			f.ClassPath = process.ExpandPatterns(c.Flags().Args())
			return f.write(ctx)
		},
	}
	flags := c.Flags()
	flags.StringVarP(&f.folder, "output", "o", "", "make the folder `DIR`")
	flags.StringVar(&f.exe, "exe", "", "make the executable `FILE`")
	flags.StringVar(&f.jar, "jar", "", "the `JAR` that the executable runs; its manifest names any others")
	flags.StringArrayVar(&f.javaOptions, "option", nil, "an `OPTION` of java's for the executable; may be repeated")
	flags.StringSliceVar(&f.Added, "add-modules", nil, "more `MODULES`, such as jdk.localedata and jdk.charsets")
	flags.StringSliceVar(&f.Modules, "modules", nil, "take these `MODULES`, and not those that the classes name")
	return c
}

func (f *bundleFlags) write(ctx context.Context) (err error) {
	switch {
	case (f.folder == "") == (f.exe == ""):
		return errors.New("give either -o or --exe, as in: tenure bundle -o java rhino.jar")
	case f.exe != "" && (f.jar == "" || len(f.ClassPath) > 0):
		return errors.New("--exe takes one jar, as in: tenure bundle --exe app -jar app.jar")
	case f.exe == "" && (f.jar != "" || len(f.javaOptions) > 0):
		return errors.New("-jar and --option are for --exe")
	}
	if err := launch.CheckOptions(f.javaOptions); err != nil {
		return fmt.Errorf("--option: %w", err)
	}
	if f.JDK, err = jdk.Find(); err != nil {
		return err
	}
	var modules []string
	if f.exe == "" {
		modules, err = bundle.Write(ctx, f.folder, f.Options)
	} else {
		if filepath.Ext(f.exe) == "" {
			f.exe = files.Program(f.exe)
		}
		var self string
		if self, err = os.Executable(); err == nil {
			f.ClassPath = []string{f.jar}
			modules, err = bundle.WriteExecutable(ctx, f.exe, self, f.javaOptions, f.Options)
		}
	}
	if err == nil {
		fmt.Printf("%s has, of JDK %s: %s.\n", f.folder+f.exe, f.JDK.Version, strings.Join(modules, ", "))
	}
	return err
}

// runOwnBundle does not return if this executable is one that tenure bundle has made.
func runOwnBundle() {
	home, arguments, err := bundle.Own()
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	} else if home != nil {
		os.Exit(launch.RunWith(append(arguments, os.Args[1:]...), launch.Extras{Bundle: home}))
	}
}
