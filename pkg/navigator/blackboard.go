package navigator

import (
	"errors"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// A blackboard is a navigator's blackboard, and the keys that the navigator shares with
// its trees. It outlives goals and trees, and so do the keys that users add.
type blackboard struct {
	*bt.Blackboard
	navigatorParameters
	distro    distro.Distro
	errorKeys []errorKey

	// Those that feedback reads. A key that the navigator does not have is never used.
	path       bt.Key[nav_msgs.Path]
	recoveries bt.Key[int]
	goals      bt.Key[nav_msgs.Goals]
	statuses   bt.Key[[]nav2_msgs.WaypointStatus]
	tracked    bt.Key[nav2_msgs.TrackingFeedback]
}

func newBlackboard(d distro.Distro, navigator navigatorParameters, params parameters) (*blackboard, error) {
	bb := bt.NewBlackboard()
	bb.AcceptText()
	b := &blackboard{
		Blackboard: bb, navigatorParameters: navigator, distro: d, errorKeys: params.errorKeys,
		path:       bt.KeyOf[nav_msgs.Path](bb, navigator.pathKey),
		recoveries: bt.KeyOf[int](bb, nav2.KeyRecoveries),
	}
	if navigator.action == throughPoses {
		b.goals = bt.KeyOf[nav_msgs.Goals](bb, navigator.goalKey)
	}
	if navigator.statusesKey != "" {
		b.statuses = bt.KeyOf[[]nav2_msgs.WaypointStatus](bb, navigator.statusesKey)
	}
	if navigator.trackingKey != "" {
		b.tracked = bt.KeyOf[nav2_msgs.TrackingFeedback](bb, navigator.trackingKey)
	}
	return b, errors.Join(
		// The keys get their types now, so that a tree that misuses one is refused at load, with its line.
		b.writeGoal(nav_msgs.Goals{Goals: make([]geometry_msgs.PoseStamped, 1)}, nil),
		b.path.Set(nav_msgs.Path{}),
		bt.Set(bb, nav2.KeyInitialPoseReceived, false),
		bt.Set(bb, "server_timeout", params.settings.ServerTimeout),
		bt.Set(bb, "cancel_timeout", params.settings.StopTimeout()),
		bt.Set(bb, "bt_loop_duration", params.settings.LoopDuration),
		bt.Set(bb, "wait_for_service_timeout", params.serverWait),
	)
}

// writeGoal also wipes what the last goal left behind, except its path.
func (b *blackboard) writeGoal(goals nav_msgs.Goals, outputs []errorOutput) error {
	errs := []error{b.recoveries.Set(0)}
	switch {
	case b.goalKey == "": // a served action writes its own keys
	case b.action == toPose:
		errs = append(errs, bt.Set(b.Blackboard, b.goalKey, goals.Goals[0]))
	default:
		errs = append(errs, b.goals.Set(goals))
	}
	if b.statusesKey != "" {
		errs = append(errs, b.statuses.Set(pendingWaypoints(goals)))
	}
	if b.trackingKey != "" {
		errs = append(errs, b.tracked.Set(nav2_msgs.TrackingFeedback{}))
	}
	for _, key := range b.errorKeys {
		errorOutput{b.Blackboard, key.code, false}.wipe()
		if key.message != "" {
			errorOutput{b.Blackboard, key.message, true}.wipe()
		}
	}
	for _, output := range outputs {
		output.wipe()
	}
	return errors.Join(errs...)
}

// lowestError returns the error that ranks first: Nav2 numbers its codes by priority.
func (b *blackboard) lowestError() (code uint16, message string) {
	for _, key := range b.errorKeys {
		// A key that no node has written is no error.
		if found, _ := bt.Get[uint16](b.Blackboard, key.code); found != 0 && (code == 0 || found < code) {
			code = found
			message, _ = bt.Get[string](b.Blackboard, key.message)
		}
	}
	return code, message
}

func (b *blackboard) recoveryCount() int { return valueOrZero(b.recoveries) }

func (b *blackboard) posesRemaining() int { return len(valueOrZero(b.goals).Goals) }

func (b *blackboard) waypoints() []nav2_msgs.WaypointStatus {
	if b.statusesKey == "" {
		return nil
	}
	return valueOrZero(b.statuses)
}

func (b *blackboard) tracking() nav2_msgs.TrackingFeedback {
	if b.trackingKey == "" {
		return nav2_msgs.TrackingFeedback{}
	}
	return valueOrZero(b.tracked)
}

// valueOrZero suits feedback, where a key that the tree has unset is nothing to report.
func valueOrZero[T any](key bt.Key[T]) T {
	value, _ := key.Get()
	return value
}

// An errorOutput is a key that holds a node's error code or message.
type errorOutput struct {
	blackboard *bt.Blackboard
	key        string
	isMessage  bool
}

// errorOutputsOf finds such keys under whatever names, and in whatever subtrees, a tree keeps them.
func errorOutputsOf(tree *bt.Tree) (outputs []errorOutput) {
	for _, n := range tree.Nodes() {
		for _, port := range n.Ports() {
			if port.Key != "" && port.Direction == bt.Output && (port.Name == "error_code_id" || port.Name == "error_msg") {
				outputs = append(outputs, errorOutput{n.Blackboard(), port.Key, port.Name == "error_msg"})
			}
		}
	}
	return outputs
}

func (o errorOutput) wipe() {
	var err error
	if o.isMessage {
		err = bt.Set(o.blackboard, o.key, "")
	} else {
		err = bt.Set(o.blackboard, o.key, uint16(0))
	}
	if err != nil { // a user's node keeps another type there
		o.blackboard.Unset(o.key)
	}
}
