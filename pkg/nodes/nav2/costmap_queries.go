package nav2

import (
	"cmp"
	"errors"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

const (
	costService = "/global_costmap/get_cost_global_costmap"
	unknownCost = 255
)

var (
	errNoCosts  = errors.New("the costmap could not give the cost of every pose")
	errPoseFree = errors.New("the pose is free")
)

func (c catalog) costmapQueries() error {
	return errors.Join(
		registerService(c, service("CheckPoseOccupancy", "Succeeds if a pose is occupied in a costmap.", nav2_msgs.GetCostsService(), costService),
			func(n *bt.Node) *checkPoseOccupancy { return &checkPoseOccupancy{costQuery: costQuery{node: n}} }),
		registerService(c, service("RemoveInCollisionGoals", "Drops the goals that are occupied in a costmap.", nav2_msgs.GetCostsService(), costService),
			func(n *bt.Node) *removeInCollisionGoals {
				return &removeInCollisionGoals{costQuery: costQuery{node: n}}
			}),
	)
}

type costQuery struct {
	Threshold         bt.In[float64] `port:"cost_threshold" default:"254.0" help:"the cost from which a pose is occupied"`
	UseFootprint      bt.In[bool]    `port:"use_footprint" default:"true" help:"take the robot's whole footprint instead of one cell"`
	UnknownIsObstacle bt.In[bool]    `port:"consider_unknown_as_obstacle" default:"false" help:"unexplored space is occupied"`

	node              *bt.Node
	threshold         float64
	unknownIsObstacle bool
}

func (q *costQuery) ask(request *nav2_msgs.GetCostsRequest, poses ...geometry_msgs.PoseStamped) error {
	request.Poses = poses
	return cmp.Or(finitePoses("the query", poses...), required(&q.UseFootprint, &request.UseFootprint),
		required(&q.Threshold, &q.threshold), required(&q.UnknownIsObstacle, &q.unknownIsObstacle))
}

func (q *costQuery) free(cost float32) bool {
	return float64(cost) < q.threshold || cost == unknownCost && !q.unknownIsObstacle
}

type checkPoseOccupancy struct {
	Pose bt.In[geometry_msgs.PoseStamped] `port:"pose" help:"the pose"`
	costQuery
}

func (c *checkPoseOccupancy) OnTick(request *nav2_msgs.GetCostsRequest) error {
	pose, err := c.Pose.Get()
	return cmp.Or(err, c.ask(request, pose))
}

func (c *checkPoseOccupancy) OnResponse(response *nav2_msgs.GetCostsResponse) bt.Status {
	switch {
	case !response.Success || len(response.Costs) != 1:
		return c.node.Fail(errNoCosts)
	case c.free(response.Costs[0]):
		return c.node.Fail(errPoseFree)
	default:
		return bt.Success
	}
}

type removeInCollisionGoals struct {
	goalFilter
	costQuery

	asked nav_msgs.Goals
}

func (r *removeInCollisionGoals) OnTick(request *nav2_msgs.GetCostsRequest) error {
	if err := required(&r.Input, &r.asked); err != nil {
		return err
	}
	if len(r.asked.Goals) == 0 {
		r.Output.Set(r.asked)
		return errNoGoals
	}
	return r.ask(request, r.asked.Goals...)
}

func (r *removeInCollisionGoals) OnResponse(response *nav2_msgs.GetCostsResponse) bt.Status {
	if !response.Success || len(response.Costs) != len(r.asked.Goals) {
		r.Output.Set(r.asked)
		return r.node.Fail(errNoCosts)
	}
	kept := nav_msgs.Goals{Header: r.asked.Header}
	var dropped []geometry_msgs.PoseStamped
	for i, goal := range r.asked.Goals {
		if r.free(response.Costs[i]) {
			kept.Goals = append(kept.Goals, goal)
		} else {
			dropped = append(dropped, goal)
		}
	}
	if err := r.output(kept, dropped, nav2_msgs.WaypointStatusSkipped); err != nil {
		return r.node.Fail(err)
	}
	return bt.Success
}
