// Package served is a user's own action as the navigator sees it, without its message types.
// rosaction.Serve makes one, from Go or from YAML.
package served

import (
	"io"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// An Action has the settings of a rosaction.ServeSpec.
type Action struct {
	Name, Replaces      string
	Mission, Queue      bool
	Tree, TreeParameter string
	TreeFolders         []string
	TreeList            string
	OptionalServers     []string
	NavigatingServers   []string
	// Keys are those that a goal writes, each with an empty value of its type.
	Keys    []Entry
	Outputs []string
	Offer   func(*ros.Node, Handler) (io.Closer, error)
}

// Navigators are those that missions run beside. Names are full.
type Navigators struct {
	Servers []string
	Clients []string    // the NavigatingServers of all missions
	Running func() bool // whether any has a goal
}

// An Entry is a blackboard key and its value.
type Entry struct {
	Key   string
	Value any
}

// A Handler takes an action's goals.
type Handler struct {
	ResultTimeout time.Duration
	Accept        func() bool
	OnGoal        func(Goal)
	OnCancel      func()
}

// A Goal is one that was accepted.
type Goal interface {
	ID() rosidl.GoalID
	// Read returns the tree that the goal names, if any, and what it puts on the blackboard.
	Read() (tree string, entries []Entry, err error)
	CancelRequested() bool
	// Feedback calls progress only if the action reports it.
	Feedback(board *bt.Blackboard, progress func() *nav2_msgs.NavigateToPoseFeedback) error
	// Conclude reads the result off the blackboard, for a goal that ran.
	Conclude(*bt.Blackboard) error
	Answer(Ending)
}

// An Ending is documented as rosaction.Ending.
type Ending struct {
	Succeeded, Canceled bool
	Status              bt.Status
	LoadFailed          bool
	Code                uint16
	Reason              string
}
