// Package nav2 holds the behavior tree nodes of Nav2, from Humble to Lyrical.
//
// Each node is written once, with the ports of every distribution. It works
// wherever its ROS interface exists, and is refused at load elsewhere.
//
// Two rules hold throughout. An input without a value is a FAILURE that says
// so, and nothing is sent. Tree.Reset forgets all that belongs to one goal, while
// what came from outside (a selector's choice, the battery, a pause) is kept in
// the Env.
package nav2

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// The blackboard keys that a navigator shares with its tree.
const (
	KeyGoal                = "goal"                  // geometry_msgs.PoseStamped
	KeyGoals               = "goals"                 // nav_msgs.Goals
	KeyPath                = "path"                  // nav_msgs.Path
	KeyRecoveries          = "number_recoveries"     // int
	KeyWaypointStatuses    = "waypoint_statuses"     // []nav2_msgs.WaypointStatus
	KeyTrackingFeedback    = "tracking_feedback"     // nav2_msgs.TrackingFeedback
	KeyInitialPoseReceived = "initial_pose_received" // bool
)

// Register adds all of Nav2's nodes, and the text forms of their ports' types.
// It is a rosaction.NodeSet. If env names no distribution, the newest meanings apply.
// A node of the same ID in any other set takes the place of Nav2's.
func Register(r *bt.Registry, env *rosaction.Env) error {
	c := catalog{registry: r, env: env, distro: orNewest(env.Distro())}
	registerTypes(r, env.Settings().GlobalFrame)
	return r.RegisterDefaults(c.all)
}

func (c catalog) all() error {
	return errors.Join(
		RegisterControls(c.registry, c.distro),
		c.pauseResume(), c.throttles(), c.goalUpdater(), c.pathLongerOnApproach(),
		c.planners(), c.routes(), c.smoothPath(), c.followPath(), c.navigation(),
		c.behaviors(), c.docking(), c.followObject(), c.cancels(),
		c.costmapClearing(), c.costmapQueries(), c.pathValidation(), c.switches(),
		c.selectors(), c.battery(), c.motionConditions(),
		c.pathEditing(), c.truncation(), c.goalEditing(), c.removePassedGoals(),
		c.goalConditions(), c.poseNodes(), c.progressConditions(), c.timers(), c.errorConditions(),
	)
}

// catalog is what registering a family of nodes needs.
type catalog struct {
	registry *bt.Registry
	env      *rosaction.Env
	distro   distro.Distro
}

func orNewest(d distro.Distro) distro.Distro { return cmp.Or(d, distro.Lyrical) }

// RegisterControls adds the control nodes that need neither ROS nor a clock.
// Register includes them.
func RegisterControls(r *bt.Registry, d distro.Distro) error {
	wraps := strconv.FormatBool(orNewest(d) < distro.Lyrical)
	return errors.Join(
		bt.RegisterControl(r, "PipelineSequence", "Ticks its children in order, and keeps ticking the earlier ones while a later one runs.",
			func(n *bt.Node) (*pipelineSequence, error) { return &pipelineSequence{node: n}, nil }),
		bt.RegisterControl(r, "RecoveryNode", "Runs its second child when the first fails, then tries the first again.",
			func(n *bt.Node) (*recoveryNode, error) {
				return &recoveryNode{node: n, fixed: d == distro.Humble}, nil
			}, bt.WithChildrenAtTick(2, 2)),
		bt.RegisterControl(r, "RoundRobin", "Tries its children in turn until one succeeds, and starts with the next one next time.",
			func(n *bt.Node) (*roundRobin, error) { return &roundRobin{node: n}, nil }, bt.WithDefault("wrap_around", wraps)),
		bt.RegisterControl(r, "NonblockingSequence", "Ticks all its children every time, until all succeed at once or one fails.",
			func(n *bt.Node) (*nonblockingSequence, error) { return &nonblockingSequence{node: n}, nil }),
		bt.RegisterControl(r, "PersistentSequence", "A sequence whose position is on the blackboard, and so survives a halt.",
			func(n *bt.Node) (*persistentSequence, error) { return &persistentSequence{node: n}, nil }),
		bt.RegisterDecorator(r, "SingleTrigger", "Runs its child to the end once, then fails until it is reset.",
			func(n *bt.Node) (*singleTrigger, error) { return &singleTrigger{node: n}, nil }),
	)
}
