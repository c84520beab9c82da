package nav2

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
)

var errNoPendingWaypoint = errors.New("a goal to remove has no pending entry in input_waypoint_statuses")

func (c catalog) removePassedGoals() error {
	return bt.RegisterAction(c.registry, "RemovePassedGoals", "Drops the leading goals that the robot has passed since they were given, in their order, but never the last.",
		located(c, func(n *bt.Node, robot framedLocator) *removePassedGoals {
			return &removePassedGoals{framedLocator: robot, node: n}
		}))
}

// goalFilter holds the ports of a node that drops goals and records why.
type goalFilter struct {
	Input       bt.In[nav_msgs.Goals]              `port:"input_goals" help:"the goals"`
	Output      bt.Out[nav_msgs.Goals]             `port:"output_goals" help:"the goals that are left"`
	OldStatuses bt.In[[]nav2_msgs.WaypointStatus]  `port:"input_waypoint_statuses" help:"the status of every waypoint"`
	NewStatuses bt.Out[[]nav2_msgs.WaypointStatus] `port:"output_waypoint_statuses" help:"the same, with the dropped goals marked"`
}

// output writes the goals that are kept, and gives the dropped ones a status if the tree keeps any.
func (f *goalFilter) output(kept nav_msgs.Goals, dropped []geometry_msgs.PoseStamped, status uint8) error {
	var statuses []nav2_msgs.WaypointStatus
	var tracked bool
	if err := given(&f.OldStatuses, &statuses, &tracked); err != nil {
		return err
	}
	if tracked && len(dropped) > 0 {
		statuses = slices.Clone(statuses)
		for _, goal := range dropped {
			i := slices.IndexFunc(statuses, func(s nav2_msgs.WaypointStatus) bool {
				return s.WaypointStatus == nav2_msgs.WaypointStatusPending && s.WaypointPose == goal
			})
			if i < 0 {
				return errNoPendingWaypoint
			}
			statuses[i].WaypointStatus = status
		}
	}
	f.Output.Set(kept)
	if tracked {
		f.NewStatuses.Set(statuses)
	}
	return nil
}

// removePassedGoals follows the robot between its ticks, because a tree may tick it so seldom
// that the robot crosses a waypoint unseen, and would then be sent back to it.
//
// The trail counts for a list only since that list was given. A list that is the last tick's, less
// any goals that were dropped from it, is the same route even if another node has written it again.
type removePassedGoals struct {
	Radius bt.In[float64] `port:"radius" default:"0.5" help:"metres within which a goal is passed"`
	goalFilter
	framedLocator

	node         *bt.Node
	stopWatching func()

	frames trailFrames
	trail  trail // since the last tick

	// The input as of the last tick.
	route      []geometry_msgs.PoseStamped
	passed     int
	generation uint32

	version   uint64    // of the input, when last noticed
	writtenAt time.Time // when another node's write was noticed; zero if there was none since the last tick
	before    int       // how many points of the trail are older than that
}

type trailFrames struct{ base, fixed string }

func (r *removePassedGoals) Init() error {
	r.frames, _ = r.framesBeside(std_msgs.Header{}) // a port that cannot be read fails the tick
	r.stopWatching = r.transforms.Watch(r.follow)
	return nil
}

func (r *removePassedGoals) Close() { r.stopWatching() }

func (r *removePassedGoals) Reset() { r.route, r.passed, r.trail, r.before = nil, 0, trail{}, 0 }

func (r *removePassedGoals) framesBeside(header std_msgs.Header) (trailFrames, error) {
	base, baseErr := frameOr(&r.BaseFrame, r.settings.RobotBaseFrame)
	global, globalErr := frameOr(&r.GlobalFrame, r.settings.GlobalFrame)
	return trailFrames{base, cmp.Or(header.FrameID, global)}, cmp.Or(baseErr, globalErr)
}

