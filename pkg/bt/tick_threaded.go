package bt

import (
	"context"
	"errors"
	"slices"
)

// Threaded is an action that blocks. Each run has a goroutine of its own, and the node is [Running] meanwhile.
//
// Run may use the node's ports, [Node.Fail] and [Node.Wake], and nothing else of the tree. Its inputs are as they were
// when it started. Its outputs reach the blackboard when it has returned, unless it was halted.
//
// A halt cancels the context and does not wait. Runs of one node never overlap: a restart waits, running, for the
// halted run to return, and so does [Tree.Close]. So Run must return soon after the context ends.
type Threaded interface {
	Run(ctx context.Context) (Status, error)
}

// RegisterThreaded adds an action that runs on a goroutine of its own. See [RegisterAction].
func RegisterThreaded[T Threaded](r *Registry, id, help string, construct func(n *Node) (T, error), options ...Option) error {
	isolated := func(n *Node) (T, error) {
		n.isolate()
		return construct(n)
	}
	wrap := func(n *Node, action T) Behavior {
		n.extras.worker.action = action
		return Async(n.extras.worker)
	}
	return register(r, Manifest{ID: id, Kind: KindAction, Help: help}, isolated, wrap, options)
}

// worker runs a Threaded action. The action's ports lead to private entries, which the ticking goroutine
// touches only while no run is under way.
type worker struct {
	node   *Node
	action Threaded
	ports  []binding

	cancel     context.CancelFunc
	done       chan struct{} // of the latest run, or nil
	halted     bool          // so its result is not wanted
	needsReset bool

	// These belong to the run until done is closed.
	status      Status
	err, reason error
}

// Threaded reports whether n works on a goroutine of its own, which no injected clock governs.
func (n *Node) Threaded() bool { return n.extras != nil && n.extras.worker != nil }

// isolate gives n a worker, and private entries for its ports.
func (n *Node) isolate() {
	w := &worker{node: n, ports: slices.Clone(n.plan.ports)}
	n.extend().worker = w
	for i := range w.ports {
		b := &w.ports[i]
		b.read = newSlot()
		if b.write != nil {
			b.write = b.read
		}
	}
}

func (w *worker) Init() error {
	w.copyInputs()
	if i, ok := w.action.(Initializer); ok {
		return i.Init()
	}
	return nil
}

func (w *worker) OnStart() (Status, error) { return w.OnRunning() }

func (w *worker) OnRunning() (Status, error) {
	if w.done != nil {
		select {
		case <-w.done:
		default:
			return Running, nil
		}
		if w.done = nil; !w.halted {
			return w.finish()
		}
	}
	w.start()
	return Running, nil
}

func (w *worker) start() {
	if r, ok := w.action.(Resetter); ok && w.needsReset {
		r.Reset()
	}
	w.copyInputs()
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	w.cancel, w.done, w.halted, w.needsReset, w.reason = cancel, done, false, false, nil
	go func() {
		defer w.node.Wake()
		defer close(done)
		defer cancel()
		w.status = Idle
		w.err = w.node.guard(func() (err error) {
			w.status, err = w.action.Run(ctx)
			return err
		})
	}()
}

func (w *worker) copyInputs() {
	for i, shared := range w.node.plan.ports {
		private := w.ports[i].read
		if shared.info.Direction != Output {
			shared.read.noteRead()
		}
		private.copyFrom(&shared.read.datum)
		private.declared, private.writes = untyped, 0
		private.version++
	}
}

func (w *worker) finish() (Status, error) {
	n := w.node
	if w.err != nil {
		return Idle, w.err
	}
	if w.status == Running {
		return Idle, errors.New("a threaded action returned RUNNING: it must block until it has a result")
	}
	for i, shared := range n.plan.ports {
		if private := w.ports[i].write; private != nil && private.writes > 0 {
			if err := shared.write.write(&private.datum, byWrite, n.tree.dialect); err != nil {
				return Idle, err
			}
		}
	}
	n.extras.reason, n.hasReason = w.reason, w.reason != nil
	return w.status, nil
}

func (w *worker) OnHalted() {
	w.halted = true
	w.cancel()
}

// Reset waits for the next start, since a halted run may still be using the action.
func (w *worker) Reset() { w.needsReset = true }

func (w *worker) Close() {
	if w.done != nil {
		w.cancel()
		<-w.done
	}
	_ = closeNode(w.action) // the tree is gone, and nobody is left to tell
}
