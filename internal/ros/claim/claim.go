// Package claim keeps a robot to one navigator.
//
// Two servers of one action both take every goal, and even an inactive one spoils
// the other's by rejecting them. So before a navigator offers its actions, it asks
// any server of navigate_to_pose that it knows of for a result. An answer proves a
// live navigator, ours or Nav2's. A dead one may stay in the graph for a while, but
// it answers nothing.
//
// That misses a navigator that is not yet discovered, or starts at the same moment.
// So each also publishes who it is and since when, and one that hears of an earlier
// claim than its own must withdraw.
package claim

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

const (
	// A known server is asked every askPeriod, since a request can be lost, and counts as dead after patience.
	askPeriod = 100 * time.Millisecond
	patience  = time.Second

	// sinceFormat has a fixed width, so that the earlier of two claims sorts first.
	sinceFormat = "2006-01-02T15:04:05.000000000Z"
)

// ErrTaken is wrapped by the errors that name another navigator.
var ErrTaken = errors.New("this robot already has a navigator")

type result = rosidl.GetResultResponse[nav2_msgs.NavigateToPoseResult]

// A Claim is one node's right to be the robot's navigator. It lasts as long as the node.
type Claim struct {
	node      *ros.Node
	action    string
	results   *ros.Client[rosidl.GetResultRequest, result]
	publisher *ros.Publisher[std_msgs.String]
	onLost    func(error)

	// Each of these is "SINCE/ID WHO", or empty.
	ours, theirs string
	id           string // tells our claims, past ones too, from those of a node with the same name
}

// New starts to look for other servers of action, which is navigate_to_pose's full name.
// If an earlier claim turns up after Take, this one is released and onLost is called.
func New(node *ros.Node, action string, onLost func(error)) (_ *Claim, err error) {
	c := &Claim{node: node, action: action, onLost: onLost, id: fmt.Sprintf("/%x", node.NewUUID())}
	c.results, err = ros.NewClient(node, nav2_msgs.NavigateToPoseAction().GetResult(), action+"/_action/get_result", nil)
	if err != nil {
		return nil, err
	}
	topic, latched := action+"/_action/navigator", ros.QoS{Depth: 1, TransientLocal: true}
	if c.publisher, err = ros.NewPublisher(node, std_msgs.StringType(), topic, latched); err != nil {
		return nil, err
	}
	_, err = ros.Subscribe(node, std_msgs.StringType(), topic, ros.QoS{Depth: 10, TransientLocal: true}, c.hear)
	return c, err
}

// Take calls done, perhaps at once, with an error that names the navigator that is there,
// or with nil once the claim is ours. The node must not be serving the action.
func (c *Claim) Take(done func(error)) {
	l := c.node.Loop()
	deadline := l.Now().Add(patience)
	var (
		next  *loop.Timer
		asked []func()
	)
	finish := func(err error) {
		next.Stop()
		for _, forget := range asked {
			forget()
		}
		done(err)
	}
	ask := func() {
		if !c.results.Ready() || !l.Now().Before(deadline) {
			c.announce(c.describe())
			finish(nil)
			return
		}
		request := rosidl.GetResultRequest{GoalID: c.node.NewUUID()}
		forget, err := c.results.Call(&request, func(*result, error) { finish(c.taken()) })
		if err != nil {
			finish(err)
			return
		}
		asked = append(asked, forget)
		next.Reset(askPeriod)
	}
	next = l.NewTimer(ask)
	ask()
}

// Release gives the claim up, if it is held.
func (c *Claim) Release() {
	if c.ours != "" {
		c.announce("")
	}
}

func (c *Claim) describe() string {
	host, _ := os.Hostname()
	since := c.node.Loop().Now().UTC().Format(sinceFormat)
	return fmt.Sprintf("%s%s %s, process %d on %s", since, c.id, c.node.FullName(), os.Getpid(), host)
}

func (c *Claim) announce(claim string) {
	c.ours = claim
	if err := c.publisher.Publish(&std_msgs.String{Data: claim}); err != nil {
		c.node.Logger().Warn("Other navigators cannot be told of this one", zap.Error(err))
	}
}

func (c *Claim) hear(message *std_msgs.String) {
	if message.Data == "" || strings.Contains(message.Data, c.id) {
		return
	}
	c.theirs = message.Data
	switch {
	case c.ours == "":
	case c.ours < c.theirs:
		c.announce(c.ours) // the other may have heard it long ago, and since taken us for dead
	default:
		c.Release()
		c.onLost(c.taken())
	}
}

func (c *Claim) taken() error {
	const advice = "stop it, or give each robot its own namespace"
	if _, who, named := strings.Cut(c.theirs, " "); named {
		return fmt.Errorf("%w, %q, which serves %s: %s", ErrTaken, who, c.action, advice)
	}
	return fmt.Errorf("%w, perhaps Nav2's own, which serves %s (`ros2 action info` names it): %s", ErrTaken, c.action, advice)
}
