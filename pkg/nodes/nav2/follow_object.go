package nav2

import (
	"cmp"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func followObjectServer() rosaction.ActionSpec[nav2_msgs.FollowObjectGoal, nav2_msgs.FollowObjectFeedback, nav2_msgs.FollowObjectResult] {
	return moving(nav2_msgs.FollowObjectAction(), "follow_object")
}

func (c catalog) followObject() error {
	return registerAction(c, "FollowObject", "Follows a moving object at a distance.", followObjectServer(), portsOnly[followObject])
}

type followObject struct {
	Topic       bt.In[string]                       `port:"pose_topic" default:"dynamic_pose" help:"topic of the object's pose"`
	Frame       bt.In[string]                       `port:"tracked_frame" help:"the object's frame, instead of a topic"`
	MaxDuration bt.In[float64]                      `port:"max_duration" default:"0.0" help:"seconds to follow for; 0 is no limit"`
	Elapsed     bt.Out[builtin_interfaces.Duration] `port:"total_elapsed_time" help:"how long it followed"`
	rosaction.ErrorPorts
}

func (f *followObject) OnTick(goal *nav2_msgs.FollowObjectGoal) error {
	return cmp.Or(optional(&f.Topic, &goal.PoseTopic), optional(&f.Frame, &goal.TrackedFrame),
		seconds("max_duration", &f.MaxDuration, &goal.MaxDuration))
}

func (f *followObject) OnSuccess(result *nav2_msgs.FollowObjectResult) bt.Status {
	f.Elapsed.Set(result.TotalElapsedTime)
	return bt.Success
}

func (f *followObject) OnCancelled(result *nav2_msgs.FollowObjectResult) bt.Status {
	return f.OnSuccess(result)
}

func (f *followObject) OnAborted(result *nav2_msgs.FollowObjectResult) bt.Status {
	f.Elapsed.Set(result.TotalElapsedTime)
	return bt.Failure
}
