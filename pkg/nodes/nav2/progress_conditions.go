package nav2

import (
	"cmp"
	"errors"
	"math"

	"github.com/bt-navigator/bt_navigator/internal/pathgeom"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

var (
	errNotFarEnough = errors.New("the robot has not moved that far yet")
	errEmptyPath    = errors.New("the path is empty")
	errGoalFar      = errors.New("more of the path is left than proximity_threshold")
	errOffLeft      = errors.New("the robot is further left of the path than max_error_left")
	errOffRight     = errors.New("the robot is further right of the path than max_error_right")
	errOffHeading   = errors.New("the robot is turned further from the path than max_error_heading")
)

func (c catalog) progressConditions() error {
	return errors.Join(
		bt.RegisterCondition(c.registry, "DistanceTraveled", "Succeeds each time the robot has moved a distance, in a straight line.",
			located(c, func(n *bt.Node, robot framedLocator) *distanceTraveled {
				return &distanceTraveled{framedLocator: robot, node: n}
			})),
		bt.RegisterCondition(c.registry, "IsGoalNearby", "Succeeds if little of the path is left.",
			located(c, func(n *bt.Node, robot framedLocator) *isGoalNearby {
				return &isGoalNearby{framedLocator: robot, node: n}
			})),
		bt.RegisterCondition(c.registry, "IsWithinPathTrackingBounds", "Succeeds unless FollowPath's feedback shows the robot too far off its path.",
			func(n *bt.Node) (*isWithinBounds, error) { return &isWithinBounds{node: n}, nil }),
	)
}

type distanceTraveled struct {
	Distance bt.In[float64] `port:"distance" default:"1.0" help:"metres"`
	framedLocator

	node     *bt.Node
	origin   geometry_msgs.Point
	anchored bool
	polling  bt.Polling
}

func (d *distanceTraveled) Tick() (bt.Status, error) {
	d.anchored = d.polling.Continues(d.node) && d.anchored
	distance, err := d.Distance.Get()
	if err != nil {
		return unreadable(d.node, err)
	}
	robot, err := d.globalPose()
	if err != nil {
		return d.node.Fail(err), nil
	}
	here := robot.Pose.Position
	reached := d.anchored && pathgeom.Distance(d.origin, here) >= distance
	if reached || !d.anchored {
		d.origin, d.anchored = here, true
	}
	return verdict(d.node, reached, errNotFarEnough)
}

// A pathCursor remembers where on an unchanged path the robot was last found.
type pathCursor struct {
	path  pathWatch
	index int
}

// load reads the path, and reports whether it is a new one.
func (c *pathCursor) load(port *bt.In[nav_msgs.Path]) (changed bool, err error) {
	if changed, err = c.path.refresh(port); changed {
		c.index = 0
	}
	return changed, err
}

// find returns the index of the pose nearest to robot on a path that is not
// empty. A bounded search goes on from the last one, which keeps it on the right lap of a loop.
func (c *pathCursor) find(search pathgeom.Search, robot geometry_msgs.Pose) int {
	if isFinite(search.Within) {
		search.From = c.index
	}
	c.index = search.Nearest(c.path.value.Poses, robot)
	return c.index
}

type isGoalNearby struct {
	Path      bt.In[nav_msgs.Path] `port:"path" help:"the path being followed"`
	Threshold bt.In[float64]       `port:"proximity_threshold" default:"1.0" help:"metres of path below which the goal is near"`
	Window    bt.In[float64]       `port:"max_robot_pose_search_dist" default:"-1.0" help:"metres of path to search for the robot from where it last was; negative is all of it"`
	framedLocator

	node     *bt.Node
	cursor   pathCursor
	progress pathgeom.Progress
}

func (g *isGoalNearby) Tick() (bt.Status, error) {
	changed, err := g.cursor.load(&g.Path)
	path := &g.cursor.path.value
	if changed {
		g.progress.SetPath(path.Poses)
	}
	var threshold, window float64
	if err := cmp.Or(err, required(&g.Threshold, &threshold), required(&g.Window, &window)); err != nil {
		return unreadable(g.node, err)
	}
	if len(path.Poses) == 0 {
		return g.node.Fail(errEmptyPath), nil
	}
	robot, err := g.poseBeside(path.Header)
	if err != nil {
		return g.node.Fail(err), nil
	}
	if window < 0 {
		window = math.Inf(1)
	}
	nearest := g.cursor.find(pathgeom.Search{Within: window}, robot.Pose)
	return verdict(g.node, g.progress.From(nearest) < threshold, errGoalFar)
}

func (g *isGoalNearby) Reset() { g.cursor.index = 0 }

type isWithinBounds struct {
	Feedback bt.In[nav2_msgs.TrackingFeedback] `port:"tracking_feedback" help:"from FollowPath"`
	Left     bt.In[float64]                    `port:"max_error_left" default:"0.5" help:"metres"`
	Right    bt.In[float64]                    `port:"max_error_right" default:"0.5" help:"metres"`
	Heading  bt.In[float64]                    `port:"max_error_heading" default:"3.14" help:"radians"`

	node *bt.Node
}

func (b *isWithinBounds) Tick() (bt.Status, error) {
	var feedback nav2_msgs.TrackingFeedback
	var left, right, heading float64
	if err := cmp.Or(optional(&b.Feedback, &feedback),
		required(&b.Left, &left), required(&b.Right, &right), required(&b.Heading, &heading)); err != nil {
		return unreadable(b.node, err)
	}
	offset, limit, reason := float64(feedback.PositionTrackingError), left, errOffLeft
	if offset < 0 {
		limit, reason = right, errOffRight
	}
	if math.Abs(offset) <= math.Abs(limit) {
		return verdict(b.node, math.Abs(float64(feedback.HeadingTrackingError)) <= math.Abs(heading), errOffHeading)
	}
	return b.node.Fail(reason), nil
}
