package bt

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// A viewer gets a value as one short line, and only the length of a long list: a path can have thousands of poses.
const (
	maxViewBytes = 200
	maxViewItems = 8
)

// PortState is a port of a node as a viewer shows it.
type PortState struct {
	Name      string
	Direction Direction
	// Text is what the XML or the default gives the port, and Key the key that it names, if any.
	Text, Key string
	// Value is the literal, or a summary of what the key holds now. It means nothing unless Set.
	Value string
	Set   bool
}

// Ports returns the state of the ports that the node's type declares.
func (n *Node) Ports() []PortState {
	states := make([]PortState, len(n.plan.ports))
	for i, b := range n.plan.ports {
		state := PortState{Name: b.info.Name, Direction: b.info.Direction, Text: b.text, Key: b.key}
		if b.key == "" {
			state.Value, state.Set = b.text, b.connected
		} else if e := b.keySlot(); e.typ != nil {
			state.Value, state.Set = Summarize(e.goValue()), true
		}
		states[i] = state
	}
	return states
}

// Witnessed returns what a [Witness] saw in its latest tick. For any other node it is empty.
func (n *Node) Witnessed() string {
	if w, ok := n.behavior.(Witness); ok {
		return w.Witnessed()
	}
	return ""
}

// Summarize writes a value much as %+v does, but in bounded time and at most about 200 bytes.
func Summarize(value any) string {
	var out strings.Builder
	summarize(&out, reflect.ValueOf(value))
	return shorten(out.String(), maxViewBytes)
}

func summarize(out *strings.Builder, v reflect.Value) {
	if out.Len() > maxViewBytes || !v.IsValid() {
		return
	}
	switch kind := v.Kind(); {
	case v.Type().Implements(reflect.TypeFor[fmt.Stringer]()):
		fmt.Fprint(out, v)
	case kind == reflect.Map, (kind == reflect.Slice || kind == reflect.Array) && v.Len() > maxViewItems:
		fmt.Fprintf(out, "[%d items]", v.Len())
	case kind == reflect.Slice, kind == reflect.Array:
		summarizeParts(out, "[]", v.Len(), func(i int) { summarize(out, v.Index(i)) })
	case kind == reflect.Struct:
		summarizeParts(out, "{}", v.NumField(), func(i int) {
			out.WriteString(v.Type().Field(i).Name + ":")
			summarize(out, v.Field(i))
		})
	case kind == reflect.Pointer && !v.IsNil():
		out.WriteByte('&')
		summarize(out, v.Elem())
	case kind == reflect.Interface:
		summarize(out, v.Elem())
	case kind == reflect.String:
		out.WriteString(shorten(v.String(), maxViewBytes))
	default:
		fmt.Fprint(out, v)
	}
}

func summarizeParts(out *strings.Builder, brackets string, count int, part func(i int)) {
	out.WriteByte(brackets[0])
	for i := range count {
		if i > 0 {
			out.WriteByte(' ')
		}
		part(i)
	}
	out.WriteByte(brackets[1])
}

// shorten cuts a text to about that many bytes, between characters.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// ID returns the ID of the main tree, which is empty if the file gives none.
func (t *Tree) ID() string {
	for _, element := range t.document.Trees {
		if slices.Contains(element.Children, t.Root().plan.Element) {
			return element.Value("ID")
		}
	}
	return ""
}

// Inner returns the blackboard of the subtree that n calls. It is nil if n calls none, or shares its own.
func (n *Node) Inner() *Blackboard {
	if n.Kind() != KindSubTree || n.children[0].Blackboard() == n.Blackboard() {
		return nil
	}
	return n.children[0].Blackboard()
}
