package bt

import (
	"fmt"
	"io"
	"reflect"
)

// Ticker is a synchronous action or a condition. Tick must not block.
//
// An error, a panic, [Idle], or [Running] from an action is a [Fault]. To fail with a reason, return [Node.Fail].
type Ticker interface {
	Tick() (Status, error)
}

// Stateful is an asynchronous action: three callbacks on the ticking goroutine, none of which may block.
type Stateful interface {
	// OnStart runs when the node is ticked while idle. It begins the work, and may finish at once.
	OnStart() (Status, error)
	// OnRunning runs on each later tick until it returns something other than [Running].
	OnRunning() (Status, error)
	// OnHalted runs once if the node is interrupted while running. It stops the work.
	OnHalted()
}

// Control is a control node or a decorator, which reaches its children through [Node.Children].
type Control interface {
	// Tick ticks children, and passes on at once any error that they return.
	Tick() (Status, error)
	// Halt forgets the node's progress. The engine then resets the children, so Halt need not.
	// Halting a tree reaches idle nodes too.
	Halt()
}

// Hooks that any node may have.
type (
	// Initializer is called once at load, when the node's ports are bound and its children are built.
	Initializer interface{ Init() error }
	// Resetter is called by [Tree.Reset], to forget whatever outlives a halt.
	Resetter interface{ Reset() }
	// Closer is called when the tree is closed or its load fails, to release what the constructor took.
	// A Close that returns an error, as io.Closer's does, is called too.
	Closer interface{ Close() }
	// Pauser is called by [Tree.Pause], whether or not the node is running. A running action is then
	// not halted: it stops its own work, and takes it up again in the next OnRunning.
	Pauser interface{ OnPause() }
	// Witness is a condition that judges something other than the blackboard, such as a message.
	// Witnessed tells viewers what its latest tick saw, as in "percentage = 0.18".
	Witness interface{ Witnessed() string }
	// Repeater marks a [Stateful] that starts again if it is ticked after it has finished. Any other
	// keeps its result until its parent resets it, which a PipelineSequence does not.
	Repeater interface{ Repeats() }
)

// checkHooks refuses a method that has the name of a hook and another signature, and so would silently never run.
// Each name is a constant in its call, or the linker would keep every exported method of the program.
func checkHooks(node reflect.Type) error {
	_, hasInit := node.MethodByName("Init")
	_, hasReset := node.MethodByName("Reset")
	_, hasClose := node.MethodByName("Close")
	_, hasOnPause := node.MethodByName("OnPause")
	refuse := func(name, want string) error {
		return fmt.Errorf("%v.%s would never be called: that hook must be a %s", node, name, want)
	}
	switch {
	case hasInit && !node.Implements(reflect.TypeFor[Initializer]()):
		return refuse("Init", "func() error")
	case hasReset && !node.Implements(reflect.TypeFor[Resetter]()):
		return refuse("Reset", "func()")
	case hasClose && !node.Implements(reflect.TypeFor[Closer]()) && !node.Implements(reflect.TypeFor[io.Closer]()):
		return refuse("Close", "func()")
	case hasOnPause && !node.Implements(reflect.TypeFor[Pauser]()):
		return refuse("OnPause", "func()")
	}
	return nil
}

// Behavior is what a constructor given to [Registry.RegisterManifest] returns.
// Make one with [Sync], [Async] or [Composite].
type Behavior struct {
	node  any
	style style
}

// A style says which of the three interfaces a node is driven through.
type style uint8

const (
	asTicker style = iota
	asStateful
	asControl
)

// Sync makes a synchronous action or a condition.
func Sync(t Ticker) Behavior { return Behavior{t, asTicker} }

// Async makes an asynchronous action.
func Async(s Stateful) Behavior { return Behavior{s, asStateful} }

// Composite makes a control node or a decorator.
func Composite(c Control) Behavior { return Behavior{c, asControl} }

// statefulTicker picks the callback that a tick stands for.
type statefulTicker struct {
	node   *Node
	action Stateful
}

func (s *statefulTicker) Tick() (Status, error) {
	switch t := s.node.trace; {
	case t != nil && t.base != t.generation:
		return s.tickPreempted()
	case s.node.status == Running && !s.node.interrupted:
		return s.action.OnRunning()
	case !s.node.status.Completed(), !s.node.keepsResult:
		return s.start()
	}
	return s.node.status, nil // it keeps its result until its parent resets it
}

func (s *statefulTicker) start() (Status, error) {
	s.node.interrupted = false
	return s.action.OnStart()
}
