package scenario

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/textfile"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
)

const defaultTimeout = 10 * time.Minute

// worldKeys may be in an event, and setUpKeys at the top of a file or in a scenario.
func worldKeys() []string {
	return []string{"goal", "goals", "send", "robot", "servers", "mocks", "conditions", "topics", "publish", "blackboard"}
}

func setUpKeys() []string {
	return append(worldKeys(), "tree", "tree_id", "distro", "nodes", "models", "interfaces", "params_file", "parameters", "timeout", "except", "rules")
}

// A reader reads one scenario file.
type reader struct{ yamlnode.Reader }

// keys are the values of a mapping, by name.
type keys = map[string]*yaml.Node

// Load reads a file, and returns each of its scenarios once for each of its
// distributions. The error is a bt.Diagnostics with every problem. The names
// of servers, topics and fields are checked by Run, since the tree gives them.
func (c Config) Load(file string) ([]*Scenario, error) {
	r := &reader{yamlnode.Reader{File: file}}
	return c.read(r, r.Document())
}

// Parse is Load for the text of a file.
func (c Config) Parse(file string, text []byte) ([]*Scenario, error) {
	r := &reader{yamlnode.Reader{File: file}}
	return c.read(r, r.Parse(text))
}

func (c Config) read(r *reader, document *yaml.Node) ([]*Scenario, error) {
	top := r.Known(r.Pairs(document, "a tree and its scenarios"), append(setUpKeys(), "scenarios")...)
	shared := Scenario{config: c, typeCache: &typeCache{}, nodeFiles: c.NodeFiles, timeout: defaultTimeout, events: []event{{}}}
	r.setUp(&shared, top)
	sharedDistros := r.distros(top["distro"], []distro.Distro{c.defaultDistro()})

	var scenarios []*Scenario
	for _, pair := range r.Pairs(top["scenarios"], "scenarios by name") {
		s, distros := r.scenario(shared, pair)
		if distros == nil {
			distros = sharedDistros
		}
		if c.Distro != 0 {
			distros = []distro.Distro{c.Distro}
		}
		for _, d := range distros {
			onDistro := s
			onDistro.Distro = d
			scenarios = append(scenarios, &onDistro)
		}
	}
	if len(scenarios) == 0 && len(r.Problems) == 0 {
		r.Problems.Errorf(diag.Pos{File: r.File}, `there are no scenarios: list them by name under "scenarios"`)
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	return scenarios, nil
}

// err returns the problems so far. One that several scenarios share is listed once.
func (r *reader) err() error {
	if len(r.Problems) == 0 {
		return nil
	}
	return slices.Compact(r.Problems.Sorted())
}

func (c Config) defaultDistro() distro.Distro {
	if sourced, err := distro.Parse(c.getenv("ROS_DISTRO")); err == nil {
		return sourced
	}
	return slices.Max(distro.All())
}

func (r *reader) distros(n *yaml.Node, fallback []distro.Distro) (distros []distro.Distro) {
	if n == nil {
		return fallback
	}
	var names []string
	for _, d := range distro.All() {
		names = append(names, d.String())
	}
	for _, item := range r.oneOrMore(n) {
		name, ok := r.choice(item, "distribution", append(names, "all")...)
		if name == "all" {
			return distro.All()
		}
		if ok {
			distros = append(distros, distro.All()[slices.Index(names, name)])
		}
	}
	return distros
}

// scenario reads a scenario over what the top of the file gives, and its own distributions if it has any.
func (r *reader) scenario(s Scenario, pair yamlnode.Pair) (Scenario, []distro.Distro) {
	own := r.Known(r.Pairs(pair.Value, "a scenario"), append(setUpKeys(), "at", "expect")...)
	s.Name, s.Pos, s.events = pair.Name, r.Pos(pair.Key), slices.Clone(s.events)
	r.setUp(&s, own)
	for _, timed := range r.Pairs(own["at"], "times such as 5s, each with what happens then") {
		s.events = append(s.events, r.event(&s, timed))
	}
	slices.SortStableFunc(s.events, func(a, b event) int { return cmp.Compare(a.at, b.at) })
	s.expect = r.expectation(&s, own["expect"])
	switch {
	case len(r.Problems) > 0: // a misspelt key would be reported twice
	case s.Tree == "" && !s.navigates():
		r.Errorf(pair.Key, `there is nothing to run: name a "tree", or give the default tree a "goal"`)
	case s.expect.isEmpty() && len(s.rules) == 0:
		r.Errorf(pair.Key, `%q asserts nothing: add "expect: {result: success}", or what else must hold`, s.Name)
	}
	return s, r.distros(own["distro"], nil)
}

func (r *reader) setUp(s *Scenario, values keys) {
	if n := values["tree"]; n != nil {
		s.Tree = r.path(n)
	}
	if n := values["tree_id"]; n != nil {
		s.treeID, _ = r.Text(n, "the ID of a tree")
	}
	s.nodeFiles = slices.Concat(s.nodeFiles, r.paths(values["nodes"]))
	s.interfaces = slices.Concat(s.interfaces, r.paths(values["interfaces"]))
	for _, n := range r.oneOrMore(values["models"]) {
		s.models = slices.Concat(s.models, r.models(n, s.config))
	}
	if n := values["params_file"]; n != nil {
		s.fromFile, s.unresolved = s.config.substitute(r.paramsFile(n), r.Pos(n))
	}
	s.parameters = slices.Concat(s.parameters, r.parameters(values["parameters"]))
	if n := values["timeout"]; n != nil {
		s.timeout = r.duration(n)
	}
	s.rules, s.except = slices.Clip(s.rules), slices.Clip(s.except)
	for _, pair := range r.Pairs(values["rules"], "rules by name") {
		s.rules = append(s.rules, r.rule(pair))
	}
	r.world(&s.events[0], values)
	for _, pair := range r.endpoints(values["except"], "servers or mocks by name, each with answers by the number of the call") {
		s.except = append(s.except, r.exceptions(s, pair)...)
	}
}

// world adds to an event. Of two entries with one name, the later counts.
func (r *reader) world(e *event, values keys) {
	if n := values["robot"]; n != nil {
		e.robot = new(r.pose(n))
	}
	switch one, many := values["goal"], values["goals"]; {
	case one != nil && many != nil:
		r.Errorf(many, `give "goal" or "goals", not both`)
	case one != nil:
		e.goal = &goal{poses: []pose{r.pose(one)}}
	case many != nil:
		e.goal = &goal{poses: r.poses(many), through: true}
	}
	if n := values["send"]; n != nil {
		e.goal = r.servedGoal(n, cmp.Or(values["goal"], values["goals"]))
	}
	e.servers = slices.Clip(e.servers)
	for _, pair := range r.endpoints(values["servers"], "servers by name, each with its answers") {
		e.servers = append(e.servers, r.script(pair))
	}
	e.mocks = slices.Clip(e.mocks)
	for _, pair := range r.Pairs(values["mocks"], "nodes by name or ID, each with its results") {
		e.mocks = append(e.mocks, r.mock(pair))
	}
	e.conditions = slices.Clip(e.conditions)
	for _, pair := range r.Pairs(values["conditions"], "conditions by name or ID, each true or false") {
		e.conditions = append(e.conditions, r.forcing(pair))
	}
	e.topics = slices.Concat(e.topics, r.endpoints(values["topics"], "topics by name, each with a message"))
	e.publish = slices.Concat(e.publish, r.endpoints(values["publish"], "topics by name, each with a message"))
	e.blackboard = slices.Concat(e.blackboard, r.Pairs(values["blackboard"], "keys, each with a value"))
}

func (r *reader) event(s *Scenario, timed yamlnode.Pair) event {
	e := event{at: r.duration(timed.Key), source: timed.Key}
	values := r.Known(r.wordOrPairs(timed.Value, "what happens"), append(worldKeys(), "call", "cancel", "pause", "resume")...)
	r.world(&e, values)
	if n := values["call"]; n != nil {
		e.calls = withoutSlashes(r.wordOrPairs(n, "a service of the tree"))
	}
	for _, service := range []string{"pause", "resume"} {
		if n, given := values[service]; given && r.flag(n) {
			e.calls = append(e.calls, yamlnode.Pair{Name: testedName + "/" + service, Key: timed.Key})
		}
	}
	if n, given := values["cancel"]; given {
		e.cancel = r.flag(n)
	}
	if e.at >= s.timeout {
		r.Errorf(timed.Key, `the scenario times out at %v, before this can happen: raise its "timeout"`, s.timeout)
	}
	if first := s.events[0].goal; e.goal != nil && (first == nil || first.action() != e.goal.action()) {
		r.Errorf(timed.Key, `a new goal must be of the kind that the scenario starts with: "goal" or "goals", or "send" to the same action`)
	}
	return e
}

// endpoints reads a mapping whose keys are ROS names.
func (r *reader) endpoints(n *yaml.Node, what string) []yamlnode.Pair {
	return withoutSlashes(r.Pairs(n, what))
}

func withoutSlashes(pairs []yamlnode.Pair) []yamlnode.Pair {
	for i := range pairs {
		pairs[i].Name = relative(pairs[i].Name)
	}
	return pairs
}

// relative drops the slash from a ROS name. Every node is in the root namespace, so it makes no difference.
func relative(name string) string { return strings.TrimPrefix(name, "/") }

// path reads the name of a file or folder that must exist, relative to the scenario file.
func (r *reader) path(n *yaml.Node) string {
	path, ok := r.Text(n, "a path")
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(r.File), path)
	}
	if _, err := os.Stat(path); ok && err != nil {
		r.Errorf(n, "%s: %v", path, textfile.Cause(err))
	}
	return path
}

func (r *reader) paths(n *yaml.Node) (paths []string) {
	for _, item := range r.oneOrMore(n) {
		paths = append(paths, r.path(item))
	}
	return paths
}

func (r *reader) paramsFile(n *yaml.Node) []param.Override {
	before := len(r.Problems)
	overrides, err := param.ReadFile(r.path(n))
	if err != nil && len(r.Problems) == before {
		r.Errorf(n, "%v", err)
	}
	return overrides
}

func (r *reader) parameters(n *yaml.Node) (parameters []parameter) {
	for _, pair := range r.Pairs(n, "parameters by name") {
		var override param.Override
		text, err := yaml.Marshal(r.Expanded(pair.Value))
		if err == nil {
			override, err = param.ParseAssignment(pair.Name + ":=" + string(text))
		}
		if err != nil {
			r.Errorf(pair.Value, "%v", err)
		}
		override.Source = r.Pos(pair.Key).String()
		parameters = append(parameters, parameter{override, pair.Key})
	}
	return parameters
}
