package bt

import (
	"fmt"
	"slices"
)

// condition is one of the scripts that any node may carry as an attribute.
type condition uint8

const (
	failureIf condition = iota
	successIf
	skipIf
	while
	onSuccess
	onFailure
	post
	onHalted
	conditionCount
)

func conditionNames() [conditionCount]string {
	return [...]string{"_failureIf", "_successIf", "_skipIf", "_while", "_onSuccess", "_onFailure", "_post", "_onHalted"}
}

func (c condition) String() string { return conditionNames()[c] }

func conditionNamed(name string) (condition, bool) {
	if name == "" || name[0] != '_' {
		return 0, false
	}
	names := conditionNames()
	i := slices.Index(names[:], name)
	return condition(i), i >= 0
}

// conditions runs a node's pre- and post-conditions around its tick.
//
//   - Before the node starts, the first of _failureIf, _successIf, _skipIf and a false _while decides in its place.
//   - While it runs, a false _while halts and skips it.
//   - When it completes, even by _failureIf or _successIf, _onSuccess or _onFailure runs, and then _post.
type conditions struct {
	node    *Node
	inner   Ticker
	scripts [conditionCount]*boundScript
}

func (c *conditions) Tick() (Status, error) {
	status, err := c.before()
	if err == nil && status == Idle {
		status, err = c.inner.Tick()
	}
	if err != nil || !status.Completed() || c.node.tree.fault != nil {
		return status, err
	}
	outcome := onSuccess
	if status == Failure {
		outcome = onFailure
	}
	if err := c.run(outcome); err != nil {
		return Idle, err
	}
	return status, c.run(post)
}

// before returns the status that the preconditions impose, or Idle.
func (c *conditions) before() (Status, error) {
	n := c.node
	if n.status.Completed() {
		return Idle, nil
	}
	first := failureIf
	if n.status == Running {
		first = while
	}
	for which := first; which <= while; which++ {
		if c.scripts[which] == nil {
			continue
		}
		holds, err := c.scripts[which].test()
		switch {
		case err != nil:
			return Idle, fmt.Errorf("%v: %w", which, err)
		case which == while && !holds:
			n.Reset()
			return Skipped, nil
		case which != while && holds:
			return [...]Status{failureIf: Failure, successIf: Success, skipIf: Skipped}[which], nil
		}
	}
	return Idle, nil
}

func (c *conditions) run(which condition) error {
	if c.scripts[which] == nil {
		return nil
	}
	if err := c.scripts[which].run(); err != nil {
		return fmt.Errorf("%v: %w", which, err)
	}
	return nil
}
