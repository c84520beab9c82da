package hosted_test

import (
	"errors"
	"iter"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/fakenav2"
	"github.com/bt-navigator/bt_navigator/internal/hosted"
	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// A standIn is a host in virtual time. Its main thread is a coroutine, so that plugins can block, and its
// ROS node is on the navigator's graph. Every message is encoded and decoded on its way.
type standIn struct {
	*rig
	navigator hosted.Navigator
	ros       *ros.Node
	dead      bool

	calls     []wire.Message
	questions map[uint64]func(*wire.Answer)
	asked     uint64
	plugins   map[uint32]*plugin
	handles   map[uint64]bool
	handle    uint64

	resume func() (struct{}, bool)
	yield  func(struct{}) bool
}

type (
	killed  struct{}
	unwound struct{}
	thrown  struct{ what, missing string }
)

func (r *rig) startHost(navigator hosted.Navigator) hosted.StandIn {
	h := &standIn{
		rig: r, navigator: navigator, ros: r.newNode("host"),
		questions: map[uint64]func(*wire.Answer){}, plugins: map[uint32]*plugin{}, handles: map[uint64]bool{},
	}
	var stop func()
	h.resume, stop = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if cause := recover(); cause != (killed{}) {
				panic(cause)
			}
		}()
		h.yield = yield
		h.serve()
	})
	r.t.Cleanup(stop)
	r.host, r.hosts = h, r.hosts+1
	return h
}

func overTheWire(m wire.Message) wire.Message {
	decoded, _, err := wire.Next(wire.Append(nil, m))
	return fakenav2.Must(decoded, err)
}

func (h *standIn) Receive(m wire.Message) {
	m = overTheWire(m)
	h.later(0, func() {
		switch m := m.(type) {
		case *wire.Answer:
			h.questions[m.Question](m)
		case *wire.Keep:
			h.keep(m)
		default:
			h.calls = append(h.calls, m)
		}
	})
}

func (h *standIn) keep(m *wire.Keep) {
	for handle := range h.handles {
		if handle <= m.Newest {
			delete(h.handles, handle)
		}
	}
	for _, handle := range m.Handles {
		h.handles[handle] = true
	}
}

func (h *standIn) Kill() { h.dead = true }

// crash ends the host from outside, or from a plugin, which must then block.
func (h *standIn) crash() {
	h.dead = true
	h.loop.Post(func() { h.navigator.End(errors.New("died (signal: killed)")) })
}

// later runs f as another thread would, and lets the main one look at the outcome.
func (h *standIn) later(d time.Duration, f func()) {
	h.loop.After(d, func() {
		if !h.dead {
			f()
			h.resume()
		}
	})
}

func (h *standIn) block(until func() bool) {
	for !until() {
		if !h.yield(struct{}{}) {
			panic(killed{})
		}
	}
}

func (h *standIn) sleep(d time.Duration) {
	over := false
	h.later(d, func() { over = true })
	h.block(func() bool { return over })
}

func (h *standIn) send(m wire.Message) {
	m = overTheWire(m)
	h.loop.Post(func() {
		if !h.dead {
			h.navigator.Hear(m)
		}
	})
}

func (h *standIn) expect(take func(*wire.Answer)) uint64 {
	h.asked++
	h.questions[h.asked] = take
	return h.asked
}

// serve returns at the result of a child.
func (h *standIn) serve() *wire.Call {
	for {
		h.block(func() bool { return len(h.calls) > 0 })
		m := h.calls[0]
		switch h.calls = h.calls[1:]; m := m.(type) {
		case *wire.Start:
			h.started = m
			h.send(&wire.Step{})
		case *wire.Construct:
			p := &plugin{standIn: h, order: m, copies: map[string]wire.Value{}}
			h.plugins[m.Node] = p
			p.run(func() bt.Status { h.library[m.ID].construct(p); return bt.Idle })
		case *wire.Call:
			if m.Verb >= wire.Resume {
				return m
			}
			h.call(m)
		}
	}
}

func (h *standIn) call(m *wire.Call) {
	p := h.plugins[m.Node]
	if m.Verb == wire.Destroy {
		delete(h.plugins, m.Node)
		h.send(&wire.Step{})
		return
	}
	if p.take(m); m.Verb == wire.Tick {
		p.anew = m.Status == bt.Idle
		p.run(p.tick)
		return
	}
	p.run(func() bt.Status {
		h.note("halt " + p.order.ID)
		if p.halt != nil {
			p.halt()
		}
		for i := range p.children {
			p.resetChild(i)
		}
		return bt.Idle
	})
}

// A plugin is one C++ node. Its constructor sets tick, and perhaps halt.
type plugin struct {
	*standIn
	order *wire.Construct
	tick  func() bt.Status
	halt  func()

	anew     bool
	children []bt.Status
	copies   map[string]wire.Value
	step     wire.Step
}

func (p *plugin) take(m *wire.Call) {
	p.children = m.Children
	for _, change := range m.Changes {
		if change.Differs {
			delete(p.copies, change.Key)
		}
	}
}

func (p *plugin) run(code func() bt.Status) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case unwound:
			p.step.Stage = wire.Threw
		case thrown:
			p.step.Stage, p.step.Error, p.step.Missing = wire.Threw, cause.what, cause.missing
		default:
			panic(cause)
		}
		p.report()
	}()
	status := code()
	p.step.Status = status
}

func (p *plugin) report() {
	p.step.Children = p.children
	p.send(&p.step)
	p.step = wire.Step{}
}

func (p *plugin) askForChild(stage wire.Stage, i int) bt.Status {
	p.step.Stage, p.step.Child, p.step.Status = stage, uint32(i), bt.Running
	p.report()
	reply := p.serve()
	if p.take(reply); reply.Verb == wire.Unwind && stage == wire.TicksChild {
		panic(unwound{})
	}
	return reply.Status
}

func (p *plugin) tickChild(i int) bt.Status { return p.askForChild(wire.TicksChild, i) }

func (p *plugin) resetChild(i int) {
	if p.children[i] == bt.Running {
		p.askForChild(wire.HaltsChild, i)
	}
	p.children[i] = bt.Idle
}

func (p *plugin) port(name string) string {
	for _, attribute := range p.order.Ports {
		if attribute.Name == name {
			return attribute.Text
		}
	}
	return ""
}

func (p *plugin) key(port string) string { return strings.Trim(p.port(port), "{}") }

func (p *plugin) readRaw(key string) wire.Value {
	p.step.Reads = append(p.step.Reads, key)
	if _, have := p.copies[key]; !have {
		p.note("fetch " + key)
		p.send(&wire.Fetch{Node: p.order.Node, Key: key, Question: p.expect(func(a *wire.Answer) { p.copies[key] = a.Value })})
		p.block(func() bool { _, have := p.copies[key]; return have })
	}
	return p.copies[key]
}

func read[T any](p *plugin, key string) (value T) {
	if raw := p.readRaw(key); raw.Type != "" {
		value = fakenav2.Must(hosted.Decode(raw, distro.Jazzy)).(T)
	}
	return value
}

func (p *plugin) writeRaw(key string, value wire.Value) {
	p.copies[key] = value
	p.step.Writes = append(p.step.Writes, wire.Write{Key: key, Value: value})
}

func write[T any](p *plugin, key string, value T) {
	p.writeRaw(key, hosted.Encode(value, distro.Jazzy))
}
