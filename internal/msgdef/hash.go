package msgdef

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Description is a type as REP 2011 sees it.
type Description struct {
	Message    *Message
	Referenced []*Message // all that it refers to, directly or not, in order of name
	Hash       string
}

// Hashes returns the REP 2011 hash of a loaded interface and of every type
// that it implies, by the suffix of the type's name: "" for the interface
// itself, "_Request", "_SendGoal_Response" and so on.
func (l *Library) Hashes(in *Interface) (map[string]string, error) {
	descriptions, err := l.Describe(in)
	if err != nil {
		return nil, err
	}
	hashes := make(map[string]string, len(descriptions))
	for _, d := range descriptions {
		hashes[strings.TrimPrefix(d.Message.Name.Type, in.Name.Type)] = d.Hash
	}
	return hashes, nil
}

// Describe returns a loaded interface and every type that it implies, in no order.
func (l *Library) Describe(in *Interface) (descriptions []Description, err error) {
	own, texts := impliedTypes(in), map[*Message]string{}
	textOf := func(m *Message) string {
		if texts[m] == "" {
			texts[m] = describe(m)
		}
		return texts[m]
	}
	for name := range own {
		used := map[string]*Message{}
		if err := l.collect(own[name], own, used); err != nil {
			return nil, err
		}
		d := Description{Message: own[name]}
		references := make([]string, 0, len(used))
		for _, key := range slices.Sorted(maps.Keys(used)) {
			d.Referenced = append(d.Referenced, used[key])
			references = append(references, textOf(used[key]))
		}
		// The hash is over this exact text, spaces included.
		text := fmt.Sprintf(`{"type_description": %s, "referenced_type_descriptions": [%s]}`,
			textOf(own[name]), strings.Join(references, ", "))
		d.Hash = fmt.Sprintf("RIHS01_%x", sha256.Sum256([]byte(text)))
		descriptions = append(descriptions, d)
	}
	return descriptions, nil
}

// collect adds to used every type that m refers to, directly or not.
func (l *Library) collect(m *Message, own map[Name]*Message, used map[string]*Message) error {
	for _, f := range m.Fields {
		name := f.Type.Message
		if f.Type.Base != Nested || used[name.String()] != nil {
			continue
		}
		nested := own[name]
		if nested == nil {
			in, err := l.Load(name)
			if err != nil {
				return err
			}
			nested = in.Parts[0]
		}
		used[name.String()] = nested
		if err := l.collect(nested, own, used); err != nil {
			return err
		}
	}
	return nil
}

// typeSet holds the messages that ROS 2 derives from one interface.
type typeSet map[Name]*Message

func impliedTypes(in *Interface) typeSet {
	set := typeSet{}
	for _, part := range in.Parts {
		set[part.Name] = part
	}
	switch in.Name.Kind {
	case Srv:
		set.addService(in.Name)
	case Action:
		set.addAction(in.Name)
	}
	return set
}

func (s typeSet) add(name Name, fields ...Field) { s[name] = &Message{Name: name, Fields: fields} }

func (s typeSet) addService(name Name) {
	request, response, event := name.With("_Request"), name.With("_Response"), name.With("_Event")
	optional := func(field string, of Name) Field {
		return Field{Name: field, Type: Type{Base: Nested, Message: of, Shape: Sequence, Len: 1}}
	}
	s.add(event, nested("info", Name{"service_msgs", Msg, "ServiceEventInfo"}),
		optional("request", request), optional("response", response))
	s.add(name, nested("request_message", request), nested("response_message", response), nested("event_message", event))
}

func (s typeSet) addAction(name Name) {
	goal, result := nested("goal", name.With("_Goal")), nested("result", name.With("_Result"))
	feedback := nested("feedback", name.With("_Feedback"))
	id := nested("goal_id", Name{"unique_identifier_msgs", Msg, "UUID"})
	send, get, message := name.With("_SendGoal"), name.With("_GetResult"), name.With("_FeedbackMessage")

	s.add(send.With("_Request"), id, goal)
	s.add(send.With("_Response"), Field{Name: "accepted", Type: Type{Base: Bool}},
		nested("stamp", Name{"builtin_interfaces", Msg, "Time"}))
	s.addService(send)
	s.add(get.With("_Request"), id)
	s.add(get.With("_Response"), Field{Name: "status", Type: Type{Base: Int8}}, result)
	s.addService(get)
	s.add(message, id, feedback)
	s.add(name, goal, result, feedback,
		nested("send_goal_service", send), nested("get_result_service", get), nested("feedback_message", message))
}

func nested(field string, of Name) Field {
	return Field{Name: field, Type: Type{Base: Nested, Message: of}}
}

// WireFields returns the fields, or the one that ROS 2 gives to a message without any.
func (m *Message) WireFields() []Field {
	if len(m.Fields) == 0 {
		return []Field{{Name: "structure_needs_at_least_one_member", Type: Type{Base: Uint8}}}
	}
	return m.Fields
}

func describe(m *Message) string {
	fields := m.WireFields()
	items := make([]string, len(fields))
	for i, f := range fields {
		items[i] = fmt.Sprintf(`{"name": %q, "type": {"type_id": %d, "capacity": %d, "string_capacity": %d, "nested_type_name": %q}}`,
			f.Name, f.Type.ID(), f.Type.Len, f.Type.TextBound, f.Type.NestedName())
	}
	return fmt.Sprintf(`{"type_name": %q, "fields": [%s]}`, m.Name, strings.Join(items, ", "))
}

// NestedName returns the name of t's message, or "" for a primitive type.
func (t Type) NestedName() string {
	if t.Base != Nested {
		return ""
	}
	return t.Message.String()
}

// ID returns the constant of type_description_interfaces/msg/FieldType for t.
func (t Type) ID() uint8 {
	const boundedText, array, boundedSequence, unboundedSequence = 4, 48, 96, 144
	id := uint8(t.Base)
	if t.TextBound > 0 {
		id += boundedText
	}
	switch {
	case t.Shape == Array:
		id += array
	case t.Shape == Sequence && t.Len > 0:
		id += boundedSequence
	case t.Shape == Sequence:
		id += unboundedSequence
	}
	return id
}
