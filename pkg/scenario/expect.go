package scenario

import (
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/runcheck"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
)

// How a run ends.
const (
	success  = "success"
	failure  = "failure"
	canceled = "canceled"
)

// What a tree can do to a goal that it has sent. In a scenario these words go before the server's name.
const (
	cancel = "cancel"
	update = "update"
)

// An expectation is what must hold. Each part may be absent.
type expectation struct {
	result     *yaml.Node
	failedNode *yaml.Node
	errorCode  *yaml.Node
	code       int
	time       *yaml.Node
	took       span[time.Duration]
	robot      *yaml.Node
	place      pose
	calls      []expectedCall
	counts     []expectedCount
	blackboard []yamlnode.Pair
	freeOf     []*yaml.Node
	dependsOn  *yaml.Node
}

// A deed is one kind of thing that a tree does to its world.
type deed struct {
	verb     string // cancel, update, or empty for a goal, a request or a message
	endpoint string
}

func (d deed) String() string { return strings.TrimSpace(d.verb + " " + d.endpoint) }

type expectedCall struct {
	deed
	key, fields *yaml.Node
}

type expectedCount struct {
	deed
	key   *yaml.Node
	count span[int]
}

func (e *expectation) isEmpty() bool {
	return e.result == nil && e.failedNode == nil && e.errorCode == nil && e.time == nil && e.robot == nil && e.dependsOn == nil &&
		len(e.calls)+len(e.counts)+len(e.blackboard)+len(e.freeOf) == 0
}

func (r *reader) expectation(s *Scenario, n *yaml.Node) (e expectation) {
	values := keys{"result": n}
	if !isKind(n, yaml.ScalarNode) {
		values = r.Known(r.Pairs(n, "what must hold"), "result", "failed_node", "error_code", "time", "robot", "calls", "counts", "blackboard",
			"free_of", "depends_on")
	}
	if e.result = values["result"]; e.result != nil {
		r.choice(e.result, "result", success, failure, canceled, running)
	}
	if e.failedNode = values["failed_node"]; e.failedNode != nil {
		r.Text(e.failedNode, "the ID or name of a node")
	}
	if e.errorCode = values["error_code"]; e.errorCode != nil {
		if e.code = scalar(r, e.errorCode, "a number", parseCode); !s.navigates() {
			r.Errorf(e.errorCode, `only the navigator's result has an error code: give the scenario a "goal"`)
		}
	}
	if e.time = values["time"]; e.time != nil {
		e.took = readSpan(r, e.time, parseDuration)
	}
	if e.robot = values["robot"]; e.robot != nil {
		e.place = r.pose(e.robot)
	}
	for _, item := range r.oneOrMore(values["calls"]) {
		for _, pair := range r.wordOrPairs(item, "a server or a topic") {
			e.calls = append(e.calls, expectedCall{r.deed(pair), pair.Key, pair.Value})
		}
	}
	for _, pair := range r.Pairs(values["counts"], "servers or topics, each with a count") {
		e.counts = append(e.counts, expectedCount{r.deed(pair), pair.Key, readSpan(r, pair.Value, parseCount)})
	}
	e.blackboard = r.Pairs(values["blackboard"], "keys, each with a value")
	var kinds []string
	for _, kind := range runcheck.Kinds() {
		kinds = append(kinds, string(kind))
	}
	e.freeOf = r.oneOrMore(values["free_of"])
	for _, item := range e.freeOf {
		r.choice(item, "kind of fault", kinds...)
	}
	if e.dependsOn = values["depends_on"]; e.dependsOn != nil {
		r.Text(e.dependsOn, "the ID or name of a condition")
	}
	return e
}

func (r *reader) deed(pair yamlnode.Pair) deed {
	verb, name, hasVerb := strings.Cut(pair.Name, " ")
	if !hasVerb {
		return deed{endpoint: relative(pair.Name)}
	}
	if verb != cancel && verb != update {
		r.Errorf(pair.Key, "unknown word %q before a server's name%s", verb, yamlnode.Hint(verb, []string{cancel, update}))
	}
	return deed{verb, relative(strings.TrimSpace(name))}
}
