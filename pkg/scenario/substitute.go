package scenario

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
)

// innermostSubstitution matches one that has no other inside it.
var innermostSubstitution = regexp.MustCompile(`\$\(([^()]*)\)`)

// substitute does to the navigator's parameters what a launch file would. What it cannot resolve, it leaves and reports.
func (c Config) substitute(overrides []param.Override, pos diag.Pos) (_ []param.Override, unresolved diag.Diagnostics) {
	for i, o := range overrides {
		if !o.AppliesTo("/" + testedName) {
			continue
		}
		expand := func(text string) string {
			expanded, err := c.expand(text)
			if err != nil {
				unresolved.Errorf(pos, "%s (%s): %v", o.Name, o.Source, err)
			}
			return expanded
		}
		overrides[i].Value.StringValue = expand(o.Value.StringValue)
		for j, item := range o.Value.StringArrayValue {
			o.Value.StringArrayValue[j] = expand(item)
		}
	}
	return overrides, unresolved
}

func (c Config) expand(text string) (string, error) {
	var errs []error
	for nesting := strings.Count(text, "$("); nesting > 0 && len(errs) == 0 && innermostSubstitution.MatchString(text); nesting-- {
		text = innermostSubstitution.ReplaceAllStringFunc(text, func(whole string) string {
			value, err := c.resolve(strings.Fields(whole[len("$(") : len(whole)-1]))
			if err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", whole, err))
				return whole
			}
			return value
		})
	}
	return text, errors.Join(errs...)
}

func (c Config) resolve(words []string) (string, error) {
	for i, word := range words {
		words[i] = strings.Trim(word, `'"`)
	}
	shareOf := btxml.AmentPackageDir(c.getenv("AMENT_PREFIX_PATH"))
	switch {
	case len(words) == 2 && words[0] == "find-pkg-share":
		return shareOf(words[1])
	case len(words) == 2 && words[0] == "find-pkg-prefix":
		share, err := shareOf(words[1])
		return filepath.Dir(filepath.Dir(share)), err
	case len(words) < 2 || words[0] != "env":
		return "", errors.New(`only a launch file can resolve this: give the value under "parameters"`)
	case c.getenv(words[1]) != "":
		return c.getenv(words[1]), nil
	case len(words) == 2:
		return "", errors.New("the variable is not set")
	}
	return strings.Join(words[2:], " "), nil
}
