package bt

import (
	"slices"

	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

func (c *checker) readModels() {
	for _, model := range slices.Concat(c.doc.Models, c.registry.models) {
		switch kind, ok := kindOfTag(model.Kind); {
		case len(model.Ports) > MaxModelPorts:
			c.report.errorf(model.Pos, "the model of %q has more than %d ports", model.ID, MaxModelPorts)
		case ok && kind != KindSubTree:
			c.declared[model.ID] = c.declaredType(model, kind)
		case ok && c.dialect.subtreeModels:
			c.models[model.ID] = append(c.models[model.ID], model.Ports...)
		}
	}
	if c.dialect.subtreeModels {
		for _, d := range c.doc.CheckSubTreeModels() {
			c.report.add(d.Severity, d.Pos, "%s", d.Message)
		}
	}
}

// declaredType makes a node of a TreeNodesModel known.
func (c *checker) declaredType(model btxml.Model, kind Kind) *nodeType {
	directions := map[btxml.Direction]Direction{btxml.Input: Input, btxml.Output: Output, btxml.InOut: InputOutput}
	t := &nodeType{Manifest: Manifest{ID: model.ID, Kind: kind}}
	for _, p := range model.Ports {
		info := PortInfo{Name: p.Name, Direction: directions[p.Direction], Type: p.Type, Help: p.Help, typ: plainType(p.Type)}
		// A palette may hold a default such as "..." that only stands for the real one.
		_, isKey := c.dialect.portKey(p.Name, p.Default)
		if _, err := info.valueType().parse(p.Default, c.dialect); isKey || err == nil {
			info.Default, info.HasDefault = p.Default, p.HasDefault
		}
		t.Ports = append(t.Ports, info)
	}
	return t
}

// plainType returns the type that a C++ name stands for if that is a number or bool, and otherwise nil:
// only the node's own code knows the text form of any other.
func plainType(name string) *valueType {
	switch name {
	case "bool":
		return typeOf[bool]()
	case "int", "int32_t":
		return intType
	case "unsigned int", "unsigned", "uint32_t":
		return typeOf[uint32]()
	case "unsigned short", "uint16_t":
		return typeOf[uint16]()
	case "long", "int64_t":
		return int64Type
	case "unsigned long", "uint64_t":
		return typeOf[uint64]()
	case "float":
		return typeOf[float32]()
	case "double":
		return floatType
	}
	return nil
}
