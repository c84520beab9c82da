package msggen

import (
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// version is an interface as one distribution defines it.
type version struct {
	distro  distro.Distro
	library *msgdef.Library
	*msgdef.Interface
}

// union is one message in all distributions: what a Go struct is made from.
type union struct {
	name      msgdef.Name
	members   []*member
	constants []msgdef.Constant
	layouts   []*layout // oldest first
}

// member is a field of the Go struct.
type member struct {
	msgdef.Field
	goName, jsonName string
	distros          []distro.Distro
}

// layout is what some distributions put on the wire.
type layout struct {
	distros []distro.Distro
	slots   []slot
}

// slot is a member as one layout has it.
type slot struct {
	*member
	wire        msgdef.Type
	elementSize int // only of a sequence
}

// unite merges one part of an interface over its versions, given oldest first.
func unite(versions []version, part int) *union {
	u := &union{name: versions[0].Parts[part].Name}
	// The newest version goes first, so that it decides order, names and defaults.
	for _, v := range slices.Backward(versions) {
		var slots []slot
		for _, f := range v.Parts[part].Fields {
			s := slot{member: u.memberFor(f), wire: f.Type}
			if f.Type.Shape == msgdef.Sequence {
				s.elementSize = v.library.ElementSize(f.Type)
			}
			s.distros = slices.Insert(s.distros, 0, v.distro)
			slots = append(slots, s)
		}
		u.addLayout(v.distro, slots)
		for _, c := range v.Parts[part].Constants {
			if !slices.ContainsFunc(u.constants, func(o msgdef.Constant) bool { return o.Name == c.Name && o.Value == c.Value }) {
				u.constants = append(u.constants, c)
			}
		}
	}
	return u
}

func (u *union) memberFor(f msgdef.Field) *member {
	name := f.Name
	for _, m := range u.members {
		switch {
		case m.Name != f.Name:
		case m.Type == f.Type:
			return m
		case m.Type.Shape == msgdef.Array && f.Type.Shape == msgdef.Array && m.Type.Element() == f.Type.Element():
			m.Type.Len = max(m.Type.Len, f.Type.Len) // a shorter layout uses the first elements
			return m
		case f.Type.Shape == msgdef.Sequence:
			name = f.Name + "_list"
		default:
			name = f.Name + "_old"
		}
	}
	for slices.ContainsFunc(u.members, func(m *member) bool { return m.Name == f.Name && m.jsonName == name }) {
		name += "_old"
	}
	m := &member{Field: f, goName: fieldName(name), jsonName: name}
	u.members = append(u.members, m)
	return m
}

func (u *union) addLayout(d distro.Distro, slots []slot) {
	for _, l := range u.layouts {
		if slices.Equal(l.slots, slots) {
			l.distros = slices.Insert(l.distros, 0, d)
			return
		}
	}
	u.layouts = slices.Insert(u.layouts, 0, &layout{distros: []distro.Distro{d}, slots: slots})
}

// has reports whether the layout carries the whole of m.
func (l *layout) has(m *member) bool {
	return slices.ContainsFunc(l.slots, func(s slot) bool { return s.member == m && s.wire == m.Type })
}
