package hosted

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

var errCutShort = errors.New("the tree stopped waiting for it")

// A node is our side of one C++ node.
type node struct {
	*bt.Node
	session *session
	root    *bt.Node
	id      uint32

	built   bool
	keeps   bool  // its result, until it is reset
	ticked  bool  // since it was last halted
	failure error // of its constructor, until a goal has been told
	lost    error // with its host, in the middle of a run

	copies     map[string]*copied
	initial    []entry // what its constructor wrote
	unreadable error   // of a key, in its present step
	goals
}

func (s *session) newNode(n *bt.Node) *node {
	s.lastID++
	hosted := &node{Node: n, session: s, root: rootOf(n), id: s.lastID, copies: map[string]*copied{}}
	s.nodes[hosted.id], s.boards[hosted.root.Blackboard()] = hosted, true
	return hosted
}

func (n *node) String() string { return fmt.Sprintf("the C++ node %s (%s)", n.ID(), n.Pos()) }

func (n *node) newCall(doing string) *call {
	return &call{node: n, doing: doing, remaining: n.session.limit}
}

func (n *node) construction() wire.Message {
	m := &wire.Construct{Node: n.id, UID: uint32(n.UID()), ID: n.ID(), Name: n.Name(), Path: n.Path(), Keys: n.keysInScope()}
	for _, port := range n.Ports() {
		attr, inXML := n.Plan().Element.Attr(port.Name)
		switch portType := n.Plan().Manifest.Port(port.Name).Type; {
		case port.Key != "":
			m.Ports = append(m.Ports, wire.Attribute{Name: port.Name, Text: "{" + port.Key + "}"})
		case inXML && (attr.Value != "" || portType == "" || portType == textType): // Groot saves an unset port as ""
			m.Ports = append(m.Ports, wire.Attribute{Name: port.Name, Text: attr.Value})
		}
	}
	for _, child := range n.Children() {
		m.Children = append(m.Children, child.Name())
	}
	return m
}

func (n *node) constructed(h *host, step *wire.Step) error {
	switch early := h.loop.Now().Sub(h.startedAt) < discoveryTime; {
	case step.Missing != "" && (step.Stage == wire.Threw || early): // a constructor that only logs it would fail its first tick
		clear(n.copies)
		return &missingServer{n.ID(), early, &rosaction.Error{Cause: rosaction.ServerAbsent, Server: diag.Printable(step.Missing)}}
	case step.Stage == wire.Threw:
		clear(n.copies)
		return fmt.Errorf("%v, in its constructor, threw: %s", n, diag.Printable(step.Error))
	}
	if err := n.write(h, step.Writes); err != nil {
		return fmt.Errorf("%v, in its constructor: %w", n, err)
	}
	if n.built, n.initial = true, nil; step.Stateful {
		n.keepResult()
	}
	for _, w := range step.Writes {
		n.initial = append(n.initial, entry{w.Key, n.copies[w.Key].value})
	}
	return nil
}

func (n *node) keepResult() {
	n.keeps = true
	n.KeepResult()
}

// message returns the call, with what has changed since the last.
func (n *node) message(verb wire.Verb, status bt.Status) func() wire.Message {
	return func() wire.Message {
		m := &wire.Call{Verb: verb, Node: n.id, Status: status, Changes: n.changes()}
		for _, child := range n.Children() {
			m.Children = append(m.Children, child.Status())
		}
		return m
	}
}

// tick runs the plugin's tick, from its start if anew.
func (n *node) tick(anew bool) (bt.Status, error) {
	s := n.session
	switch {
	case n.lost != nil:
		return bt.Idle, n.lost
	case s.env.Stopping() && !n.Halting():
		return bt.Running, nil
	case !n.built:
		return bt.Idle, errors.New("the host of C++ plugins has ended, and took the node with it")
	}
	if status, decided := n.judgeGoals(); decided {
		return status, nil
	}
	if n.suspended && slices.ContainsFunc(n.relays, (*relay).Waiting) {
		return bt.Running, nil
	}
	state := bt.Running
	if anew {
		state = bt.Idle
	}
	n.ticked, n.suspended, n.offered = true, false, false
	h, c := s.host, n.newCall("in its tick")
	h.begin(c, n.message(wire.Tick, state))
	step, err := n.attend(h, c, n.awaitTick)
	switch {
	case errors.Is(err, errCutShort):
		h.withdraw(c)
		return bt.Running, nil
	case err != nil:
		return bt.Running, err // RUNNING, so that the halt reaches it
	}
	return n.conclude(step)
}

