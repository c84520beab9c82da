package bt

// A tick has loopBudget to spend on going round loops again, at the size of the loop's body and at least minLoopCost
// each time. So a loop that never has to wait gives the tick back after 1,000 rounds at most, and can be halted.
const (
	loopBudget  = 100_000
	minLoopCost = 100
)

// MustYield is for a control node that is about to go round a loop again within one tick. It reports that the tick has
// looped for long enough: the node must then keep its place, call [Node.Wake] and return [Running].
func (n *Node) MustYield() bool {
	n.tree.loopBudget -= max(n.plan.size, minLoopCost)
	return n.tree.loopBudget <= 0
}

const forever = -1

// repeat is Repeat and RetryUntilSuccessful.
//
//   - It runs its child again each time it returns again (SUCCESS for Repeat, FAILURE for a retry), up to a limit.
//   - The other result ends it early. A limit of -1 is none.
//   - In format 4 it gives the tick back after a round that did not have to wait.
//   - With no limit, it goes round once a tick when it is only polling: see spin.
type repeat struct {
	node   *Node
	limit  In[int32]
	again  Status
	rounds int64
	spin   spin
}

func repeating(again Status) func(*Node) *repeat {
	return func(n *Node) *repeat {
		r := &repeat{node: n, again: again}
		r.limit.connect(n, &n.plan.ports[0])
		return r
	}
}

func (r *repeat) Tick() (Status, error) {
	n := r.node
	limit, err := r.limit.Get()
	if err != nil {
		return Idle, err
	}
	if n.Preempted() {
		r.rounds = 0
	}
	n.SetStatus(Running)
	for r.within(limit) {
		fresh, wakes := n.only.status == Idle, n.tree.wakes.Load()
		status, err := n.tickOnly()
		if status != r.again {
			switch {
			case status == Skipped:
				n.only.Reset()
			case status.Completed():
				r.rounds = 0
				r.spin.interrupt()
			case wakes == n.tree.wakes.Load():
				r.spin.noteWait()
			}
			return status, err
		}
		r.rounds++
		if limit = r.refreshed(limit); limit == forever && r.spin.idles(n) {
			return Running, nil
		}
		if r.within(limit) && r.mustYield(fresh) {
			n.Wake()
			return Running, nil
		}
	}
	r.rounds = 0
	return r.again, nil
}

func (r *repeat) within(limit int32) bool { return limit == forever || r.rounds < int64(limit) }

// refreshed returns the limit after a round: the retry of format 4 heeds a change that its child has just made.
func (r *repeat) refreshed(limit int32) int32 {
	if r.again == Failure && r.node.tree.dialect.yields {
		if current, err := r.limit.Get(); err == nil {
			return current
		}
	}
	return limit
}

func (r *repeat) mustYield(fresh bool) bool {
	if r.node.tree.dialect.yields {
		return fresh
	}
	return r.node.MustYield()
}

func (r *repeat) Halt() { r.rounds = 0 }

func (r *repeat) Reset() { r.spin = spin{} }
