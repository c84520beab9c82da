package nav2

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

type (
	toPoseGoal     = nav2_msgs.ComputePathToPoseGoal
	toPoseResult   = nav2_msgs.ComputePathToPoseResult
	viaPosesGoal   = nav2_msgs.ComputePathThroughPosesGoal
	viaPosesResult = nav2_msgs.ComputePathThroughPosesResult
)

func (c catalog) planners() error {
	return errors.Join(
		registerAction(c, "ComputePathToPose", "Plans a path to a pose.",
			stationary(nav2_msgs.ComputePathToPoseAction(), "compute_path_to_pose"), c.newComputePathToPose),
		registerAction(c, "ComputePathThroughPoses", "Plans a path through several poses.",
			stationary(nav2_msgs.ComputePathThroughPosesAction(), "compute_path_through_poses"), c.newComputePathThroughPoses),
	)
}

type computePathToPose struct {
	Goal      bt.In[geometry_msgs.PoseStamped]   `port:"goal" help:"where to plan to"`
	Start     bt.In[geometry_msgs.PoseStamped]   `port:"start" help:"where to plan from, instead of the robot's pose"`
	UseStart  bt.In[bool]                        `port:"use_start" help:"false ignores start"`
	Viapoints bt.In[[]geometry_msgs.PoseStamped] `port:"viapoints" help:"poses to pass on the way (Lyrical)"`
	Planner   bt.In[string]                      `port:"planner_id" default:"" help:"planner plugin to use"`
	Path      bt.Out[nav_msgs.Path]              `port:"path" help:"the plan; empty if there is none"`
	planner[toPoseResult]

	distro distro.Distro
}

func (c catalog) newComputePathToPose(n *bt.Node) *computePathToPose {
	p := &computePathToPose{distro: c.distro}
	p.node, p.withdraw = n, p.empty
	return p
}

func (p *computePathToPose) OnTick(goal *toPoseGoal) error {
	useStart, err := p.UseStart.GetOr(true)
	goal.UseStart = false
	if err == nil && useStart {
		err = given(&p.Start, &goal.Start, &goal.UseStart)
	}
	if err := cmp.Or(err, finitePose("goal", &p.Goal, &goal.Goal),
		optional(&p.Viapoints, &goal.Viapoints), optional(&p.Planner, &goal.PlannerID)); err != nil {
		return err
	}
	if len(goal.Viapoints) > 0 && p.distro < distro.Lyrical {
		return fmt.Errorf("the planner of %s cannot take viapoints: use ComputePathThroughPoses", p.distro)
	}
	return cmp.Or(finitePoses("start", goal.Start), finitePoses("viapoints", goal.Viapoints...))
}

func (p *computePathToPose) OnSuccess(result *toPoseResult) bt.Status {
	p.Path.Set(result.Path)
	return bt.Success
}

func (p *computePathToPose) empty() { p.Path.Set(nav_msgs.Path{}) }

type computePathThroughPoses struct {
	Goals       bt.In[nav_msgs.Goals]            `port:"goals" help:"poses to plan through, in order"`
	Start       bt.In[geometry_msgs.PoseStamped] `port:"start" help:"where to plan from, instead of the robot's pose"`
	Planner     bt.In[string]                    `port:"planner_id" default:"" help:"planner plugin to use"`
	Path        bt.Out[nav_msgs.Path]            `port:"path" help:"the plan; empty if there is none"`
	LastReached bt.Out[int]                      `port:"last_reached_index" help:"the last goal that a partial plan reaches, otherwise -1"`
	planner[viaPosesResult]

	distro distro.Distro
}

const allGoals = int(nav2_msgs.ComputePathThroughPosesResultAllGoals)

func (c catalog) newComputePathThroughPoses(n *bt.Node) *computePathThroughPoses {
	p := &computePathThroughPoses{distro: c.distro}
	p.node, p.withdraw = n, p.empty
	return p
}

func (p *computePathThroughPoses) OnTick(goal *viaPosesGoal) error {
	if err := cmp.Or(required(&p.Goals, &goal.Goals), given(&p.Start, &goal.Start, &goal.UseStart),
		optional(&p.Planner, &goal.PlannerID)); err != nil {
		return err
	}
	goal.GoalsList = goal.Goals.Goals
	return cmp.Or(finitePoses("goals", goal.GoalsList...), finitePoses("start", goal.Start))
}

func (p *computePathThroughPoses) OnSuccess(result *viaPosesResult) bt.Status {
	p.Path.Set(result.Path)
	if p.distro < distro.Lyrical {
		p.LastReached.Set(allGoals) // older planners make no partial plans
	} else {
		p.LastReached.Set(int(result.LastReachedIndex))
	}
	return bt.Success
}

func (p *computePathThroughPoses) empty() {
	p.Path.Set(nav_msgs.Path{})
	p.LastReached.Set(allGoals)
}

func (p *computePathThroughPoses) OnError(*rosaction.Error) bt.Status {
	p.LastReached.Set(allGoals)
	return bt.Failure
}
