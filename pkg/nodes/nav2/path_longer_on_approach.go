package nav2

import (
	"cmp"

	"github.com/bt-navigator/bt_navigator/internal/pathgeom"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

func (c catalog) pathLongerOnApproach() error {
	return bt.RegisterDecorator(c.registry, "PathLongerOnApproach",
		"Runs its child when the path to a nearby goal suddenly gets much longer, and otherwise succeeds.",
		func(n *bt.Node) (*pathLongerOnApproach, error) { return &pathLongerOnApproach{node: n}, nil })
}

type pathLongerOnApproach struct {
	Path      bt.In[nav_msgs.Path] `port:"path" help:"the path being followed"`
	Proximity bt.In[float64]       `port:"prox_len" default:"3.0" help:"metres of path below which the goal is near"`
	Factor    bt.In[float64]       `port:"length_factor" default:"2.0" help:"how many times longer the new path must be"`

	node     *bt.Node
	path     pathWatch
	current  pathOutline
	accepted pathOutline // stays behind while the child runs
}

type pathOutline struct {
	poses  int
	length float64
	end    geometry_msgs.Pose
}

func outlineOf(poses []geometry_msgs.PoseStamped) pathOutline {
	if len(poses) == 0 {
		return pathOutline{}
	}
	return pathOutline{poses: len(poses), length: pathgeom.Length(poses), end: poses[len(poses)-1].Pose}
}

func (p *pathLongerOnApproach) Tick() (bt.Status, error) {
	changed, err := p.path.refresh(&p.Path)
	var proximity, factor float64
	if err := cmp.Or(err, required(&p.Proximity, &proximity), required(&p.Factor, &factor)); err != nil {
		return bt.Failure, err
	}
	if changed {
		p.current = outlineOf(p.path.value.Poses)
	}
	old, status := p.accepted, bt.Success
	replanned := old.poses > 0 && p.current.poses > 0 && old.poses != p.current.poses && old.end == p.current.end
	if replanned && old.length < proximity && p.current.length > factor*old.length {
		p.node.SetStatus(bt.Running)
		if status, err = onlyChild(p.node).Tick(); err != nil || status == bt.Running || status == bt.Skipped {
			return status, err
		}
	}
	p.accepted = p.current
	p.Halt() // the way may have cleared while the child was still waiting
	return status, nil
}

func (p *pathLongerOnApproach) Halt()  { p.node.ResetChildren() }
func (p *pathLongerOnApproach) Reset() { p.accepted = pathOutline{} }
