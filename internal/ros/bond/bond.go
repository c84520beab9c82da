// Package bond sends the heartbeat by which Nav2's lifecycle manager knows that
// a managed node is alive.
//
// It only sends. Nav2's nodes carry on whatever becomes of their manager, so
// there is nothing to act on in its heartbeats, and a subscriber would pay for
// those of every other managed node too, since they all share the topic.
package bond

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	bondmsgs "github.com/bt-navigator/bt_navigator/msgs/bond"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

const (
	// linger keeps the publisher after Break, so that its last message can be sent again if lost.
	linger = 2 * time.Second
	// minPeriod keeps a mistyped period from taking over the loop.
	minPeriod = time.Millisecond
)

// Config describes a Bond.
type Config struct {
	ID              string        // as in the manager's node_names; empty: the node's name
	HeartbeatPeriod time.Duration // zero or less: no bond
}

// A Bond is this side of a bond with the lifecycle manager. It beats from the
// loop, on steady time: a stuck loop stops it, and a paused simulation does not.
type Bond struct {
	node      *ros.Node
	period    time.Duration
	publisher *ros.Publisher[bondmsgs.Status]
	status    bondmsgs.Status
	heartbeat *loop.Timer
	unsent    ros.Throttle
}

// Start begins the heartbeat, which belongs to the active state. The caller breaks the Bond.
func Start(node *ros.Node, c Config) (*Bond, error) {
	if c.HeartbeatPeriod <= 0 {
		return &Bond{}, nil
	}
	publisher, err := ros.NewPublisher(node, bondmsgs.StatusType(), "bond", ros.QoS{Depth: 5})
	if err != nil {
		return nil, err
	}
	b := &Bond{node: node, period: max(c.HeartbeatPeriod, minPeriod), publisher: publisher}
	id := node.NewUUID()
	b.status = bondmsgs.Status{
		ID:               cmp.Or(c.ID, node.Name()),
		InstanceID:       fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:]),
		Active:           true,
		HeartbeatTimeout: bondmsgs.ConstantsDefaultHeartbeatTimeout,
		HeartbeatPeriod:  float32(b.period.Seconds()),
	}
	b.heartbeat = node.Loop().NewTimer(b.beat)
	b.beat()
	return b, nil
}

// Break tells the manager that the node is leaving, and ends the heartbeat.
// It says so only once: a repeat could break the bond of the next activation.
func (b *Bond) Break() {
	if !b.status.Active {
		return
	}
	b.heartbeat.Stop()
	b.status.Active = false
	b.send()
	b.node.Loop().After(linger, func() { b.report(b.publisher.Close()) })
}

func (b *Bond) beat() {
	b.heartbeat.Reset(b.period)
	b.send()
}

func (b *Bond) send() {
	b.status.Header.Stamp = builtin_interfaces.TimeOf(b.node.Loop().Now())
	b.report(b.publisher.Publish(&b.status))
}

func (b *Bond) report(err error) {
	if errors.Is(err, ros.ErrClosed) {
		b.heartbeat.Stop()
	} else if err != nil {
		b.unsent.Warn(b.node, "The bond with the lifecycle manager is in trouble", err)
	}
}
