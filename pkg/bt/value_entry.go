package bt

import (
	"fmt"

	"github.com/bt-navigator/bt_navigator/internal/script"
)

// entry is the storage behind a key. It is made when the key is first mentioned, so that ports can point to it for
// good; the key exists only while the entry has a declared type.
type entry struct {
	datum
	declared *valueType
	version  uint64     // grows with every change
	writes   uint64     // since the key was made: what WasEntryUpdated watches
	origin   origin     // of the declared type
	stamp    generation // of the goal that the value came of
	writer   int32      // the UID of the node that wrote it for the present goal, or 0

	name  string
	owner *Blackboard
	// trees counts the open trees that use an entry of the root, and released says that the last of them has closed.
	trees    int
	released bool
}

// origin says who gave an entry its type.
type origin uint8

const (
	byWrite origin = iota // a node, as it ran
	byPort                // a port, at load
	byHost                // the program, through Set or a Key
)

func (e *entry) exists() bool { return e.declared != nil }

// abandoned reports whether the entry's type is only a leftover of closed trees.
func (e *entry) abandoned() bool { return e.released && e.origin != byHost }

func (e *entry) touch() {
	e.version++
	e.writes++
	e.noteWrite()
}

// replace stores a value, whatever was there.
func (e *entry) replace(value *datum) {
	e.copyFrom(value)
	e.touch()
}

// update stores a value in the form of the one that is there: an integer stays an integer, and a text a text.
func (e *entry) update(value *datum) error {
	var converted script.Value
	var err error
	switch kind := e.Kind(); {
	case kind == script.KindNone, kind == script.KindOpaque && e.typ.same(value.typ):
		e.replace(value)
		return nil
	case kind == value.Kind() && kind != script.KindOpaque:
		converted = value.Value
	case !e.IsNumber() || !value.IsNumber():
		return fmt.Errorf("{%s} holds %s and cannot take %s", e.name, e.typ.name, value.typ.name)
	default:
		converted, err = convertNumber(value.Value, kind)
	}
	if err != nil {
		return fmt.Errorf("{%s} holds %s: %w", e.name, e.typ.name, err)
	}
	e.Value = converted
	e.touch()
	return nil
}

func convertNumber(v script.Value, to script.Kind) (script.Value, error) {
	switch to {
	case script.KindInt:
		i, err := v.Int()
		return script.Int(i), err
	case script.KindUint:
		u, err := v.Uint()
		return script.Uint(u), err
	}
	f, err := v.Float()
	return script.Float(f), err
}

// clear drops the value and keeps the key.
func (e *entry) clear() {
	e.Value, e.typ = script.Value{}, nil
	e.version++
	e.noteWrite()
}

// remove drops the key.
func (e *entry) remove() {
	e.declared, e.writes, e.origin, e.released = nil, 0, byWrite, false
	e.clear()
}

// restore makes e what a saved copy of it was.
func (e *entry) restore(saved *entry) {
	if e.version != saved.version {
		e.copyFrom(&saved.datum)
		e.version++
	}
	e.declared, e.writes, e.origin, e.released = saved.declared, saved.writes, saved.origin, saved.released
	e.stamp, e.writer = saved.stamp, saved.writer
}

// save returns a copy of e that later writes do not reach.
func (e *entry) save() entry {
	saved := *e
	saved.box = nil
	saved.copyFrom(&e.datum)
	return saved
}

func (e *entry) refuses(t *valueType) error {
	return fmt.Errorf("{%s} is of type %s and cannot take %s", e.name, e.declared.name, t.name)
}
