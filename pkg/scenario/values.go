package scenario

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
)

const (
	// maxDuration and maxCoordinate keep every run short, and every path in memory.
	maxDuration   = 24 * time.Hour
	maxCoordinate = 10_000 // metres
)

func isKind(n *yaml.Node, kind yaml.Kind) bool {
	return !yamlnode.IsNull(n) && yamlnode.Resolve(n).Kind == kind
}

// oneOrMore reads a list that is not empty, or its only item.
func (r *reader) oneOrMore(n *yaml.Node) []*yaml.Node {
	switch {
	case n == nil:
		return nil
	case !isKind(n, yaml.SequenceNode):
		return []*yaml.Node{n}
	}
	items, ok := r.List(n, "a list")
	if ok && len(items) == 0 {
		r.Errorf(n, "the list is empty")
	}
	return items
}

// wordOrPairs reads a mapping that is not empty. A bare word stands for a key without a value.
func (r *reader) wordOrPairs(n *yaml.Node, what string) []yamlnode.Pair {
	if isKind(n, yaml.ScalarNode) {
		return []yamlnode.Pair{{Name: yamlnode.Resolve(n).Value, Key: n}}
	}
	before := len(r.Problems)
	pairs := r.Pairs(n, what)
	if len(pairs) == 0 && len(r.Problems) == before {
		r.Errorf(n, "expected %s, found nothing", what)
	}
	return pairs
}

func (r *reader) choice(n *yaml.Node, what string, choices ...string) (string, bool) {
	word, ok := r.Text(n, "a "+what)
	if ok && !slices.Contains(choices, word) {
		r.Errorf(n, "unknown %s %q%s", what, word, yamlnode.Hint(word, choices))
		return "", false
	}
	return word, ok
}

// flag reads the value of a key that says it all by being there.
func (r *reader) flag(n *yaml.Node) bool {
	if !yamlnode.IsNull(n) && yamlnode.Resolve(n).Value != "true" {
		r.Errorf(n, "expected true or nothing")
	}
	return true
}

// scalar reads a value with a parser, whose error says what it should have been.
func scalar[T any](r *reader, n *yaml.Node, what string, parse func(string) (T, error)) (value T) {
	text, ok := r.Text(n, what)
	if !ok {
		return value
	}
	value, err := parse(text)
	if err != nil {
		r.Errorf(n, "%v", err)
	}
	return value
}

func (r *reader) duration(n *yaml.Node) time.Duration {
	return scalar(r, n, "a time such as 2s", parseDuration)
}

// parseDuration insists on a unit, since a bare number is seconds to some and milliseconds to others.
func parseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 || d > maxDuration {
		return 0, fmt.Errorf("%q is not a time from 0s to 24h with a unit, such as 250ms, 2s or 1m30s", text)
	}
	return d, nil
}

func parseCount(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 0 {
		return 0, fmt.Errorf("%q is not a count, such as 2", text)
	}
	return count, nil
}

func parseCoordinate(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) || math.Abs(x) > maxCoordinate {
		return 0, fmt.Errorf("%q is not a number from -%d to %[2]d", text, maxCoordinate)
	}
	return x, nil
}

func (r *reader) pose(n *yaml.Node) pose {
	const what = "a pose: [x, y] or [x, y, yaw]"
	var numbers [3]float64
	items, ok := r.List(n, what)
	if ok && len(items) != 2 && len(items) != 3 {
		r.Errorf(n, "expected %s", what)
		return pose{}
	}
	for i, item := range items {
		numbers[i] = scalar(r, item, "a number", parseCoordinate)
	}
	return pose{numbers[0], numbers[1], numbers[2]}
}

func (r *reader) poses(n *yaml.Node) (poses []pose) {
	for _, item := range r.oneOrMore(n) {
		poses = append(poses, r.pose(item))
	}
	return poses
}

// A span is a value such as 2, or a range such as 2..4, 2.. or ..4 with its ends.
type span[T ~int | ~int64 | ~float64] struct {
	least, most T
	text        string
}

func readSpan[T ~int | ~int64 | ~float64](r *reader, n *yaml.Node, parse func(string) (T, error)) span[T] {
	return scalar(r, n, "a value or a range", func(text string) (s span[T], err error) {
		least, most, isRange := strings.Cut(text, "..")
		if !isRange {
			most = least
		}
		s = span[T]{least: math.MinInt, most: math.MaxInt, text: text}
		if least != "" || most == "" {
			s.least, err = parse(least)
		}
		if most != "" && err == nil {
			s.most, err = parse(most)
		}
		if err == nil && s.least > s.most {
			err = fmt.Errorf("the range %s is empty", text)
		}
		return s, err
	})
}

func (s span[T]) holds(value T) bool { return s.least <= value && value <= s.most }

func parseCode(text string) (int, error) {
	code, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return 0, fmt.Errorf("%q is not an error code: give its number, such as 105", text)
	}
	return int(code), nil
}

func parseNumber(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	return x, nil
}
