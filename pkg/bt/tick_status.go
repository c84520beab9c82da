package bt

import "fmt"

// Status is the state of a node, and the result of ticking it. The numbers are BehaviorTree.CPP's.
type Status uint8

// The statuses.
const (
	Idle    Status = iota // not started; never the result of a tick
	Running               // wants to be ticked again
	Success
	Failure
	Skipped // did not run, so its parent goes on as if it were not there (format 4 only)
)

// Completed reports whether s is [Success] or [Failure].
func (s Status) Completed() bool { return s == Success || s == Failure }

func (s Status) String() string {
	if s > Skipped {
		return fmt.Sprintf("Status(%d)", uint8(s))
	}
	return [...]string{"IDLE", "RUNNING", "SUCCESS", "FAILURE", "SKIPPED"}[s]
}

// ParseStatus is the inverse of [Status.String].
func ParseStatus(text string) (Status, error) {
	for s := Idle; s <= Skipped; s++ {
		if text == s.String() {
			return s, nil
		}
	}
	return Idle, fmt.Errorf("%.80q is not SUCCESS, FAILURE, RUNNING or SKIPPED", text)
}

// statusSet has a bit for each status in it.
type statusSet uint8

func (s statusSet) has(status Status) bool { return s>>status&1 != 0 }

// Kind is the role of a type of node.
type Kind uint8

// The kinds of node.
const (
	KindAction    Kind = iota + 1 // a leaf that does something
	KindCondition                 // a leaf that tests something
	KindControl                   // has one child or more
	KindDecorator                 // has one child
	KindSubTree                   // runs another tree, which is its one child
)

// String returns the XML tag of k, such as "Action".
func (k Kind) String() string {
	if k < KindAction || k > KindSubTree {
		return fmt.Sprintf("Kind(%d)", uint8(k))
	}
	return [...]string{"Action", "Condition", "Control", "Decorator", "SubTree"}[k-KindAction]
}

// kindOfTag is the inverse of [Kind.String].
func kindOfTag(tag string) (Kind, bool) {
	for k := KindAction; k <= KindSubTree; k++ {
		if tag == k.String() {
			return k, true
		}
	}
	return 0, false
}
