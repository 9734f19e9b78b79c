package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenure/tenure/internal/cli/tour"
	"github.com/tenure/tenure/internal/gc/core"
)

// addAboutCommands adds version, help and completion to a root that has the other commands.
func addAboutCommands(root *cobra.Command) {
	root.AddCommand(&cobra.Command{
		Use:     "version",
		Short:   "Print Tenure's version",
		Example: "  tenure version\n  tenure run -version    # with the JDK's",
		Args:    cobra.NoArgs,
		Run:     func(*cobra.Command, []string) { fmt.Println("tenure version", root.Version) },
	})
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, c := range root.Commands() {
		switch c.Name() {
		case "help":
			c.Example = "  tenure help explain"
		case "completion":
			c.Example = "  source <(tenure completion bash)\n  tenure completion fish | source"
			for _, shell := range c.Commands() {
				shell.Example = fmt.Sprintf("  tenure completion %[1]s > tenure.%[1]s", shell.Name())
			}
		case "run", "explain", "compare":
			c.ValidArgsFunction = completeJava
		case "tour":
			for _, topic := range tour.Topics() {
				c.ValidArgs = append(c.ValidArgs, cobra.CompletionWithDesc(topic.Name, topic.Title))
			}
		}
	}
}

// completeJava offers the options that are a whole word, and leaves files to the shell.
func completeJava(_ *cobra.Command, _ []string, word string) (matches []cobra.Completion, _ cobra.ShellCompDirective) {
	options := []string{"-cp", "-jar", "-ea", "-version", "-Xlog:gc", "-Xint", "-XX:+PrintFlagsFinal"}
	for _, collector := range core.Collectors() {
		options = append(options, "-XX:Collector="+collector)
	}
	for _, option := range options {
		if word != "" && strings.HasPrefix(option, word) {
			matches = append(matches, option)
		}
	}
	return matches, cobra.ShellCompDirectiveDefault
}
