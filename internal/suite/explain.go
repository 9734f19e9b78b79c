package suite

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var siteMark = regexp.MustCompile(`// site (\w+)\r?$`)

// placeSites turns each {name} in the claims into the line that is marked with it.
func (c *Case) placeSites(source string) error {
	sites := map[string]string{}
	for i, line := range strings.Split(source, "\n") {
		if m := siteMark.FindStringSubmatch(line); m != nil {
			sites["{"+m[1]+"}"] = fmt.Sprintf("%s:%d", filepath.Base(c.source), i+1)
		}
	}
	for _, claim := range slices.Concat(c.says, c.never) {
		for i, w := range claim {
			if strings.HasPrefix(w, "{") {
				if claim[i] = sites[w]; claim[i] == "" {
					return fmt.Errorf("no line is marked as the site %s", w)
				}
			}
		}
	}
	return nil
}

// TenureFlags returns the case's options that HotSpot does not have.
func (c *Case) TenureFlags() []string { return c.tenure }

// Claims returns what one paragraph of an explanation must say, and what none may.
func (c *Case) Claims() (says, never [][]string) { return c.says, c.never }

// Judge holds an explanation to the case's claims, and to the limits on its length.
func (c *Case) Judge(explanation string) error {
	paragraphs := strings.Split(strings.TrimSpace(explanation), "\n\n")
	said := func(claim []string) bool {
		return slices.ContainsFunc(paragraphs, func(p string) bool {
			p = strings.Join(strings.Fields(p), " ")
			return !slices.ContainsFunc(claim, func(w string) bool {
				return !regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(w) + `($|[^\w-])`).MatchString(p)
			})
		})
	}
	var problems []error
	for _, claim := range c.says {
		if !said(claim) {
			problems = append(problems, fmt.Errorf("no paragraph has %q", claim))
		}
	}
	for _, claim := range c.never {
		if said(claim) {
			problems = append(problems, fmt.Errorf("a paragraph has %q", claim))
		}
	}
	if strings.Count(explanation, "\n") > 100 || slices.ContainsFunc(paragraphs, func(p string) bool { return strings.Count(p, "\n") >= 16 }) {
		problems = append(problems, errors.New("too long: a paragraph may have 16 lines, and the whole 100"))
	}
	if problems != nil {
		problems = append(problems, errors.New(explanation))
	}
	return errors.Join(problems...)
}