// attend follows a call to its last step, and runs the children that it asks for.
func (n *node) attend(h *host, c *call, await func(*host, *call)) (*wire.Step, error) {
	for {
		await(h, c)
		step := c.step
		switch c.step = nil; {
		case c.err != nil:
			return nil, c.err
		case step == nil:
			c.unattended = n.takeLate(h)
			return nil, errCutShort
		}
		n.noteReads(step.Reads)
		err := n.write(h, step.Writes)
		for i, child := range n.Children() {
			if i < len(step.Children) && step.Children[i] == bt.Idle && child.Status().Completed() {
				child.Reset()
			}
		}
		if !asksForChild(step) {
			return step, err
		}
		var result bt.Status
		if err == nil {
			result, err = n.runChild(step)
		}
		if err != nil {
			c.unattended = n.takeLate(h)
			h.reply(c, n.message(wire.Unwind, bt.Idle))
			return nil, err
		}
		h.reply(c, n.message(wire.Resume, result))
	}
}

func (n *node) runChild(step *wire.Step) (bt.Status, error) {
	if step.Status == bt.Running && !n.Halting() {
		n.SetStatus(bt.Running)
	}
	child := n.Children()[step.Child]
	if step.Stage == wire.HaltsChild {
		child.Reset()
		return bt.Idle, nil
	}
	return child.Tick()
}

// takeLate returns what takes the steps that come after the tree has stopped waiting.
func (n *node) takeLate(h *host) func(*wire.Step) {
	current := n.lateWrites()
	return func(step *wire.Step) {
		err := n.write(h, current(step.Writes))
		if step.Stage == wire.Threw && step.Error != "" {
			err = errors.New("it threw: " + diag.Printable(step.Error))
		}
		if err != nil {
			n.session.ros.Logger().Warn(fmt.Sprintf("While halting %v: %v", n, err))
		}
	}
}

// awaitTick waits for as long as the plugin may take, unless the tree is to be halted.
func (n *node) awaitTick(h *host, c *call) {
	if n.Halting() {
		n.awaitHalt(h, c)
		return
	}
	env := n.session.env
	done := func() bool {
		env.GiveUpIfStopping()
		return c.progressed() || env.Stopping()
	}
	if awaitQuick(h, c, env, done) {
		return
	}
	n.hurry()
	for !done() {
		h.loop.Await(n.session.limit, done)
	}
}

// awaitHalt gives the plugin half a period to cancel its own goals, since its hooks may depend on doing so. Then we
// cancel them. The rest of a slow halt goes on while the tree does.
func (n *node) awaitHalt(h *host, c *call) {
	env := n.session.env
	if awaitQuick(h, c, env, c.progressed) {
		return
	}
	n.relays = giveUp(n.relays)
	env.AwaitBriefly(func() bool {
		env.GiveUpIfStopping()
		return c.progressed()
	})
}

// awaitQuick waits for half a period at most. Most steps come within microseconds, which a turn of the loop would double.
func awaitQuick(h *host, c *call, env *rosaction.Host, done func() bool) bool {
	half := env.Settings().LoopDuration / 2
	if !c.progressed() && h.loop.TaskTime() < half {
		h.link.poll()
	}
	return h.loop.Await(half, done)
}

// halt runs the plugin's halt, and gives up its goals whatever that does.
func (n *node) halt() {
	n.lost = nil
	h, c := n.beginHalt()
	if c == nil {
		return
	}
	step, err := n.attend(h, c, n.awaitHalt)
	n.goals = goals{relays: giveUp(n.relays)}
	if err == nil && step.Stage == wire.Threw {
		err = errors.New("threw: " + diag.Printable(step.Error))
	}
	if err != nil && c.err == nil && !errors.Is(err, errCutShort) {
		err = fmt.Errorf("%v, in its halt, %w", n, err)
		n.session.ros.Logger().Error(err.Error())
		n.session.env.Abort(err)
	}
}

func (n *node) haltLater() {
	if h, c := n.beginHalt(); c != nil {
		c.unattended = n.takeLate(h)
	}
	n.goals = goals{relays: giveUp(n.relays)}
}

func (n *node) beginHalt() (*host, *call) {
	h := n.session.host
	if !n.ticked || h == nil {
		return nil, nil
	}
	n.ticked = false
	for _, r := range n.relays {
		if r.Waiting() {
			r.Halt() // or the plugin would wait for its answer, and never halt
		}
	}
	c := n.newCall("in its halt")
	h.begin(c, n.message(wire.Halt, bt.Idle))
	return h, c
}

// lose follows the end of the host.
func (n *node) lose(err error) {
	if n.ticked {
		n.lost = err
	}
	n.built, n.ticked, n.goals = false, false, goals{relays: giveUp(n.relays)}
	clear(n.copies)
}
