package nav2

import (
	"cmp"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func (c catalog) smoothPath() error {
	return registerAction(c, "SmoothPath", "Smooths a path.", stationary(nav2_msgs.SmoothPathAction(), "smooth_path"), portsOnly[smoothPath])
}

type smoothPath struct {
	Path            bt.In[nav_msgs.Path]  `port:"unsmoothed_path" help:"path to smooth"`
	Smoother        bt.In[string]         `port:"smoother_id" help:"smoother plugin to use"`
	MaxDuration     bt.In[float64]        `port:"max_smoothing_duration" default:"3.0" help:"time limit, in seconds"`
	CheckCollisions bt.In[bool]           `port:"check_for_collisions" default:"false" help:"fail if the result collides"`
	Smoothed        bt.Out[nav_msgs.Path] `port:"smoothed_path" help:"the result"`
	Took            bt.Out[float64]       `port:"smoothing_duration" help:"how long it took, in seconds"`
	Completed       bt.Out[bool]          `port:"was_completed" help:"whether it finished within the time limit"`
	rosaction.ErrorPorts
}

func (s *smoothPath) OnTick(goal *nav2_msgs.SmoothPathGoal) error {
	return cmp.Or(required(&s.Path, &goal.Path), finitePoses("the path", goal.Path.Poses...), optional(&s.Smoother, &goal.SmootherID),
		seconds("max_smoothing_duration", &s.MaxDuration, &goal.MaxSmoothingDuration),
		required(&s.CheckCollisions, &goal.CheckForCollisions))
}

func (s *smoothPath) OnSuccess(result *nav2_msgs.SmoothPathResult) bt.Status {
	s.Smoothed.Set(result.Path)
	s.Took.Set(result.SmoothingDuration.Std().Seconds())
	s.Completed.Set(result.WasCompleted)
	return bt.Success
}
