package declared

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

var portName = regexp.MustCompile(`^[A-Za-z][\w-]*$`)

// A mapping ties a port to a field of a message.
type mapping struct {
	port string
	field
	optional bool
	sets     *yaml.Node // fixed values that go with an input that has a value; may be nil
}

// readMappings reads a list of field names, or a mapping from each port to its
// field or to its settings, and adds the ports.
func (e *entry) readMappings(section string, message *dynamic.Type, direction bt.Direction) (mappings []mapping) {
	for _, pair := range e.portPairs(e.values[section]) {
		if m, ok := e.readMapping(pair, message, direction); ok {
			mappings = append(mappings, m)
		}
	}
	return mappings
}

func (e *entry) portPairs(section *yaml.Node) (pairs []yamlnode.Pair) {
	if section == nil || yamlnode.Resolve(section).Kind != yaml.SequenceNode {
		return e.Pairs(section, "a list of fields, or lines of port: field")
	}
	items, _ := e.List(section, "a list")
	for _, item := range items {
		if yamlnode.Resolve(item).Kind == yaml.MappingNode {
			pairs = append(pairs, e.Pairs(item, "port: field")...)
		} else if name, ok := e.Text(item, "a field"); ok {
			pairs = append(pairs, yamlnode.Pair{Name: name, Key: item})
		}
	}
	return pairs
}

func (e *entry) readMapping(pair yamlnode.Pair, message *dynamic.Type, direction bt.Direction) (m mapping, ok bool) {
	settings := map[string]*yaml.Node{"field": pair.Value}
	if pair.Value != nil && yamlnode.Resolve(pair.Value).Kind == yaml.MappingNode {
		keys := []string{"field", "default", "help"}
		if direction == bt.Input {
			keys = append(keys, "optional", "sets", "from", "fields")
		}
		settings = e.Known(e.Pairs(pair.Value, "settings"), keys...)
	}
	m = mapping{port: pair.Name, optional: e.flag(settings["optional"], false), sets: settings["sets"]}
	if m.field, ok = e.readField(pair, settings["field"], message); !ok {
		return m, false
	}
	e.readSource(&m.field, settings["from"], settings["fields"])
	if m.sets != nil {
		e.readFixed(message.New(), m.sets)
	}

	help := cmp.Or(e.text(settings["help"], "text"), fmt.Sprintf("%s of %s", m.field, message))
	port := bt.PortOfType(m.port, help, direction, m.portType())
	if strings.Contains(port.Type, "struct {") { // a struct made at run time has no name of its own
		port.Type = strings.ReplaceAll(cmp.Or(m.source, m.path.Type()).String(), "/", "::")
	}
	if port.HasDefault = settings["default"] != nil; port.HasDefault {
		port.Default = e.readDefault(settings["default"], m.field, direction)
	} else if direction == bt.Input && !m.optional {
		e.required = append(e.required, m.port)
	}
	e.addPort(pair.Key, port)
	return m, true
}

// readField reads the field of a port. If node gives none, it is the port's namesake.
func (e *entry) readField(port yamlnode.Pair, node *yaml.Node, message *dynamic.Type) (field, bool) {
	if yamlnode.IsNull(node) {
		node = port.Key
	}
	text, ok := e.Text(node, "a field")
	if !ok {
		return field{}, false
	}
	f, err := fieldOf(message, text)
	if err != nil {
		if _, notAField := fieldOf(message, port.Name); notAField == nil {
			err = fmt.Errorf("%w. The port comes first, as in %s: %s", err, text, port.Name)
		}
		e.Errorf(node, "%v", err)
	}
	return f, err == nil
}

// readSource reads the type that an input has, if that is not its field's, and where each part of the field comes from.
func (e *entry) readSource(f *field, from, fields *yaml.Node) {
	if from == nil {
		if fields != nil {
			e.Errorf(fields, `"fields" goes with "from", the type of the port`)
		}
		return
	}
	name, ok := e.Text(from, "a message type")
	if !ok {
		return
	}
	typ, err := e.types.Message(name)
	if err == nil && f.yaw {
		err = errors.New("a yaw is a number, and is made from no message")
	}
	if err != nil {
		e.Errorf(from, "%v", err)
		return
	}
	names := map[string]string{}
	for _, pair := range e.Pairs(fields, "lines of field: field of the port's type") {
		names[pair.Name], _ = e.Text(pair.Value, "a field")
	}
	if f.source = typ.New().Type(); f.path.Type().IsSequence() {
		f.source = f.source.Sequence()
	}
	if f.convert, err = f.path.Type().ConversionFrom(f.source, names); err != nil {
		e.Errorf(cmp.Or(fields, from), "%v", err)
	}
}

// readDefault returns a port's default as a tree would write it.
func (e *entry) readDefault(node *yaml.Node, f field, direction bt.Direction) string {
	if key, ok := blackboardKey(node); ok {
		return key
	}
	if direction == bt.Output {
		e.Errorf(node, `the default of an output is a blackboard key, such as "{distance}"`)
		return ""
	}
	typ := cmp.Or(f.source, f.path.Type())
	if f.yaw {
		w, _ := typ.Path("w") // a number, as a yaw is
		typ = w.Type()
	}
	value := typ.New()
	e.Problems = append(e.Problems, value.SetYAML(e.File, node)...)
	if _, err := scalarOf(value); err == nil {
		return fmt.Sprint(toPort(value))
	}
	text, err := json.Marshal(toPort(value))
	if err != nil {
		e.Errorf(node, "this cannot be a default: %v", err)
	}
	return "json:" + string(text)
}

// blackboardKey recognises "{key}". Without quotes, YAML makes that a mapping of one empty entry.
func blackboardKey(node *yaml.Node) (string, bool) {
	node = yamlnode.Resolve(node)
	if node.Kind == yaml.MappingNode && len(node.Content) == 2 && yamlnode.IsNull(node.Content[1]) {
		return "{" + node.Content[0].Value + "}", true
	}
	return node.Value, strings.HasPrefix(node.Value, "{") && strings.HasSuffix(node.Value, "}")
}
