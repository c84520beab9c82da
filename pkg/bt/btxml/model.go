package btxml

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/bt-navigator/bt_navigator/internal/diag"
)

// Model is an entry of a <TreeNodesModel>: the description of a node or of a subtree's ports.
type Model struct {
	Kind  string // its tag: Action, Condition, Control, Decorator or SubTree
	ID    string
	Pos   diag.Pos
	Ports []PortModel
}

// Direction is the way data passes through a port, named by the tag that declares such a port.
type Direction string

// The directions.
const (
	Input  Direction = "input_port"
	Output Direction = "output_port"
	InOut  Direction = "inout_port"
)

// PortModel is a port of a Model.
type PortModel struct {
	Name       string
	Direction  Direction
	Type       string // as written, often a C++ type; may be empty
	Default    string
	HasDefault bool
	Help       string
	Pos        diag.Pos
}

func readModels(section *Element) []Model {
	models := make([]Model, len(section.Children))
	for i, e := range section.Children {
		models[i] = Model{Kind: e.Tag, ID: e.Value("ID"), Pos: e.Pos, Ports: readPorts(e)}
	}
	return models
}

func readPorts(model *Element) []PortModel {
	var ports []PortModel
	for _, e := range model.Children {
		direction := Direction(e.Tag)
		if e.Tag == "bidirectional_port" && model.Tag != "SubTree" { // as hand-written palettes spell it, after the C++ name
			direction = InOut
		}
		if direction != Input && direction != Output && direction != InOut {
			continue
		}
		fallback, hasDefault := e.Attr("default")
		ports = append(ports, PortModel{
			Name: e.Value("name"), Direction: direction, Type: e.Value("type"),
			Default: fallback.Value, HasDefault: hasDefault,
			Help: cmp.Or(e.Value("description"), e.Text), Pos: e.Pos,
		})
	}
	return ports
}

// CheckSubTreeModels returns what format 4 objects to in the models of subtrees. Format 3 never
// reads them, and its editor writes port names that format 4 refuses.
func (d *Document) CheckSubTreeModels() diag.Diagnostics {
	var problems diag.Diagnostics
	for _, model := range d.Models {
		if model.Kind != "SubTree" {
			continue
		}
		if model.ID == "" {
			problems.Errorf(model.Pos, "the model of a <SubTree> needs an ID")
		}
		for _, port := range model.Ports {
			if flaw := portNameFlaw(port.Name); flaw != "" {
				problems.Errorf(port.Pos, "%q cannot be the name of a port: %s", port.Name, flaw)
			}
		}
	}
	return problems
}

func portNameFlaw(name string) string {
	reserved := []string{
		"name", "ID", "_autoremap",
		"_failureIf", "_successIf", "_skipIf", "_while", "_onHalted", "_onFailure", "_onSuccess", "_post",
	}
	switch {
	case name == "":
		return "it is empty"
	case isDigit(name[0]):
		return "it starts with a digit"
	case slices.Contains(reserved, name):
		return "it is reserved"
	case strings.ContainsAny(name, ` <>&"'/\:*?|.`) || strings.ContainsFunc(name, unicode.IsControl):
		return `it holds a space or one of < > & " ' / \ : * ? | .`
	}
	return ""
}
