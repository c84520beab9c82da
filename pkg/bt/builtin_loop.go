package bt

// loop is LoopInt, LoopBool, LoopDouble and LoopString.
//
//   - When it starts it takes its queue: a literal "a;b;c", or a key that holds such a text or a slice.
//   - For each item it writes value and runs its child, one item a tick. The child's FAILURE ends it.
//   - Past the last item it returns if_empty.
type loop[T any] struct {
	Queue   InOut[any] `port:"queue" help:"items, as a;b;c or in a key"`
	IfEmpty In[Status] `port:"if_empty" default:"SUCCESS" help:"result once there are no more items"`
	Value   Out[T]     `port:"value" help:"the current item"`

	node    *Node
	queue   In[[]T]
	items   []T
	started bool
	busy    bool // the child is running
}

func newLoop[T any](n *Node) *loop[T] {
	l := &loop[T]{node: n}
	l.queue.connect(n, &n.plan.ports[0])
	return l
}

func checkLoop[T any](c *checker, s *nodeSpec) {
	p := c.require(s, "queue")
	if p.key != "" {
		p.role = namesRead // the loop works on a copy, so it never writes the key
	} else if _, err := typeOf[[]T]().parse(p.text, c.dialect); err != nil {
		c.problemf(*p.pos, "bad value for the port queue of %s: %v", s.ID, err)
	}
}

func (l *loop[T]) Tick() (Status, error) {
	n := l.node
	if n.Preempted() {
		n.DropWork()
		l.Halt()
	} else if n.status == Idle {
		l.Halt()
	}
	if !l.started {
		var err error
		if l.items, err = l.queue.Get(); err != nil {
			return Idle, err
		}
		l.started = true
	}
	if !l.busy {
		if len(l.items) == 0 {
			return l.IfEmpty.Get()
		}
		l.Value.Set(l.items[0])
		l.items = l.items[1:]
	}
	if n.status == Idle {
		n.SetStatus(Running)
	}
	status, err := n.tickOnly()
	if l.busy = status == Running; err != nil || status == Failure {
		return status, err
	}
	return Running, nil
}

func (l *loop[T]) Halt() { l.started, l.busy = false, false }
