package bt

// Override is for tests. From now on the node gives this result whatever its own code says, until it is given [Idle].
// Call it between ticks.
func (n *Node) Override(result Status) {
	innermost := &n.ticker
	for w, ok := (*innermost).(wrapper); ok; w, ok = (*innermost).(wrapper) {
		innermost = w.wrapped()
	}
	if o, ok := (*innermost).(*overridden); ok {
		*innermost = o.inner
	}
	if result != Idle {
		*innermost = &overridden{node: n, inner: *innermost, result: result}
	}
}

// unwrap takes the outermost wrapper of a kind off the node.
func (n *Node) unwrap(isOfKind func(Ticker) bool) {
	for at := &n.ticker; ; {
		w, wraps := (*at).(wrapper)
		if !wraps {
			return
		}
		if isOfKind(*at) {
			*at = *w.wrapped()
			return
		}
		at = w.wrapped()
	}
}

// A wrapper is a ticker that the engine has put around a node's own.
type wrapper interface{ wrapped() *Ticker }

func (c *conditions) wrapped() *Ticker   { return &c.inner }
func (m *timedTicker) wrapped() *Ticker  { return &m.inner }
func (w *steadyTicker) wrapped() *Ticker { return &w.inner }
func (t *trace) wrapped() *Ticker        { return &t.inner }

type overridden struct {
	node   *Node
	inner  Ticker
	result Status
}

func (o *overridden) Tick() (Status, error) {
	status, err := o.inner.Tick()
	if status != o.result {
		o.node.hasReason = false
	}
	return o.result, err
}
