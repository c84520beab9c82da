package bt

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// Fault is a node breaking its contract: it returned an error or a status that it may not return, or it panicked.
// A fault ends the tick where it happens and leaves running nodes running, so the caller must halt the tree.
type Fault struct {
	Node *Node
	Err  error
	// Stack is the goroutine's stack if the fault was a panic.
	Stack []byte
}

func (f *Fault) Error() string { return fmt.Sprintf("%v: %s: %v", f.Node.Pos(), f.Node.Path(), f.Err) }

// Unwrap returns the cause.
func (f *Fault) Unwrap() error { return f.Err }

// raise records a fault of n, unless one is already on its way up, and returns the one that stands.
func (n *Node) raise(cause error) *Fault {
	t := n.tree
	if t.fault == nil {
		if own, ok := errors.AsType[*Fault](cause); ok && own.Node == n {
			t.fault = own
		} else {
			t.fault = &Fault{Node: n, Err: cause}
		}
	}
	return t.fault
}

// panicked describes a recovered panic. It must be called from the deferred function, while the stack is still there.
func (n *Node) panicked(value any) *Fault {
	return &Fault{Node: n, Err: panicError(value), Stack: debug.Stack()}
}

// guard runs a callback of n, and returns a panic as an error.
func (n *Node) guard(callback func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = n.panicked(value)
		}
	}()
	return callback()
}

func panicError(value any) error { return fmt.Errorf("panic: %v", value) }
