package nav2

import (
	"cmp"
	"errors"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

var errNotCleared = errors.New("the costmap was not cleared: does it have the layers named in plugins?")

func (c catalog) costmapClearing() error {
	common := func(n *bt.Node) clearing { return clearing{node: n, reportsSuccess: c.distro >= distro.Lyrical} }
	return errors.Join(
		registerService(c, service("ClearEntireCostmap", "Clears a costmap. Counts as a recovery.", nav2_msgs.ClearEntireCostmapService(), ""),
			func(n *bt.Node) *clearEntirely { return &clearEntirely{common(n)} }),
		registerService(c, service("ClearCostmapExceptRegion", "Clears a costmap except around the robot. Counts as a recovery.", nav2_msgs.ClearCostmapExceptRegionService(), ""),
			func(n *bt.Node) *clearExceptRegion { return &clearExceptRegion{clearing: common(n)} }),
		registerService(c, service("ClearCostmapAroundRobot", "Clears a costmap around the robot. Counts as a recovery.", nav2_msgs.ClearCostmapAroundRobotService(), ""),
			func(n *bt.Node) *clearAroundRobot { return &clearAroundRobot{clearing: common(n)} }),
		registerService(c, service("ClearCostmapAroundPose", "Clears a costmap around a pose. Counts as a recovery.", nav2_msgs.ClearCostmapAroundPoseService(), ""),
			func(n *bt.Node) *clearAroundPose { return &clearAroundPose{clearing: common(n)} }),
	)
}

// clearing is what the four ways to clear a costmap share.
type clearing struct {
	Layers bt.In[[]string] `port:"plugins" help:"layers to clear, as a;b;c, instead of all (Lyrical)"`

	node           *bt.Node
	reportsSuccess bool
}

// begin finishes a request whose other ports were read with the given error.
func (c *clearing) begin(layers *[]string, err error) error {
	if err := cmp.Or(err, optional(&c.Layers, layers)); err != nil {
		return err
	}
	return countRecovery(c.node)
}

func (c *clearing) end(success bool) bt.Status {
	if c.reportsSuccess && !success {
		return c.node.Fail(errNotCleared)
	}
	return bt.Success
}

type clearEntirely struct{ clearing }

func (c *clearEntirely) OnTick(request *nav2_msgs.ClearEntireCostmapRequest) error {
	return c.begin(&request.Plugins, nil)
}

func (c *clearEntirely) OnResponse(response *nav2_msgs.ClearEntireCostmapResponse) bt.Status {
	return c.end(response.Success)
}

type clearExceptRegion struct {
	Size bt.In[float64] `port:"reset_distance" default:"1.0" help:"size of the square to keep, in metres"`
	clearing
}

func (c *clearExceptRegion) OnTick(request *nav2_msgs.ClearCostmapExceptRegionRequest) error {
	return c.begin(&request.Plugins, finite("reset_distance", &c.Size, &request.ResetDistance))
}

func (c *clearExceptRegion) OnResponse(response *nav2_msgs.ClearCostmapExceptRegionResponse) bt.Status {
	return c.end(response.Success)
}

type clearAroundRobot struct {
	Size bt.In[float64] `port:"reset_distance" default:"1.0" help:"size of the square to clear, in metres"`
	clearing
}

func (c *clearAroundRobot) OnTick(request *nav2_msgs.ClearCostmapAroundRobotRequest) error {
	return c.begin(&request.Plugins, finite("reset_distance", &c.Size, &request.ResetDistance))
}

func (c *clearAroundRobot) OnResponse(response *nav2_msgs.ClearCostmapAroundRobotResponse) bt.Status {
	return c.end(response.Success)
}

type clearAroundPose struct {
	Pose bt.In[geometry_msgs.PoseStamped] `port:"pose" help:"centre of the square"`
	Size bt.In[float64]                   `port:"reset_distance" default:"1.0" help:"size of the square to clear, in metres"`
	clearing
}

func (c *clearAroundPose) OnTick(request *nav2_msgs.ClearCostmapAroundPoseRequest) error {
	return c.begin(&request.Plugins,
		cmp.Or(finitePose("pose", &c.Pose, &request.Pose), finite("reset_distance", &c.Size, &request.ResetDistance)))
}

func (c *clearAroundPose) OnResponse(response *nav2_msgs.ClearCostmapAroundPoseResponse) bt.Status {
	return c.end(response.Success)
}
