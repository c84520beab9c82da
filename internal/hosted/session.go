package hosted

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

const (
	// startLimit is how long the host may take to load the libraries, and to join the graph.
	startLimit = time.Minute
	// discoveryTime is how long a new host may take to see a server that is there. Up to 2.9 s was measured.
	discoveryTime = 5 * time.Second
)

// A session is the hosted nodes of one Env, and the host that runs them. It starts another when that has ended.
type session struct {
	env    *rosaction.Host
	ros    *ros.Node
	launch launcher
	settings
	unwatch func()

	host    *host // nil while none runs
	nodes   map[uint32]*node
	lastID  uint32
	starts  int
	left    []*relay // goals that their nodes have left running
	boards  map[*bt.Blackboard]bool
	failure error // of the last start, until a goal has been told
}

// A host is one run of the child process.
type host struct {
	conversation
	session   *session
	number    int       // among the session's
	startedAt time.Time // zero until it has loaded the libraries
	handles   handles
	ended     error
}

func newSession(env *rosaction.Env, rosNode *ros.Node, launch launcher, libraries []string) (*session, error) {
	s := &session{env: &rosaction.Host{Env: env}, ros: rosNode, launch: launch, nodes: map[uint32]*node{}, boards: map[*bt.Blackboard]bool{}}
	var err error
	if s.settings, err = readSettings(s.env, rosNode, libraries); err != nil {
		return nil, err
	}
	s.unwatch = env.WatchGoals(s.wakeOnAcceptance)
	return s, nil
}

// running returns the host, and starts one if need be.
func (s *session) running() (*host, error) {
	if s.host != nil {
		return s.host, nil
	}
	s.starts++
	h := &host{session: s, number: s.starts}
	h.loop = s.ros.Loop()
	h.overdue = h.loop.NewTimer(h.timeOut)
	var err error
	if h.link, err = s.launch(h.loop, h); err != nil {
		return nil, fmt.Errorf("the host of C++ plugins does not start: %w", err)
	}
	s.host = h
	h.begin(&call{doing: "while it started", remaining: startLimit, unattended: func(step *wire.Step) {
		if step.Stage == wire.Threw {
			h.end(errors.New("threw: " + diag.Printable(step.Error)))
		} else {
			h.startedAt = h.loop.Now()
		}
	}}, func() wire.Message { return &s.start })
	return h, nil
}

func (h *host) hear(m wire.Message) {
	var err error
	switch m := m.(type) {
	case *wire.Hello:
		err = checkVersion(m)
	case *wire.Step:
		err = h.hearStep(m)
	case *wire.Fetch:
		h.link.answer(h.session.nodes[m.Node].fetch(m))
	case *wire.Goal:
		err = h.hearGoal(m)
	case *wire.Wake:
		if n := h.session.findNode(func(n *node) bool { return n.ticked }); n != nil {
			n.Wake()
		}
	default:
		err = fmt.Errorf("it sent a %T", m)
	}
	if err != nil {
		h.end(fmt.Errorf("broke the protocol: %w", err))
	}
}

func checkVersion(hello *wire.Hello) error {
	if hello.Version != wire.Version {
		return fmt.Errorf("it speaks version %d, and this program version %d: build both from the same sources", hello.Version, wire.Version)
	}
	return nil
}

func (h *host) timeOut() {
	if h.current().node == nil {
		h.end(fmt.Errorf("blocked for %v", startLimit))
		return
	}
	h.end(fmt.Errorf("blocked for longer than %s (%v), and was killed", TimeoutParameter, h.session.limit))
}

