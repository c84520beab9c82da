package runner

import (
	"errors"
	"fmt"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// Verdict says how a run ended.
type Verdict uint8

// The ways that a run ends.
const (
	Succeeded Verdict = iota + 1 // the tree returned SUCCESS
	Failed                       // the tree returned FAILURE, or was skipped whole
	Faulted                      // a node broke the engine's rules, or panicked
	Canceled                     // whoever asked for the run withdrew it
	Preempted                    // another run took its place
	Aborted                      // its owner had to stop it, as on deactivation
)

// String returns the verdict in lower case.
func (v Verdict) String() string {
	switch v {
	case Succeeded:
		return "succeeded"
	case Failed:
		return "failed"
	case Faulted:
		return "faulted"
	case Canceled:
		return "canceled"
	case Preempted:
		return "preempted"
	case Aborted:
		return "aborted"
	default:
		return "undecided"
	}
}

// An Outcome is how a run ended, and why.
type Outcome struct {
	Verdict Verdict
	Node    *bt.Node // that decided a failure or faulted; otherwise nil
	Reason  error    // nil if none was given
}

var errSkipped = errors.New("the whole tree was skipped")

func outcomeOf(tree *bt.Tree, status bt.Status, fault error) Outcome {
	switch {
	case fault != nil:
		return faulted(fault)
	case status == bt.Success:
		return Outcome{Verdict: Succeeded}
	case status == bt.Skipped:
		return Outcome{Verdict: Failed, Reason: errSkipped}
	default:
		decider := tree.Decider()
		return Outcome{Verdict: Failed, Node: decider, Reason: decider.Reason()}
	}
}

func faulted(err error) Outcome {
	outcome := Outcome{Verdict: Faulted, Reason: err}
	if fault, ok := errors.AsType[*bt.Fault](err); ok {
		outcome.Node = fault.Node
	}
	return outcome
}

// afterFailedHalt keeps an earlier fault, which is the likelier cause.
func (o Outcome) afterFailedHalt(fault error) Outcome {
	if o.Verdict == Faulted {
		return o
	}
	return faulted(fault)
}

// Explain names the deciding node, its place in the file and its reason. It is
// empty when the verdict says it all.
func (o Outcome) Explain() string {
	switch {
	case o.Verdict == Failed && o.Node != nil && o.Reason != nil:
		return fmt.Sprintf("%s failed: %v", Describe(o.Node), o.Reason)
	case o.Verdict == Failed && o.Node != nil:
		return Describe(o.Node) + " returned FAILURE"
	case o.Reason != nil:
		return o.Reason.Error() // a fault names its own node
	default:
		return ""
	}
}

// String returns the verdict and its explanation.
func (o Outcome) String() string {
	if why := o.Explain(); why != "" {
		return o.Verdict.String() + ": " + why
	}
	return o.Verdict.String()
}

// Describe names a node and its place, for a log.
func Describe(n *bt.Node) string {
	if n.Name() == n.ID() {
		return fmt.Sprintf("%s (%s)", n.ID(), n.Pos())
	}
	return fmt.Sprintf("%s %q (%s)", n.ID(), n.Name(), n.Pos())
}
