package declared

import (
	"cmp"
	"encoding/json"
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
	port     string
	path     dynamic.Path
	optional bool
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
			keys = append(keys, "optional")
		}
		settings = e.Known(e.Pairs(pair.Value, "settings"), keys...)
	}
	field := settings["field"]
	if yamlnode.IsNull(field) {
		field = pair.Key
	}
	text, ok := e.Text(field, "a field")
	if !ok {
		return m, false
	}
	path, err := message.Path(text)
	if err != nil {
		if _, notAField := message.Path(pair.Name); notAField == nil {
			err = fmt.Errorf("%w. The port comes first, as in %s: %s", err, text, pair.Name)
		}
		e.Errorf(field, "%v", err)
		return m, false
	}
	m = mapping{port: pair.Name, path: path, optional: e.flag(settings["optional"], false)}

	help := cmp.Or(e.text(settings["help"], "text"), fmt.Sprintf("%s of %s", path, message))
	port := bt.PortOfType(m.port, help, direction, portType(path.Type()))
	if strings.Contains(port.Type, "struct {") { // a struct made at run time has no name of its own
		port.Type = strings.ReplaceAll(path.Type().String(), "/", "::")
	}
	if port.HasDefault = settings["default"] != nil; port.HasDefault {
		port.Default = e.readDefault(settings["default"], path.Type(), direction)
	} else if direction == bt.Input && !m.optional {
		e.required = append(e.required, m.port)
	}
	e.addPort(pair.Key, port)
	return m, true
}

// readDefault returns a port's default as a tree would write it.
func (e *entry) readDefault(node *yaml.Node, field *dynamic.Type, direction bt.Direction) string {
	if key, ok := blackboardKey(node); ok {
		return key
	}
	if direction == bt.Output {
		e.Errorf(node, `the default of an output is a blackboard key, such as "{distance}"`)
		return ""
	}
	value := field.New()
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
