package bt

import "errors"

// In is an input port. As a field of a node it takes the tags port (its name), default and help.
//
// T may be any type. In[any] is a port of no particular type, which yields whatever its key holds.
// Values are shared and not copied: nobody changes a slice that came from a port.
type In[T any] struct{ in *input[T] }

type input[T any] struct {
	reader[T]
	connected bool
	node      *Node
}

// noteRead leaves out a read by a callback, which may run while another node waits within its tick.
func (in *input[T]) noteRead() {
	if in.node.ticking {
		in.slot.noteRead()
	}
}

// Get returns the literal or the value of the key. Errors name the port and the key,
// and match [ErrUnset] if the port is absent or its key has no value yet.
func (p In[T]) Get() (T, error) {
	in := p.in
	if in == nil {
		var zero T
		return zero, ErrUnset
	}
	e := in.slot.entry
	if e.stamp != 0 { // most keys have none, and this spares them a call
		in.noteRead()
	}
	if e.version != in.seen {
		in.refresh()
	}
	return in.value, in.err
}

// GetOr is [In.Get], except that it returns fallback if the port is not connected or its key has no value yet.
func (p In[T]) GetOr(fallback T) (T, error) {
	value, err := p.Get()
	if !p.Connected() || err != nil && errors.Is(err, ErrUnset) {
		return fallback, nil
	}
	return value, err
}

// Connected reports whether the XML or a default gives the port a literal or a key.
//
// Groot saves an unset port as "", so that counts as absent and the default applies. A text port with no default
// then still yields the empty text from [In.Get], as it does in BehaviorTree.CPP.
func (p In[T]) Connected() bool { return p.in != nil && p.in.connected }

// Version changes whenever the port's key is written, which spares comparing a value that has not been.
// It is 0 for an absent port and for a key that was never written.
func (p In[T]) Version() uint64 {
	if p.in == nil {
		return 0
	}
	p.in.noteRead()
	return p.in.slot.version
}

// Out is an output port. As a field of a node it takes the tags port (its name), default (a {key}) and help.
type Out[T any] struct{ out *output[T] }

type output[T any] struct {
	writer[T]
	node *Node
}

// Set writes the port's key, and does nothing if it has none.
// If the key's type refuses the value, that becomes the node's fault when it returns.
func (p Out[T]) Set(value T) {
	if p.out == nil {
		return
	}
	if err := p.out.set(value); err != nil {
		p.out.node.raise(err) //nolint:errcheck // the tick returns it
	}
}

// Connected reports whether the port has a key to write to.
func (p Out[T]) Connected() bool { return p.out != nil }

// InOut is a port that is read and written.
type InOut[T any] struct {
	In[T]
	Out[T]
}

// Connected is [In.Connected].
func (p InOut[T]) Connected() bool { return p.In.Connected() }

// portField is a pointer to an In, an Out or an InOut.
type portField interface {
	describe() (Direction, *valueType)
	connect(n *Node, b *binding)
}

func (*In[T]) describe() (Direction, *valueType)    { return Input, typeOf[T]() }
func (*Out[T]) describe() (Direction, *valueType)   { return Output, typeOf[T]() }
func (*InOut[T]) describe() (Direction, *valueType) { return InputOutput, typeOf[T]() }

func (p *In[T]) connect(n *Node, b *binding) {
	p.in = &input[T]{reader: newReader[T](sourceOf[T](n, b, b.read)), connected: b.connected, node: n}
}

func (p *Out[T]) connect(n *Node, b *binding) {
	if p.out = nil; b.write != nil {
		p.out = &output[T]{writer: newWriter[T](sourceOf[T](n, b, b.write), byWrite), node: n}
	}
}

func (p *InOut[T]) connect(n *Node, b *binding) {
	p.In.connect(n, b)
	p.Out.connect(n, b)
}
