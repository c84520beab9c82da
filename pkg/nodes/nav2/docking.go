package nav2

import (
	"cmp"
	"errors"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func (c catalog) docking() error {
	return errors.Join(
		registerAction(c, "DockRobot", "Drives the robot onto a dock.", moving(nav2_msgs.DockRobotAction(), "dock_robot"), portsOnly[dockRobot]),
		registerAction(c, "UndockRobot", "Drives the robot off its dock.", moving(nav2_msgs.UndockRobotAction(), "undock_robot"), portsOnly[undockRobot]),
	)
}

type dockRobot struct {
	UseID          bt.In[bool]                      `port:"use_dock_id" default:"true" help:"name the dock by dock_id instead of dock_pose and dock_type"`
	ID             bt.In[string]                    `port:"dock_id" help:"the dock's name in the dock database"`
	Pose           bt.In[geometry_msgs.PoseStamped] `port:"dock_pose" help:"where the dock is"`
	Type           bt.In[string]                    `port:"dock_type" help:"dock plugin to use"`
	MaxStagingTime bt.In[float64]                   `port:"max_staging_time" default:"1000.0" help:"seconds allowed for reaching the staging pose"`
	Navigate       bt.In[bool]                      `port:"navigate_to_staging_pose" default:"true" help:"navigate to the staging pose first"`
	Docked         bt.Out[bool]                     `port:"success" help:"whether the robot docked"`
	Retries        bt.Out[uint16]                   `port:"num_retries" help:"how often it had to try again"`
	rosaction.ErrorPorts
}

func (d *dockRobot) OnTick(goal *nav2_msgs.DockRobotGoal) error {
	d.Docked.Set(false)
	if err := cmp.Or(required(&d.UseID, &goal.UseDockID), required(&d.Navigate, &goal.NavigateToStagingPose),
		finite("max_staging_time", &d.MaxStagingTime, &goal.MaxStagingTime)); err != nil {
		return err
	}
	if goal.UseDockID {
		return required(&d.ID, &goal.DockID)
	}
	return cmp.Or(finitePose("dock_pose", &d.Pose, &goal.DockPose), optional(&d.Type, &goal.DockType))
}

func (d *dockRobot) OnSuccess(result *nav2_msgs.DockRobotResult) bt.Status {
	d.Docked.Set(result.Success)
	d.Retries.Set(result.NumRetries)
	return bt.Success
}

// OnAborted leaves success false: the field defaults to true, also in a result that nobody filled.
func (d *dockRobot) OnAborted(result *nav2_msgs.DockRobotResult) bt.Status {
	d.Retries.Set(result.NumRetries)
	return bt.Failure
}

type undockRobot struct {
	Type     bt.In[string]  `port:"dock_type" help:"dock plugin to use, if the server did not dock the robot itself"`
	MaxTime  bt.In[float64] `port:"max_undocking_time" default:"30.0" help:"seconds allowed for getting back to the staging pose"`
	Undocked bt.Out[bool]   `port:"success" help:"whether the robot undocked"`
	rosaction.ErrorPorts
}

func (u *undockRobot) OnTick(goal *nav2_msgs.UndockRobotGoal) error {
	u.Undocked.Set(false)
	return cmp.Or(optional(&u.Type, &goal.DockType), finite("max_undocking_time", &u.MaxTime, &goal.MaxUndockingTime))
}

func (u *undockRobot) OnSuccess(result *nav2_msgs.UndockRobotResult) bt.Status {
	u.Undocked.Set(result.Success)
	return bt.Success
}
