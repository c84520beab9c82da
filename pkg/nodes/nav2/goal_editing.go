package nav2

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

var (
	errNoGoals    = errors.New("there are no goals")
	errEmptyRoute = errors.New("the route has no nodes")
)

func (c catalog) goalEditing() error {
	return errors.Join(
		bt.RegisterAction(c.registry, "AppendGoalPoseToGoals", "Adds a pose to the end of a list of goals.",
			func(n *bt.Node) (*appendGoal, error) { return &appendGoal{node: n}, nil }),
		bt.RegisterAction(c.registry, "GetNextFewGoals", "Outputs the first goals of a list.",
			func(n *bt.Node) (*getNextFewGoals, error) { return &getNextFewGoals{node: n}, nil }),
		bt.RegisterAction(c.registry, "ExtractRouteNodesAsGoals", "Turns the nodes of a route into a list of goals.",
			func(n *bt.Node) (*extractRouteNodes, error) { return &extractRouteNodes{node: n}, nil }),
	)
}

type appendGoal struct {
	Input  bt.In[nav_msgs.Goals]            `port:"input_goals" help:"the list"`
	Pose   bt.In[geometry_msgs.PoseStamped] `port:"goal_pose" help:"the pose to add"`
	Output bt.Out[nav_msgs.Goals]           `port:"output_goals" help:"the longer list"`

	node *bt.Node
}

func (a *appendGoal) Tick() (bt.Status, error) {
	var goals nav_msgs.Goals
	var pose geometry_msgs.PoseStamped
	if err := cmp.Or(optional(&a.Input, &goals), required(&a.Pose, &pose)); err != nil {
		return unreadable(a.node, err)
	}
	goals.Goals = append(slices.Clip(goals.Goals), pose)
	a.Output.Set(goals)
	return bt.Success, nil
}

type getNextFewGoals struct {
	Input  bt.In[nav_msgs.Goals]  `port:"input_goals" help:"the list"`
	Count  bt.In[int]             `port:"num_goals" help:"how many to take, at most"`
	Output bt.Out[nav_msgs.Goals] `port:"output_goals" help:"those goals"`

	node *bt.Node
}

func (g *getNextFewGoals) Tick() (bt.Status, error) {
	var goals nav_msgs.Goals
	var count int
	if err := cmp.Or(required(&g.Input, &goals), required(&g.Count, &count)); err != nil {
		return unreadable(g.node, err)
	}
	if count < 0 {
		return bt.Failure, fmt.Errorf("num_goals is %d, but cannot be negative", count)
	}
	if len(goals.Goals) == 0 {
		return g.node.Fail(errNoGoals), nil
	}
	goals.Goals = slices.Clip(goals.Goals[:min(count, len(goals.Goals))])
	g.Output.Set(goals)
	return bt.Success, nil
}

type extractRouteNodes struct {
	Route bt.In[nav2_msgs.Route] `port:"route" help:"the route"`
	Goals bt.Out[nav_msgs.Goals] `port:"goals" help:"a goal at each of its nodes"`

	node *bt.Node
}

func (e *extractRouteNodes) Tick() (bt.Status, error) {
	route, err := e.Route.Get()
	if err != nil {
		return unreadable(e.node, err)
	}
	if len(route.Nodes) == 0 {
		return e.node.Fail(errEmptyRoute), nil
	}
	goals := make([]geometry_msgs.PoseStamped, len(route.Nodes))
	for i, node := range route.Nodes {
		goals[i] = geometry_msgs.PoseStamped{Header: route.Header, Pose: geometry_msgs.Pose{
			Position:    geometry_msgs.Point{X: node.Position.X, Y: node.Position.Y},
			Orientation: geometry_msgs.Quaternion{W: 1},
		}}
	}
	e.Goals.Set(nav_msgs.Goals{Header: route.Header, Goals: goals})
	return bt.Success, nil
}
