package nav2

import (
	"cmp"
	"errors"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

var (
	errPathBlocked   = errors.New("the path is blocked")
	errPathOutdated  = errors.New("the path leads to an earlier goal")
	errPathUnchecked = errors.New("the planner could not check the path")
)

func (c catalog) pathValidation() error {
	const help = "Succeeds if the planner finds no obstacle on a path."
	common := func(n *bt.Node) pathCheck {
		return pathCheck{node: n, reportsSuccess: c.distro >= distro.Lyrical}
	}
	condition := service("IsPathValid", help+" Answers within the tick.", nav2_msgs.IsPathValidService(), "is_path_valid")
	condition.WithinTick, condition.FixedName = true, true
	return errors.Join(
		registerService(c, condition, func(n *bt.Node) *pathCheck { return new(common(n)) }, bt.WithDefault("max_cost", "253")),
		registerService(c, service("ValidatePath", help, nav2_msgs.IsPathValidService(), "is_path_valid"),
			func(n *bt.Node) *validatePath { return &validatePath{pathCheck: common(n)} }),
	)
}

// pathCheck is IsPathValid, and the base of ValidatePath.
type pathCheck struct {
	Path              bt.In[nav_msgs.Path] `port:"path" help:"path to check"`
	MaxCost           bt.In[uint32]        `port:"max_cost" default:"254" help:"the cost from which a cell blocks the path (from Kilted)"`
	UnknownIsObstacle bt.In[bool]          `port:"consider_unknown_as_obstacle" default:"false" help:"unexplored space blocks the path (from Kilted)"`

	node           *bt.Node
	reportsSuccess bool
}

func (p *pathCheck) OnTick(request *nav2_msgs.IsPathValidRequest) error {
	err := cmp.Or(required(&p.Path, &request.Path), narrow("max_cost", &p.MaxCost, &request.MaxCost),
		required(&p.UnknownIsObstacle, &request.ConsiderUnknownAsObstacle))
	if p.node.Outdated() && !p.node.AwaitsInput() {
		return errPathOutdated // which makes the tree replan
	}
	if err == nil && len(request.Path.Poses) == 0 {
		return errEmptyPath
	}
	return err
}

func (p *pathCheck) OnResponse(response *nav2_msgs.IsPathValidResponse) bt.Status {
	switch {
	case p.reportsSuccess && !response.Success:
		return p.node.Fail(errPathUnchecked)
	case !response.IsValid:
		return p.node.Fail(errPathBlocked)
	default:
		return bt.Success
	}
}

type validatePath struct {
	pathCheck
	Layer       bt.In[string]                       `port:"layer_name" default:"" help:"check one costmap layer instead of all (Lyrical)"`
	Footprint   bt.In[string]                       `port:"footprint" default:"" help:"polygon to check with, instead of the robot's (Lyrical)"`
	StopAtFirst bt.In[bool]                         `port:"stop_at_first_collision" default:"true" help:"report only the first collision (Lyrical)"`
	Lookahead   bt.In[float64]                      `port:"max_lookahead_distance" default:"-1.0" help:"metres of path to check; negative is all (Lyrical)"`
	Collisions  bt.Out[[]geometry_msgs.PoseStamped] `port:"collision_poses" help:"the poses that collide"`

	asked []geometry_msgs.PoseStamped
}

func (v *validatePath) OnTick(request *nav2_msgs.IsPathValidRequest) error {
	err := cmp.Or(v.pathCheck.OnTick(request), optional(&v.Layer, &request.LayerName), optional(&v.Footprint, &request.Footprint),
		required(&v.StopAtFirst, &request.StopAtFirstCollision), required(&v.Lookahead, &request.MaxLookaheadDistance))
	v.asked = request.Path.Poses
	return err
}

func (v *validatePath) OnResponse(response *nav2_msgs.IsPathValidResponse) bt.Status {
	var collisions []geometry_msgs.PoseStamped
	for _, index := range response.InvalidPoseIndices {
		if index >= 0 && int(index) < len(v.asked) {
			collisions = append(collisions, v.asked[index])
		}
	}
	v.Collisions.Set(collisions)
	return v.pathCheck.OnResponse(response)
}
