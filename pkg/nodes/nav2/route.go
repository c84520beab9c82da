package nav2

import (
	"cmp"
	"errors"
	"slices"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

type (
	routeGoal     = nav2_msgs.ComputeRouteGoal
	routeResult   = nav2_msgs.ComputeRouteResult
	trackGoal     = nav2_msgs.ComputeAndTrackRouteGoal
	trackFeedback = nav2_msgs.ComputeAndTrackRouteFeedback
	trackResult   = nav2_msgs.ComputeAndTrackRouteResult
)

// The route server only watches the robot; FollowPath, beside it, does the driving.
func trackRouteServer() rosaction.ActionSpec[trackGoal, trackFeedback, trackResult] {
	return stationary(nav2_msgs.ComputeAndTrackRouteAction(), "compute_and_track_route")
}

func (c catalog) routes() error {
	return errors.Join(
		registerAction(c, "ComputeRoute", "Finds a route on the route graph.",
			stationary(nav2_msgs.ComputeRouteAction(), "compute_route"), c.newComputeRoute),
		registerAction(c, "ComputeAndTrackRoute", "Finds a route on the route graph, and reports progress until the robot has covered it.",
			trackRouteServer(), func(n *bt.Node) *computeAndTrackRoute { return &computeAndTrackRoute{node: n} }),
	)
}

// routeEnds are the ports that say where a route goes.
type routeEnds struct {
	UsePoses bt.In[bool]                      `port:"use_poses" default:"false" help:"route between poses instead of node ids"`
	StartID  bt.In[uint32]                    `port:"start_id" help:"graph node to start from"`
	GoalID   bt.In[uint32]                    `port:"goal_id" help:"graph node to reach"`
	UseStart bt.In[bool]                      `port:"use_start" default:"false" help:"start from start instead of the robot's pose"`
	Start    bt.In[geometry_msgs.PoseStamped] `port:"start" help:"pose to start from"`
	Goal     bt.In[geometry_msgs.PoseStamped] `port:"goal" help:"pose to reach"`
}

// read returns a goal that holds only the inputs in use.
func (e *routeEnds) read() (goal routeGoal, err error) {
	if err := required(&e.UsePoses, &goal.UsePoses); err != nil {
		return goal, err
	}
	if !goal.UsePoses {
		err = cmp.Or(narrow("start_id", &e.StartID, &goal.StartID), narrow("goal_id", &e.GoalID, &goal.GoalID))
		return goal, err
	}
	err = cmp.Or(finitePose("goal", &e.Goal, &goal.Goal), required(&e.UseStart, &goal.UseStart))
	if err == nil && goal.UseStart {
		err = finitePose("start", &e.Start, &goal.Start)
	}
	return goal, err
}

type computeRoute struct {
	routeEnds
	Route        bt.Out[nav2_msgs.Route]             `port:"route" help:"the route's nodes and edges"`
	Path         bt.Out[nav_msgs.Path]               `port:"path" help:"the route as a dense path"`
	PlanningTime bt.Out[builtin_interfaces.Duration] `port:"planning_time" help:"how long the search took"`
	planner[routeResult]
}

func (c catalog) newComputeRoute(n *bt.Node) *computeRoute {
	r := new(computeRoute)
	r.node, r.withdraw = n, func() { r.OnSuccess(new(routeResult)) }
	return r
}

func (r *computeRoute) OnTick(goal *routeGoal) (err error) {
	*goal, err = r.read()
	return err
}

func (r *computeRoute) OnSuccess(result *routeResult) bt.Status {
	r.Route.Set(result.Route)
	r.Path.Set(result.Path)
	r.PlanningTime.Set(result.PlanningTime)
	return bt.Success
}

// computeAndTrackRoute sends a new goal whenever an input in use changes.
type computeAndTrackRoute struct {
	routeEnds
	Route       bt.Out[nav2_msgs.Route]             `port:"route" help:"the route being tracked"`
	Path        bt.Out[nav_msgs.Path]               `port:"path" help:"the route as a dense path"`
	LastNode    bt.Out[uint16]                      `port:"last_node_id" help:"the graph node passed last"`
	NextNode    bt.Out[uint16]                      `port:"next_node_id" help:"the graph node ahead"`
	CurrentEdge bt.Out[uint16]                      `port:"current_edge_id" help:"the edge between them"`
	Rerouted    bt.Out[bool]                        `port:"rerouted" help:"whether the route has just changed"`
	Duration    bt.Out[builtin_interfaces.Duration] `port:"execution_duration" help:"how long the route took"`
	rosaction.ErrorPorts

	node *bt.Node
	sent routeGoal
}

func (t *computeAndTrackRoute) OnTick(goal *trackGoal) (err error) {
	t.sent, err = t.read()
	*goal = trackGoal(t.sent)
	return err
}

func (t *computeAndTrackRoute) OnWaitForResult(feedback *trackFeedback, goal *trackGoal) (update bool, err error) {
	if t.redirected() {
		return true, t.OnTick(goal)
	}
	if feedback != nil {
		t.report(feedback)
	}
	return false, nil
}

func (t *computeAndTrackRoute) redirected() bool {
	wanted, err := t.read()
	return err == nil && wanted != t.sent
}

func (t *computeAndTrackRoute) report(feedback *trackFeedback) {
	// The next feedback reuses this one's slices.
	route, path := feedback.Route, feedback.Path
	route.Nodes, route.Edges, path.Poses = slices.Clone(route.Nodes), slices.Clone(route.Edges), slices.Clone(path.Poses)
	t.Route.Set(route)
	t.Path.Set(path)
	t.LastNode.Set(feedback.LastNodeID)
	t.NextNode.Set(feedback.NextNodeID)
	t.CurrentEdge.Set(feedback.CurrentEdgeID)
	t.Rerouted.Set(feedback.Rerouted)
}

func (t *computeAndTrackRoute) finish(took builtin_interfaces.Duration) {
	t.report(new(trackFeedback))
	t.Duration.Set(took)
}

func (t *computeAndTrackRoute) OnSuccess(result *trackResult) bt.Status {
	if t.redirected() {
		return bt.Running
	}
	t.finish(result.ExecutionDuration)
	return bt.Success
}

func (t *computeAndTrackRoute) OnAborted(*trackResult) bt.Status {
	t.finish(builtin_interfaces.Duration{})
	return bt.Failure
}

func (t *computeAndTrackRoute) OnCancelled(*trackResult) bt.Status {
	t.finish(builtin_interfaces.Duration{})
	return bt.Success
}

// OnHalted leaves the route of a preempted goal in place, as a planner does.
func (t *computeAndTrackRoute) OnHalted() {
	if !t.node.Outdated() {
		t.finish(builtin_interfaces.Duration{})
	}
}