// follow extends the trail while the tree runs.
func (r *removePassedGoals) follow(transforms *tf.Buffer) {
	root := r.node
	for root.Parent() != nil {
		root = root.Parent()
	}
	if root.Status() != bt.Running {
		return
	}
	if pose, err := transforms.PoseOf(r.frames.base, r.frames.fixed); err == nil {
		r.noticeWrite()
		r.trail.add(&pose, trailSpacing)
		if pose.Header.Stamp.Std().Before(r.writtenAt) {
			r.before = len(r.trail.points)
		}
	}
}

func (r *removePassedGoals) noticeWrite() {
	if version := r.Input.Version(); version != r.version {
		r.version, r.writtenAt, r.before = version, r.node.Now(), len(r.trail.points)
	}
}

func (r *removePassedGoals) Tick() (bt.Status, error) {
	var input nav_msgs.Goals
	var radius float64
	if err := cmp.Or(required(&r.Input, &input), required(&r.Radius, &radius)); err != nil {
		return unreadable(r.node, err)
	}
	goals, passed := input.Goals, 0
	if len(goals) > 0 {
		if err := r.catchUp(goals[0].Header); err != nil {
			return r.node.Fail(err), nil
		}
		passed = min(r.countPassed(goals, radius), len(goals)-1)
	}
	err := r.output(nav_msgs.Goals{Header: input.Header, Goals: goals[passed:]}, goals[:passed], nav2_msgs.WaypointStatusCompleted)
	r.route, r.passed, r.generation = goals, passed, r.node.Generation()
	r.version, r.writtenAt, r.before = r.Input.Version(), time.Time{}, 0
	r.trail.keepLast(1)
	return verdict(r.node, err == nil, err)
}

// catchUp ends the trail where the robot is now, in the frame of a goal.
func (r *removePassedGoals) catchUp(goal std_msgs.Header) error {
	frames, err := r.framesBeside(goal)
	if err != nil {
		return err
	}
	robot, err := r.transforms.PoseOf(frames.base, frames.fixed)
	if err != nil {
		return err
	}
	if frames != r.frames {
		r.frames, r.trail, r.before = frames, trail{}, 0
	}
	r.noticeWrite()
	r.trail.add(&robot, 0)
	return nil
}

// countPassed returns how many of the leading goals the robot has been to, in their order.
func (r *removePassedGoals) countPassed(goals []geometry_msgs.PoseStamped, radius float64) int {
	if r.generation == r.node.Generation() {
		passed, same := r.passedOnRoute(goals, radius)
		// A route that was driven to its end, and then written again, is another lap.
		if same && (passed < len(goals) || r.writtenAt.IsZero()) {
			return passed
		}
	}
	r.trail.keepLast(max(len(r.trail.points)-r.before, 1))
	r.route, r.passed = goals, 0
	passed, _ := r.passedOnRoute(goals, radius)
	return passed
}

// passedOnRoute is countPassed for goals that are what is left of the route, and reports whether they are.
func (r *removePassedGoals) passedOnRoute(goals []geometry_msgs.PoseStamped, radius float64) (passed int, same bool) {
	if !isSubsequence(goals, r.route) {
		return 0, false
	}
	at := 0
	for i, waypoint := range r.route {
		reached := i < r.passed
		if !reached {
			at, reached = r.trail.reaches(waypoint.Pose.Position, radius, at)
		}
		// Of two visits to one place, it is the earlier that has been dropped.
		if passed == len(goals) || waypoint != goals[passed] || isSubsequence(goals[passed:], r.route[i+1:]) {
			continue
		}
		if !reached {
			break
		}
		passed++
	}
	return passed, true
}

// isSubsequence reports whether part is whole with some elements left out.
func isSubsequence[T comparable](part, whole []T) bool {
	for i := 0; len(part) > 0 && len(part) <= len(whole)-i; i++ {
		if whole[i] == part[0] {
			part = part[1:]
		}
	}
	return len(part) == 0
}
