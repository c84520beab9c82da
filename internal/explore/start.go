package explore

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/btlint"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

// A start is the scenario in which all goes well.
type start struct {
	file   string     // that its problems are reported in
	setUp  *yaml.Node // all but its events; paths are relative to the working folder
	events *yaml.Node // may be nil
}

// pathKeys have one path as their value, or a list of them.
func pathKeys() []string { return []string{"tree", "nodes", "models", "interfaces", "params_file"} }

// mapPaths returns a set-up with each of its paths changed.
func mapPaths(setUp *yaml.Node, change func(string) string) *yaml.Node {
	var changed func(n *yaml.Node) *yaml.Node
	changed = func(n *yaml.Node) *yaml.Node {
		to := *n
		if to.Content = nil; n.Kind == yaml.ScalarNode && !yamlnode.IsNull(n) {
			to.Tag, to.Value = "!!str", change(n.Value)
		}
		for _, item := range n.Content {
			to.Content = append(to.Content, changed(item))
		}
		return &to
	}
	for _, key := range pathKeys() {
		if n := valueOf(setUp, key); n != nil {
			setUp = merged(1, setUp, entry(key, changed(n)))
		}
	}
	return setUp
}

// relativeTo rewrites a path for a file in another folder. One that was given as absolute stays so.
func relativeTo(folder, path string) string {
	absolute, err := filepath.Abs(path)
	from, fromErr := filepath.Abs(folder)
	if filepath.IsAbs(path) || err != nil || fromErr != nil {
		return path
	}
	if relative, err := filepath.Rel(from, absolute); err == nil {
		return relative
	}
	return absolute
}

func newStart(o Options) (*start, error) {
	s := &start{file: cmp.Or(o.Scenario, "explore"), setUp: merged(1)}
	if o.Scenario != "" {
		if err := s.read(o.ScenarioName); err != nil {
			return nil, err
		}
	}
	if o.Tree != "" {
		s.setUp = merged(1, entry("tree", nil), s.setUp, entry("tree", name(o.Tree)))
	}
	if o.TreeID != "" {
		s.setUp = merged(1, s.setUp, entry("tree_id", name(o.TreeID)))
	}
	for _, file := range o.Config.NodeFiles {
		s.setUp = withItems(s.setUp, "nodes", name(file))
	}
	for _, file := range o.Models {
		s.setUp = withItems(s.setUp, "models", name(file))
	}
	return s, nil
}

// withItems adds to a key that has one value or a list.
func withItems(mapping *yaml.Node, key string, more *yaml.Node) *yaml.Node {
	var items []*yaml.Node
	for _, n := range []*yaml.Node{valueOf(mapping, key), more} {
		if n != nil && n.Kind == yaml.SequenceNode {
			items = append(items, n.Content...)
		} else if n != nil {
			items = append(items, n)
		}
	}
	return merged(1, mapping, entry(key, list(items...)))
}

// read takes the top of a scenario file, and the first of its scenarios with that text in its name.
func (s *start) read(wanted string) error {
	r := &yamlnode.Reader{File: s.file}
	plain := func(n *yaml.Node) *yaml.Node { // with its merges done
		mapping := merged(1)
		for _, pair := range r.Pairs(n, "the keys of a scenario") {
			mapping.Content = append(mapping.Content, r.Expanded(pair.Key), r.Expanded(pair.Value))
		}
		return mapping
	}
	top, own := plain(r.Document()), merged(1)
	scenarios := r.Pairs(valueOf(top, "scenarios"), "scenarios by name")
	if i := slices.IndexFunc(scenarios, func(p yamlnode.Pair) bool { return strings.Contains(p.Name, wanted) }); i >= 0 {
		own = plain(scenarios[i].Value)
	} else if wanted != "" && len(r.Problems) == 0 {
		return fmt.Errorf("no scenario of %s has %q in its name", s.file, wanted)
	}
	if len(r.Problems) > 0 {
		return r.Problems
	}
	s.events, s.setUp = valueOf(own, "at"), without(top, func(key string) bool { return key == "scenarios" })
	for pair := range slices.Chunk(own.Content, 2) {
		s.override(pair[0], pair[1])
	}
	s.setUp = mapPaths(s.setUp, func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(filepath.Dir(s.file), path)
	})
	return nil
}

