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
	Mission   bool      `json:"mission,omitempty"` // it runs beside the navigators' goals
	Tree      Tree      `json:"tree,omitzero"`     // zero for a goal that was refused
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
	// Variables are the keys that its scripts use, or that its ports name without braces.
	Variables []Port `json:"variables,omitempty"`
}

// A Port is a connected port. Without a Direction, it is a subtree's argument or another attribute, such as _skipIf.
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
	Repeats  []Repeat  `json:"repeats,omitempty"`
	Changes  []Change  `json:"changes,omitempty"`
	Traffic  []Traffic `json:"traffic,omitempty"`
	// Pattern, unless zero, is the number by which later Repeats mean these Changes and this Traffic.
	Pattern int     `json:"pattern,omitempty"`
	Goals   []Goal  `json:"goals,omitempty"`
	Writes  []Write `json:"writes,omitempty"`
	Scene
	Paused *bool `json:"paused,omitempty"`
	End    *End  `json:"end,omitempty"`
}

// MaxPatterns is the highest number of a Pattern.
const MaxPatterns = 16

// A Pattern is what a tick did that later ticks do again.
type Pattern struct {
	Changes []Change  `json:"changes,omitempty"`
	Traffic []Traffic `json:"traffic,omitempty"`
}

// A Repeat stands for ticks in a row that did the same, about evenly spaced after the tick before them.
// It is an array because a shift has a great many.
type Repeat [3]int64

// Pattern returns the number of what the ticks did.
func (r Repeat) Pattern() int64 { return r[0] }

// Count returns how many ticks there were.
func (r Repeat) Count() int64 { return r[1] }

// Ago returns how many microseconds before the Event the last of them was.
func (r Repeat) Ago() int64 { return r[2] }

// A Traffic is a message that the tree published, a service call that it made, or the answer to one.
type Traffic struct {
	Kind   string            `json:"kind"` // "published", "called" or "answered"
	Name   string            `json:"name"`
	Fields map[string]string `json:"fields,omitempty"`
	// Count is set in a Snapshot, where the latest of a kind and name stands for that many.
	Count int `json:"count,omitempty"`
}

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
	// Values are what the node read. They come when it begins to fail, and when a condition ceases to.
	Values string `json:"values,omitempty"`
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

// Refused is the verdict on a goal that could not be run.
const Refused = "refused"

// An End is how a run ended. Only the last stages of its goals and the Traffic of its clean-up can follow it.
type End struct {
	Verdict string `json:"verdict"`
	Node    int    `json:"node,omitempty"` // that decided a failure or faulted
	Reason  string `json:"reason,omitempty"`
	Values  string `json:"values,omitempty"`  // that Node read
	Running []int  `json:"running,omitempty"` // the leaves that were interrupted
}

// A Snapshot replaces everything that earlier events told.
type Snapshot struct {
	Gap      bool        `json:"gap,omitempty"` // it stands for events that were dropped
	Nodes    []NodeState `json:"nodes,omitempty"`
	Goals    []Goal      `json:"goals,omitempty"`
	Entries  []Write     `json:"entries,omitempty"`
	Traffic  []Traffic   `json:"traffic,omitempty"`
	Patterns []Pattern   `json:"patterns,omitempty"` // from number 1
}

// A NodeState sums up a node's changes.
type NodeState struct {
	Node     int    `json:"node"`
	Status   Status `json:"status"`
	Last     Status `json:"last,omitempty"`   // the latest status other than IDLE
	Reason   string `json:"reason,omitempty"` // of the latest failure
	Values   string `json:"values,omitempty"` // the latest
	Failures int    `json:"failures,omitempty"`
}
