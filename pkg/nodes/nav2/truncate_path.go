package nav2

import (
	"cmp"
	"errors"
	"math"

	"github.com/bt-navigator/bt_navigator/internal/pathgeom"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func (c catalog) truncation() error {
	return errors.Join(
		bt.RegisterAction(c.registry, "TruncatePath", "Ends a path short of its goal, facing it.",
			func(n *bt.Node) (*truncatePath, error) { return &truncatePath{node: n}, nil }),
		bt.RegisterAction(c.registry, "TruncatePathLocal", "Cuts out the stretch of a path around the robot.",
			func(n *bt.Node) (*truncatePathLocal, error) {
				robot, err := c.newLocator()
				return &truncatePathLocal{locator: robot, node: n, distro: c.distro}, err
			}),
	)
}

type truncatePath struct {
	Input    bt.In[nav_msgs.Path]  `port:"input_path" help:"the whole path"`
	Distance bt.In[float64]        `port:"distance" default:"1.0" help:"metres to stay from its end"`
	Output   bt.Out[nav_msgs.Path] `port:"output_path" help:"the shorter path"`

	node *bt.Node
}

func (t *truncatePath) Tick() (bt.Status, error) {
	var path nav_msgs.Path
	var distance float64
	if err := cmp.Or(optional(&t.Input, &path), required(&t.Distance, &distance)); err != nil {
		return unreadable(t.node, err)
	}
	t.Output.Set(nav_msgs.Path{Header: path.Header, Poses: pathgeom.StopShort(path.Poses, distance)})
	return bt.Success, nil
}

type truncatePathLocal struct {
	Input      bt.In[nav_msgs.Path]             `port:"input_path" help:"the whole path"`
	Ahead      bt.In[float64]                   `port:"distance_forward" default:"8.0" help:"metres to keep ahead; negative keeps the rest"`
	Behind     bt.In[float64]                   `port:"distance_backward" default:"4.0" help:"metres to keep behind"`
	Pose       bt.In[geometry_msgs.PoseStamped] `port:"pose" help:"pose to cut around, in the path's frame, instead of the robot's"`
	TurnWeight bt.In[float64]                   `port:"angular_distance_weight" default:"0.0" help:"metres that a radian counts for in finding the nearest pose"`
	Window     bt.In[float64]                   `port:"max_robot_pose_search_dist" default:"inf" help:"metres of path to search for the robot from where it last was"`
	RobotFrame bt.In[string]                    `port:"robot_frame" help:"the older name of robot_base_frame"`
	Tolerance  bt.In[float64]                   `port:"transform_tolerance" default:"0.2" help:"ignored: the latest transform is used without waiting"`
	Output     bt.Out[nav_msgs.Path]            `port:"output_path" help:"the stretch"`
	locator

	node   *bt.Node
	distro distro.Distro
	cursor pathCursor
}

func (t *truncatePathLocal) Tick() (bt.Status, error) {
	search := pathgeom.Search{FirstOfEquals: t.distro == distro.Humble}
	var ahead, behind float64
	_, err := t.cursor.load(&t.Input)
	if err := cmp.Or(err, required(&t.Ahead, &ahead), required(&t.Behind, &behind),
		required(&t.TurnWeight, &search.TurnWeight), required(&t.Window, &search.Within)); err != nil {
		return unreadable(t.node, err)
	}
	path := t.cursor.path.value
	centre, err := t.centre(path.Header.FrameID)
	if err != nil {
		return t.node.Fail(err), nil
	}
	if ahead < 0 {
		ahead = math.Inf(1)
	}
	if len(path.Poses) > 0 {
		first, end := pathgeom.Around(path.Poses, t.cursor.find(search, centre.Pose), behind, ahead)
		path.Poses = path.Poses[first:end:end]
	}
	t.Output.Set(path)
	return bt.Success, nil
}

var errPathWithoutFrame = errors.New("there is no path yet, or it names no frame")

func (t *truncatePathLocal) centre(frame string) (geometry_msgs.PoseStamped, error) {
	pose, err := t.Pose.Get()
	if !errors.Is(err, bt.ErrUnset) {
		return pose, err
	}
	if frame == "" {
		return pose, errPathWithoutFrame
	}
	older, olderErr := frameOr(&t.RobotFrame, t.settings.RobotBaseFrame)
	base, baseErr := frameOr(&t.BaseFrame, older)
	if err := cmp.Or(olderErr, baseErr); err != nil {
		return pose, err
	}
	return t.transforms.PoseOf(base, frame)
}

func (t *truncatePathLocal) Reset() { t.cursor.index = 0 }
