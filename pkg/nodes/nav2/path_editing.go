package nav2

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

var errBothPathsEmpty = errors.New("both paths are empty")

func (c catalog) pathEditing() error {
	return errors.Join(
		bt.RegisterAction(c.registry, "GetPoseFromPath", "Outputs one pose of a path.",
			func(n *bt.Node) (*getPoseFromPath, error) { return &getPoseFromPath{node: n}, nil }),
		bt.RegisterAction(c.registry, "ConcatenatePaths", "Joins two paths.",
			func(n *bt.Node) (*concatenatePaths, error) { return &concatenatePaths{node: n}, nil }),
	)
}

type getPoseFromPath struct {
	Path  bt.In[nav_msgs.Path]              `port:"path" help:"the path"`
	Index bt.In[int]                        `port:"index" default:"0" help:"which pose; -1 is the last"`
	Pose  bt.Out[geometry_msgs.PoseStamped] `port:"pose" help:"that pose"`

	node *bt.Node
}

func (g *getPoseFromPath) Tick() (bt.Status, error) {
	var path nav_msgs.Path
	var index int
	if err := cmp.Or(required(&g.Path, &path), required(&g.Index, &index)); err != nil {
		return unreadable(g.node, err)
	}
	count := len(path.Poses)
	if index < -count || index >= count {
		return g.node.Fail(fmt.Errorf("a path of %d poses has none at index %d", count, index)), nil
	}
	pose := path.Poses[(index+count)%count]
	pose.Header.FrameID = cmp.Or(pose.Header.FrameID, path.Header.FrameID)
	g.Pose.Set(pose)
	return bt.Success, nil
}

type concatenatePaths struct {
	First  bt.In[nav_msgs.Path]  `port:"input_path1" help:"the first part"`
	Second bt.In[nav_msgs.Path]  `port:"input_path2" help:"the second part"`
	Joined bt.Out[nav_msgs.Path] `port:"output_path" help:"one after the other"`

	node *bt.Node
}

func (c *concatenatePaths) Tick() (bt.Status, error) {
	var first, second nav_msgs.Path
	if err := cmp.Or(optional(&c.First, &first), optional(&c.Second, &second)); err != nil {
		return bt.Failure, err
	}
	if len(first.Poses)+len(second.Poses) == 0 {
		return c.node.Fail(errBothPathsEmpty), nil
	}
	c.Joined.Set(nav_msgs.Path{Header: cmp.Or(first.Header, second.Header), Poses: slices.Concat(first.Poses, second.Poses)})
	return bt.Success, nil
}
