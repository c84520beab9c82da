package hosted

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// A link leads to a running host.
type link interface {
	// say writes on the socket of calls, and answer on the other. If they fail, the link ends.
	say(wire.Message)
	answer(wire.Message)
	// poll delivers what comes within a moment, without a turn of the loop.
	poll()
	// close lets the host exit, or kills it. Nothing more is delivered.
	close(kill bool)
}

// A listener is told, on the loop, what comes over a link.
type listener interface {
	hear(wire.Message)
	// end takes how the host ended, such as "crashed (signal: aborted)".
	end(how error)
}

type launcher func(*loop.Loop, listener) (link, error)

// A call is one run of a plugin's code: a constructor, a tick or a halt.
type call struct {
	node      *node // nil for the host's start
	doing     string
	remaining time.Duration // of the time that it may take, which leaves out its children's
	// unattended takes the steps once nobody waits for them. It is nil while somebody does.
	unattended func(*wire.Step)

	step *wire.Step // that awaits its attendant
	err  error      // the host has gone
}

func (c *call) progressed() bool { return c.step != nil || c.err != nil }

// A turn is a message that waits to be said. It is written only then, so that it tells of the blackboard as it is.
type turn struct {
	call    *call
	opens   bool
	message func() wire.Message
}

// A conversation keeps the turns with one host in order.
//
// A tree may stop waiting for a call while the plugin goes on with it. What is said next must not reach the plugin
// in the middle of that, where it would take a halt for its child's result. So turns wait here until the host
// has replied, and a call that nobody attends is unwound as soon as it asks for a child.
type conversation struct {
	link link
	loop *loop.Loop

	open    []*call // innermost last
	waiting []turn
	asked   time.Time // when the host's turn began; zero during ours
	overdue *loop.Timer
}

// current returns the call whose code is running, or nil.
func (v *conversation) current() *call {
	if v.asked.IsZero() {
		return nil
	}
	return v.open[len(v.open)-1]
}

func (v *conversation) busy() bool { return len(v.open) > 0 || len(v.waiting) > 0 }

func (v *conversation) begin(c *call, message func() wire.Message) {
	v.waiting = append(v.waiting, turn{c, true, message})
	v.advance()
}

// reply follows a step that asked for a child.
func (v *conversation) reply(c *call, message func() wire.Message) {
	if c.err == nil {
		v.waiting = append(v.waiting, turn{c, false, message})
		v.advance()
	}
}

// withdraw takes back a call that the host has yet to hear of, and reports whether it was one.
func (v *conversation) withdraw(c *call) bool {
	before := len(v.waiting)
	v.waiting = slices.DeleteFunc(v.waiting, func(t turn) bool { return t.call == c && t.opens })
	return len(v.waiting) < before
}

func (v *conversation) advance() {
	if v.current() != nil || len(v.waiting) == 0 {
		return
	}
	next := v.waiting[0]
	if v.waiting = slices.Delete(v.waiting, 0, 1); next.opens {
		v.open = append(v.open, next.call)
	}
	v.say(next.message())
}

func (v *conversation) say(m wire.Message) {
	v.asked = v.loop.Now()
	v.overdue.Reset(v.current().remaining)
	v.link.say(m)
}

func (v *conversation) hearStep(step *wire.Step) error {
	c := v.current()
	switch {
	case c == nil:
		return errors.New("it replied out of turn")
	case step.Stage > wire.HaltsChild:
		return fmt.Errorf("there is no stage %d", step.Stage)
	case asksForChild(step) && (c.node == nil || int(step.Child) >= len(c.node.Children())):
		return fmt.Errorf("there is no child %d", step.Child)
	}
	c.remaining -= v.loop.Now().Sub(v.asked)
	v.asked = time.Time{}
	v.overdue.Stop()
	if asksForChild(step) && c.unattended != nil {
		v.say(&wire.Call{Verb: wire.Unwind, Node: c.node.id})
	} else if !asksForChild(step) {
		v.open = v.open[:len(v.open)-1]
	}
	if c.unattended != nil {
		c.unattended(step)
	} else {
		c.step = step
	}
	v.advance()
	return nil
}

func asksForChild(step *wire.Step) bool { return step.Stage >= wire.TicksChild }

// fail ends every call.
func (v *conversation) fail(err error) {
	v.overdue.Stop()
	for _, c := range v.open {
		c.err = err
	}
	for _, t := range v.waiting {
		t.call.err = err
	}
	v.open, v.waiting, v.asked = nil, nil, time.Time{}
}