// override lays a scenario's key over the top of its file.
func (s *start) override(key, value *yaml.Node) {
	isGoal := func(key string) bool { return key == "goal" || key == "goals" || key == "send" }
	own := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}}
	switch {
	case key.Value == "at", key.Value == "expect":
	case key.Value == "nodes", key.Value == "models", key.Value == "interfaces":
		s.setUp = withItems(s.setUp, key.Value, value)
	case isGoal(key.Value):
		s.setUp = merged(1, without(s.setUp, isGoal), own)
	case value.Kind == yaml.MappingNode:
		s.setUp = merged(2, s.setUp, own)
	default:
		s.setUp = merged(1, s.setUp, own)
	}
}

// load returns the start as a scenario, on the first distribution that it names.
func (s *start) load(config scenario.Config) (*scenario.Scenario, error) {
	own := entry("expect", word("success"))
	if s.events != nil {
		own = merged(1, own, entry("at", s.events))
	}
	setUp := mapPaths(s.setUp, func(path string) string { return relativeTo(filepath.Dir(s.file), path) })
	config.NodeFiles = nil // they are in the set-up
	scenarios, err := config.Read(s.file, merged(1, entry("timeout", word(patience.String())), setUp, entry("scenarios", entry("start", own))))
	if err != nil {
		return nil, err
	}
	return scenarios[0], nil
}

// addGoal gives a tree that reads the navigator's goal one, unless the user has.
func (s *start) addGoal(config scenario.Config) error {
	if cmp.Or(valueOf(s.setUp, "goal"), valueOf(s.setUp, "goals"), valueOf(s.setUp, "send")) != nil {
		return nil
	}
	if valueOf(s.setUp, "tree") == nil {
		return errors.New("name a tree, or a scenario that has one")
	}
	glance := &start{file: s.file, setUp: merged(1, s.setUp, entry("timeout", word("10s")))}
	loaded, err := glance.load(config)
	if err != nil {
		return err
	}
	result := loaded.Trace(scenario.Limits{Changes: 1})
	if result.Invalid != nil {
		return result.Invalid
	}
	switch key := btlint.GoalKey(&bt.Plan{Nodes: result.Trace.Plan}); {
	case key == "" || valueOf(valueOf(s.setUp, "blackboard"), key) != nil:
	case key == nav2.KeyGoals:
		s.setUp = merged(1, s.setUp, entry(key, list(pose(2, 0), pose(5, 0))))
	default:
		s.setUp = merged(1, s.setUp, entry(key, pose(5, 0)))
	}
	return nil
}

func pose(x, y float64) *yaml.Node { return list(word(fmt.Sprint(x)), word(fmt.Sprint(y))) }

// newGoal returns the event of the nth new goal, or nil if the tree takes none.
// Each lies well to the side of the one before, so that it is plain which the robot went to.
func (s *start) newGoal(n int) *yaml.Node {
	aside := func(from *yaml.Node) *yaml.Node {
		var at []float64
		_ = from.Decode(&at) // the scenario has loaded, so it is a pose
		return pose(at[0], at[1]+3*float64(n))
	}
	if one := valueOf(s.setUp, "goal"); one != nil {
		return entry("goal", aside(one))
	}
	if many := valueOf(s.setUp, "goals"); many != nil {
		moved := list()
		for _, p := range many.Content {
			moved.Content = append(moved.Content, aside(p))
		}
		return entry("goals", moved)
	}
	if served := valueOf(s.setUp, "send"); served != nil {
		return entry("send", served)
	}
	return nil
}