// end kills the host, gives up its goals, and fails the run that rests on it.
func (h *host) end(how error) {
	if h.ended != nil {
		return
	}
	s, culprit := h.session, h.current()
	switch {
	case culprit == nil:
		h.ended = fmt.Errorf("the host of C++ plugins %w", how)
	case culprit.node == nil:
		h.ended = fmt.Errorf("the host of C++ plugins, %s, %w", culprit.doing, how)
	default:
		h.ended = fmt.Errorf("%v, %s, %w", culprit.node, culprit.doing, how)
	}
	s.ros.Logger().Error(h.ended.Error())
	h.link.close(true)
	h.fail(h.ended)
	if s.host = nil; h.startedAt.IsZero() {
		s.failure = h.ended
	} else if culprit != nil && !culprit.node.built {
		culprit.node.failure = h.ended
	}
	if s.findNode(func(n *node) bool { return n.ticked }) != nil {
		s.env.Abort(h.ended)
	}
	wasUsed := s.findNode(func(n *node) bool { return n.built }) != nil
	for _, n := range s.inOrder() {
		n.lose(h.ended)
	}
	s.left = giveUp(s.left)
	if wasUsed { // a host that cannot even start is tried again only for a goal
		_, s.failure = s.running()
	}
}

func (s *session) inOrder() []*node {
	nodes := make([]*node, 0, len(s.nodes))
	for _, id := range slices.Sorted(maps.Keys(s.nodes)) {
		nodes = append(nodes, s.nodes[id])
	}
	return nodes
}

// findNode returns the first node for which holds is true, or nil.
func (s *session) findNode(holds func(*node) bool) (first *node) {
	for _, n := range s.nodes {
		if holds(n) && (first == nil || n.id < first.id) {
			first = n
		}
	}
	return first
}

// Prepare constructs the hosted nodes of a tree, one at a time and without waiting: constructors block while they
// look for their servers, and another tree may be running. It also waits until no plugin is still at work on an
// earlier goal, so that one which blocks for ever fails no later goal.
func (s *session) Prepare(tree *bt.Tree, patient bool) error {
	inTree := func(n *node) bool { return n.root == tree.Root() }
	switch {
	case s.findNode(inTree) == nil:
		return nil
	case s.host != nil && s.host.busy():
		return rosaction.ErrNotYet
	}
	failure, next := s.failure, s.findNode(func(n *node) bool { return inTree(n) && !n.built })
	if s.failure = nil; next == nil {
		return nil
	}
	if failed := s.findNode(func(n *node) bool { return inTree(n) && n.failure != nil }); failed != nil {
		failure, failed.failure = failed.failure, nil
	}
	if missing, ok := errors.AsType[*missingServer](failure); failure != nil && (!ok || !patient && !missing.early) {
		return failure
	}
	if err := s.constructFrom(next); err != nil {
		return err
	}
	return rosaction.ErrNotYet
}

// constructFrom constructs n, and then the rest of its tree until one fails.
func (s *session) constructFrom(n *node) error {
	h, err := s.running()
	if err != nil {
		return err
	}
	c := n.newCall("in its constructor")
	c.remaining += s.serverWait + discoveryTime
	c.unattended = func(step *wire.Step) {
		if n.failure = n.constructed(h, step); n.failure != nil {
			return
		}
		if next := s.findNode(func(other *node) bool { return other.root == n.root && !other.built }); next != nil {
			next.failure = s.constructFrom(next)
		}
	}
	h.begin(c, n.construction)
	return nil
}

// A missingServer is the failure of a constructor that did not find its server.
type missingServer struct {
	node  string
	early bool // in the host's life, so that the server may yet be discovered
	cause *rosaction.Error
}

func (e *missingServer) Error() string {
	return fmt.Sprintf("%s (needed by %s)", e.cause.Server, e.node)
}
func (e *missingServer) Unwrap() error { return e.cause }

// GoalEnded gives up the goals that finished nodes have left running. At the end of a run
// it also halts those nodes, as BehaviorTree.CPP does, since some tidy up only then.
func (s *session) GoalEnded() {
	s.left = giveUp(s.left)
	for _, n := range s.inOrder() {
		if n.ticked && n.root.Status() == bt.Idle {
			n.haltLater()
		}
	}
}

// Close lets the host exit.
func (s *session) Close() error {
	s.unwatch()
	s.left = giveUp(s.left)
	if h := s.host; h != nil {
		s.host, h.ended = nil, errors.New("the host of C++ plugins was closed")
		h.fail(h.ended)
		h.link.close(false)
	}
	return nil
}
