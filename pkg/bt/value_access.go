package bt

import (
	"errors"
	"fmt"
	"math"

	"github.com/bt-navigator/bt_navigator/internal/script"
)

// ErrUnset is matched by the error of reading a port that is absent, or a key that has no value yet.
var ErrUnset = errors.New("not set")

// source is where a reader or writer leads, and how to name it in a message.
type source struct {
	slot    *slot
	typ     *valueType
	dialect *dialect
	*label
}

type label struct {
	port string // empty for a Key
	key  string // empty for a literal
}

func (s *source) String() string {
	switch {
	case s.port == "":
		return "{" + s.key + "}"
	case s.key == "":
		return "port " + s.port
	}
	return "port " + s.port + ": {" + s.key + "}"
}

// unsetError is a source seen as an error, so that returning one allocates nothing.
type unsetError source

func (e *unsetError) Error() string { return (*source)(e).String() + " is not set" }
func (e *unsetError) Unwrap() error { return ErrUnset }

// reader converts an entry to a T, once for each version of it.
type reader[T any] struct {
	source
	seen  uint64
	value T
	err   error
}

func newReader[T any](from source) reader[T] { return reader[T]{source: from, seen: math.MaxUint64} }

func (r *reader[T]) get() (T, error) {
	if r.slot.version != r.seen {
		r.refresh()
	}
	return r.value, r.err
}

func (r *reader[T]) refresh() {
	var zero T
	e := r.slot.entry
	r.seen = e.version
	if e.typ == nil {
		r.value, r.err = zero, (*unsetError)(&r.source)
		return
	}
	t := r.typ
	if r.port == "" && e.declared.goType == t.goType {
		t = e.declared // a port's declaration brings the registered parser
	}
	value, err := t.convert(&e.datum, r.dialect)
	if err != nil {
		r.value, r.err = zero, fmt.Errorf("%v: %w", &r.source, err)
		return
	}
	unpack(&value, &r.value)
	r.err = nil
}

// writer stores a T in an entry.
type writer[T any] struct {
	source
	by      origin
	scratch T
	// While the entry has these two types, the last write showed that no check or conversion is needed.
	plainDeclared, plainHeld *valueType
}

func newWriter[T any](to source, by origin) writer[T] {
	return writer[T]{source: to, by: by, plainHeld: to.typ}
}

func (w *writer[T]) set(value T) error {
	w.scratch = value
	e := w.slot.entry
	if e.declared != w.plainDeclared || e.typ != w.plainHeld {
		return w.setChecked()
	}
	if w.typ.kind == script.KindOpaque {
		*e.box.(*T) = value
	} else {
		e.Value = pack(w.typ, &w.scratch)
	}
	e.touch()
	return nil
}

func (w *writer[T]) setChecked() error {
	s := w.slot
	var value datum
	if !w.typ.strong() {
		if value = datumOf(w.scratch); value.typ == nil {
			s.clear()
			return nil
		}
	} else {
		value = datum{Value: pack(w.typ, &w.scratch), typ: w.typ, box: &w.scratch}
	}
	if err := s.write(&value, w.by, w.dialect); err != nil {
		if w.port == "" {
			return err
		}
		return fmt.Errorf("port %s: %w", w.port, err)
	}
	willAdapt := !s.declared.strong() && s.own && w.dialect.adaptiveTypes
	if s.typ.goType == w.typ.goType && !s.declared.conflicts(w.typ) && !willAdapt {
		w.plainDeclared, w.plainHeld = s.declared, s.typ
	}
	return nil
}
