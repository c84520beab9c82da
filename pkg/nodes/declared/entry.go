package declared

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/ros/names"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// A kind is a kind of entry. Its key also gives the name of the ROS endpoint.
type kind struct {
	key      string
	settings []string
	// reserved are the ports that every node of the kind has.
	reserved []string
	read     func(*entry) registration
}

func kinds() []kind {
	node := func(settings ...string) []string {
		return slices.Concat([]string{"type", "help"}, settings, portSettings())
	}
	return []kind{
		{"action", node("inputs", "goal", "feedback", "result", "success_if", "moves_robot", "resend", "on_cancel"),
			[]string{"server_name", "server_timeout"}, readAction},
		{"service", node("inputs", "request", "response", "success_if", "within_tick"),
			[]string{"service_name", "server_timeout"}, readService},
		{"publish", node("inputs", "message", "rate", "duration", "stop_message", "moves_robot", "qos", "wait"), []string{topicPort}, readPublisher},
		{"topic", node("condition", "arguments", "outputs", "max_age", "qos", "wait"), []string{topicPort}, readCondition},
		{"queue", node("outputs", "depth", "qos", "wait"), []string{topicPort, ifEmptyPort, droppedPort}, readQueue},
		serveKind(),
		{aliasKey, append(portSettings(), "help"), nil, readAlias},
	}
}

// An entry is one node's part of a file.
type entry struct {
	*file
	id       string
	key      *yaml.Node
	kind     kind
	values   map[string]*yaml.Node
	endpoint string
	typeName string

	ports    []bt.PortInfo
	required []string
	edits    []bt.Option // of the ports, so that they match an existing tree
}

// readNode returns how to register a node. That is only usable if the file has no problems.
func (f *file) readNode(pair yamlnode.Pair) registration {
	known := len(f.Problems)
	pairs := f.Pairs(pair.Value, "the declaration of "+pair.Name)
	e := &entry{file: f, id: pair.Name, key: pair.Key}
	if len(f.Problems) > known || !e.findKind(pairs) {
		return nil
	}
	e.values = f.Known(pairs, append([]string{e.kind.key}, e.kind.settings...)...)
	if e.kind.key == aliasKey {
		return readAlias(e)
	}
	e.endpoint = f.rosName(e.values[e.kind.key])
	if !e.needs("type") {
		return nil
	}
	var ok bool
	if e.typeName, ok = f.Text(e.values["type"], "a ROS type"); !ok {
		return nil
	}
	register := e.kind.read(e)
	if register != nil {
		e.readPortEdits()
	}
	return register
}

func (e *entry) findKind(pairs []yamlnode.Pair) bool {
	var keys []string
	for _, k := range kinds() {
		keys = append(keys, k.key)
	}
	for _, pair := range pairs {
		switch i := slices.Index(keys, pair.Name); {
		case i < 0:
		case e.kind.key != "":
			e.Errorf(pair.Key, "%s has both %s and %s: a node is of one kind", e.id, e.kind.key, pair.Name)
			return false
		default:
			e.kind = kinds()[i]
		}
	}
	if e.kind.key == "" {
		e.Errorf(e.key, "%s needs one of the keys %s, with a name as its value", e.id, strings.Join(keys, ", "))
	}
	return e.kind.key != ""
}

func (f *file) rosName(node *yaml.Node) string {
	name, ok := f.Text(node, "a ROS name")
	if ok {
		if _, err := (names.Node{Namespace: "/", Name: "node"}).Expand(name); err != nil {
			f.Errorf(node, "%v", err)
		}
	}
	return name
}

func (e *entry) needs(key string) bool {
	if e.values[key] == nil {
		e.Errorf(e.key, "%s needs a %s", e.id, key)
	}
	return e.values[key] != nil
}

// hasType reports whether the node's type loaded, and records why if not.
func (e *entry) hasType(err error) bool {
	if err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			e.Errorf(e.values["type"], "%s", line)
		}
	}
	return err == nil
}

// text returns an optional setting, or "".
func (f *file) text(node *yaml.Node, what string) string {
	if yamlnode.IsNull(node) {
		return ""
	}
	text, _ := f.Text(node, what)
	return text
}

func (e *entry) help(fallback string) string {
	return cmp.Or(strings.TrimSpace(e.text(e.values["help"], "text")), fallback)
}

func (f *file) flag(node *yaml.Node, fallback bool) bool {
	if node != nil && (yamlnode.IsNull(node) || node.Decode(&fallback) != nil) {
		f.Errorf(node, "expected true or false")
	}
	return fallback
}

func (f *file) duration(node *yaml.Node, fallback time.Duration) time.Duration {
	if node == nil {
		return fallback
	}
	text, ok := f.Text(node, "a duration")
	d, err := time.ParseDuration(text)
	if err != nil {
		d, err = time.ParseDuration(text + "s")
	}
	if ok && (err != nil || d < 0) {
		f.Errorf(node, "%q is not a duration: give seconds, or a unit as in 250ms", text)
	}
	return d
}

// addPort adds a port that the node at key declares.
func (e *entry) addPort(key *yaml.Node, port bt.PortInfo) {
	switch name := port.Name; {
	case name == "name" || name == "ID" || slices.Contains(e.kind.reserved, name):
		e.Errorf(key, "%s already means something on this node: give the port another name, which rename_ports can change for trees", name)
	case !portName.MatchString(name):
		e.Errorf(key, "%q cannot be the name of a port: write port_name: field.path", name)
	case slices.ContainsFunc(e.ports, func(other bt.PortInfo) bool { return other.Name == name }):
		e.Errorf(key, "%s already has a port named %s", e.id, name)
	}
	e.ports = append(e.ports, port)
}
