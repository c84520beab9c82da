// Package trace is the account of a run that the web view shows and the flight
// recorder keeps: a [Run], then a stream of [Event]s.
//
// The JSON form of these types is the recording format, which docs/watching.md
// describes and users keep on their disks. Members may be added; one that is
// removed or changes its meaning needs a new version in package record.
package trace

import "time"

// A Run is one tree working for one goal.
type Run struct {
	// Started is zero for a tree that is loaded and has had no goal yet.
	Started   time.Time `json:"started,omitzero"`
	Navigator string    `json:"navigator,omitempty"`
	GoalID    string    `json:"goal_id,omitempty"`
	Goal      string    `json:"goal,omitempty"`
	Tree      Tree      `json:"tree"`
}

// A Tree lists its nodes depth first, so that Nodes[i].UID is i+1.
type Tree struct {
	ID    string `json:"id"`
	Nodes []Node `json:"nodes"`
}

// A Node is what never changes about a node.
type Node struct {
	UID    int    `json:"uid"`
	Parent int    `json:"parent,omitempty"`
	Kind   string `json:"kind"`
	Type   string `json:"type"`
	Name   string `json:"name"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Ports  []Port `json:"ports,omitempty"`
}

// A Port is a connected port. Without a Direction, it is another attribute, such as _skipIf.
type Port struct {
	Name      string `json:"name"`
	Direction string `json:"direction,omitempty"`
	Text      string `json:"text"`
	Entry     Entry  `json:"entry,omitzero"` // where Text leads, after all remapping
}

// An Entry is a place on a blackboard.
type Entry struct {
	Scope int    `json:"scope,omitempty"` // the SubTree node whose blackboard it is; 0 for the root's
	Key   string `json:"key"`
}

// An Event is what happened at one moment, usually a tick. Its members apply in order.
type Event struct {
	Micros   int64     `json:"us"` // since Run.Started
	Snapshot *Snapshot `json:"snapshot,omitempty"`
	Changes  []Change  `json:"changes,omitempty"`
	Goals    []Goal    `json:"goals,omitempty"`
	Writes   []Write   `json:"writes,omitempty"`
	End      *End      `json:"end,omitempty"`
}

// Elapsed returns the time since the run started.
func (e Event) Elapsed() time.Duration { return time.Duration(e.Micros) * time.Microsecond }

// Status is a node's status.
type Status string

// The statuses. Being skipped changes no status.
const (
	Idle    Status = "IDLE"
	Running Status = "RUNNING"
	Success Status = "SUCCESS"
	Failure Status = "FAILURE"
)

// A Change is a node's transition to another status.
type Change struct {
	Node   int    `json:"node"`
	To     Status `json:"to"`
	Reason string `json:"reason,omitempty"`
}

// A Goal is an action goal that the tree sent, at one stage of its life.
type Goal struct {
	ID     string `json:"id"`
	Stage  string `json:"stage"`
	Final  bool   `json:"final,omitempty"` // no stage follows
	Server string `json:"server"`
	Node   int    `json:"node,omitempty"`
	// Request summarises each field of the goal. Stages after the first leave it out.
	Request map[string]string `json:"request,omitempty"`
}

// A Write is a summary of an entry's new value. Without a Type, the entry was unset.
type Write struct {
	Entry
	Type  string `json:"type,omitempty"`
	Value string `json:"value,omitempty"`
}

// An End is how a run ended. Only the last stages of its goals can follow it.
type End struct {
	Verdict string `json:"verdict"`
	Node    int    `json:"node,omitempty"` // that decided a failure or faulted
	Reason  string `json:"reason,omitempty"`
	Running []int  `json:"running,omitempty"` // the leaves that were interrupted
}

// A Snapshot replaces everything that earlier events told.
type Snapshot struct {
	Gap     bool        `json:"gap,omitempty"` // it stands for events that were dropped
	Nodes   []NodeState `json:"nodes,omitempty"`
	Goals   []Goal      `json:"goals,omitempty"`
	Entries []Write     `json:"entries,omitempty"`
}

// A NodeState sums up a node's changes.
type NodeState struct {
	Node     int    `json:"node"`
	Status   Status `json:"status"`
	Last     Status `json:"last,omitempty"`   // the latest status other than IDLE
	Reason   string `json:"reason,omitempty"` // of the latest failure
	Failures int    `json:"failures,omitempty"`
}
