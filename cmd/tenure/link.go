package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/tenure/tenure/internal/launch/jdk"
)

func linkCommand(status *int) *cobra.Command {
	return &cobra.Command{
		Use:   "link DIR",
		Short: "Make a Java home whose bin/java is Tenure, for build tools",
		Long: "Link makes DIR a Java home: bin/java is a copy of this program, and the rest links to the JDK in use.\n" +
			"With JAVA_HOME=DIR, Maven, Ant and the programs that they start run on Tenure.",
		Example: "  tenure link ~/tenure-home\n  JAVA_HOME=~/tenure-home mvn test",
		Run: func(_ *cobra.Command, args []string) {
			if err := link(args); err != nil {
				fmt.Fprintln(os.Stderr, "Error:", err)
				*status = 1
			}
		},
	}
}

func link(args []string) error {
	if len(args) != 1 || args[0] == "" {
		return errors.New("name one folder, as in: tenure link ~/tenure-home")
	}
	j, err := jdk.Find()
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := j.Link(args[0], self); err != nil {
		return err
	}
	fmt.Printf("%s is a Java home for Tenure, with the class library of JDK %s. Set JAVA_HOME to it.\n", args[0], j.Version)
	return nil
}
