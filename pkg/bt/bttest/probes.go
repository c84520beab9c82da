package bttest

import (
	"errors"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// RegisterProbes adds synchronous actions that show what passes through ports. Each read is an event such as
// p.in=int:3, or p.in=! if it fails.
//
//   - ProbeInt, ProbeDouble, ProbeBool and ProbeString copy in to out, and fail if they cannot read it.
//   - Count adds 1 to n, likewise.
//   - ProbeDefaults reads six inputs that have defaults, copies i to out, and succeeds.
func RegisterProbes(r *bt.Registry, events *Recorder) error {
	return errors.Join(
		registerProbe[int32](r, "ProbeInt", events),
		registerProbe[float64](r, "ProbeDouble", events),
		registerProbe[bool](r, "ProbeBool", events),
		registerProbe[string](r, "ProbeString", events),
		bt.RegisterAction(r, "Count", "Adds 1 to a key.",
			func(n *bt.Node) (*count, error) { return &count{witness: witness{n, events}}, nil }, bt.EmptyIsText(), bt.ReserveID()),
		bt.RegisterAction(r, "ProbeDefaults", "Reads ports that have defaults.",
			func(n *bt.Node) (*defaults, error) { return &defaults{witness: witness{n, events}}, nil }, bt.EmptyIsText(), bt.ReserveID()),
	)
}

func registerProbe[T any](r *bt.Registry, id string, events *Recorder) error {
	return bt.RegisterAction(r, id, "Copies its input to its output.",
		func(n *bt.Node) (*probe[T], error) { return &probe[T]{witness: witness{n, events}}, nil }, bt.EmptyIsText(), bt.ReserveID())
}

type witness struct {
	node   *bt.Node
	events *Recorder
}

func read[T any](w *witness, name string, port bt.In[T]) (T, bool) {
	value, err := port.Get()
	switch {
	case !w.events.wants():
	case err != nil:
		w.events.record(w.node, name+"=!")
	default:
		w.events.record(w.node, name+"="+Describe(value))
	}
	return value, err == nil
}

type probe[T any] struct {
	In  bt.In[T]  `port:"in"`
	Out bt.Out[T] `port:"out"`
	witness
}

func (p *probe[T]) Tick() (bt.Status, error) {
	value, ok := read(&p.witness, "in", p.In)
	if !ok {
		return bt.Failure, nil
	}
	p.Out.Set(value)
	return bt.Success, nil
}

type count struct {
	N bt.InOut[int32] `port:"n"`
	witness
}

func (c *count) Tick() (bt.Status, error) {
	n, ok := read(&c.witness, "n", c.N.In)
	if !ok {
		return bt.Failure, nil
	}
	c.N.Set(n + 1)
	return bt.Success, nil
}

type defaults struct {
	I    bt.In[int32]   `port:"i" default:"7"`
	D    bt.In[float64] `port:"d" default:"2.5"`
	B    bt.In[bool]    `port:"b" default:"true"`
	S    bt.In[string]  `port:"s" default:"hello"`
	K    bt.In[int32]   `port:"k" default:"{shared}"`
	Same bt.In[int32]   `port:"same" default:"{=}"`
	Out  bt.Out[int32]  `port:"out" default:"{result}"`
	witness
}

func (p *defaults) Tick() (bt.Status, error) {
	i, ok := read(&p.witness, "i", p.I)
	read(&p.witness, "d", p.D)
	read(&p.witness, "b", p.B)
	read(&p.witness, "s", p.S)
	read(&p.witness, "k", p.K)
	read(&p.witness, "same", p.Same)
	if ok {
		p.Out.Set(i)
	}
	return bt.Success, nil
}

// RegisterEnums adds the enums OFF, RED, GREEN and BLUE, which are 0 to 3.
func RegisterEnums(r *bt.Registry) error {
	return errors.Join(r.RegisterEnum("OFF", 0), r.RegisterEnum("RED", 1), r.RegisterEnum("GREEN", 2), r.RegisterEnum("BLUE", 3))
}
