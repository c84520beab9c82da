package bt

import (
	"fmt"
	"strconv"
	"strings"
)

// tally records which children of a parallel node have completed, and how.
type tally struct {
	results             []Status
	successes, failures int
}

func newTally(n *Node) tally { return tally{results: make([]Status, len(n.children))} }

// tick ticks a child unless it has completed, and reports whether it was skipped.
func (t *tally) tick(n *Node, i int) (skipped bool, err error) {
	if t.results[i] != Idle {
		return false, nil
	}
	status, err := n.children[i].Tick()
	switch status {
	case Success:
		t.results[i], t.successes = status, t.successes+1
	case Failure:
		t.results[i], t.failures = status, t.failures+1
	}
	return status == Skipped, err
}

func (t *tally) finish(n *Node, result Status) (Status, error) {
	t.Halt()
	n.ResetChildren()
	return result, nil
}

func (t *tally) Halt() {
	clear(t.results)
	t.successes, t.failures = 0, 0
}

// threshold reads a number of children. A negative one counts from the end: -1 is all of them.
func threshold(port In[int32], children int) (count int, fromEnd bool, err error) {
	value, err := port.Get()
	if count = int(value); count < 0 {
		count += children + 1
	}
	if count > children {
		err = fmt.Errorf("%s is %d, but there are only %d children", port.in.port, count, children)
	}
	return count, value < 0, err
}

// checkThresholds warns of a literal that threshold will refuse.
func checkThresholds(c *checker, s *nodeSpec) {
	children := len(s.element.Children)
	for _, p := range s.ports {
		if count, err := strconv.Atoi(strings.TrimSpace(p.text)); err == nil && p.inXML && count > children {
			c.report.warnf(*p.pos, "%s is %d, more than %s has children: ticking it is an error", p.info.Name, count, s.ID)
		}
	}
}

// parallel is the Parallel of format 4.
//
//   - Every tick ticks, in order, the children that have not completed.
//   - It succeeds as soon as success_count of them have. If that is negative, skipped children count as successes.
//   - It fails as soon as failure_count of them have, or too few are left to succeed. Either way it halts the rest.
type parallel struct {
	SuccessCount In[int32] `port:"success_count" default:"-1" help:"children that must succeed; -1 is all of them"`
	FailureCount In[int32] `port:"failure_count" default:"1" help:"children whose failure fails the node; -1 is all of them"`
	node         *Node
	tally
}

func (p *parallel) Tick() (Status, error) {
	n, children := p.node, len(p.node.children)
	toSucceed, skipsCount, err := threshold(p.SuccessCount, children)
	if err != nil {
		return Idle, err
	}
	toFail, _, err := threshold(p.FailureCount, children)
	if err != nil {
		return Idle, err
	}
	n.SetStatus(Running)
	skips := 0
	for i := range children {
		skipped, err := p.tick(n, i)
		if skipped {
			skips++
		}
		switch {
		case err != nil:
			return Idle, err
		case p.successes >= toSucceed, skipsCount && p.successes+skips >= toSucceed:
			return p.finish(n, Success)
		case p.failures == max(toFail, 0), children-p.failures < toSucceed:
			return p.finish(n, Failure)
		}
	}
	if skips == children {
		return Skipped, nil
	}
	return Running, nil
}

// parallel3 is the Parallel of format 3. It differs from [parallel] in counting afresh on every tick, in the order of
// the children, so a child that completed earlier counts only when its turn comes; and a threshold of 0 is never met.
type parallel3 struct {
	SuccessThreshold In[int32] `port:"success_threshold" help:"children that must succeed; -1 is all of them"`
	FailureThreshold In[int32] `port:"failure_threshold" default:"1" help:"children whose failure fails the node; -1 is all of them"`
	node             *Node
	tally
}

func (p *parallel3) Tick() (Status, error) {
	n, children := p.node, len(p.node.children)
	toSucceed, _, err := threshold(p.SuccessThreshold, children)
	if err != nil {
		return Idle, err
	}
	toFail, _, err := threshold(p.FailureThreshold, children)
	if err != nil {
		return Idle, err
	}
	if toSucceed < 0 || toFail < 0 {
		return Idle, fmt.Errorf("a threshold counts back past the first of the %d children", children)
	}
	n.SetStatus(Running)
	successes, failures := 0, 0
	for i := range children {
		if _, err := p.tick(n, i); err != nil {
			return Idle, err
		}
		switch p.results[i] {
		case Success:
			if successes++; successes == toSucceed {
				return p.finish(n, Success)
			}
		case Failure:
			if failures++; failures == toFail || children-failures < toSucceed {
				return p.finish(n, Failure)
			}
		}
	}
	return Running, nil
}

// parallelAll is ParallelAll.
//
//   - It ticks its children until each has completed or is skipped, and never halts one for another's result.
//   - It then fails if max_failures of them or more did, so 0 always fails, as in BehaviorTree.CPP.
type parallelAll struct {
	MaxFailures In[int32] `port:"max_failures" default:"1" help:"children whose failure fails the node; -1 is all of them"`
	node        *Node
	tally
}

func (p *parallelAll) Tick() (Status, error) {
	n, children := p.node, len(p.node.children)
	toFail, _, err := threshold(p.MaxFailures, children)
	if err != nil {
		return Idle, err
	}
	n.SetStatus(Running)
	skips := 0
	for i := range children {
		skipped, err := p.tick(n, i)
		if err != nil {
			return Idle, err
		}
		if skipped {
			skips++
		}
	}
	switch {
	case skips == children:
		return Skipped, nil
	case skips+p.successes+p.failures < children:
		return Running, nil
	case p.failures >= toFail:
		return p.finish(n, Failure)
	}
	return p.finish(n, Success)
}
