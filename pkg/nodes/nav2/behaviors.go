package nav2

import (
	"cmp"
	"errors"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func spinServer() rosaction.ActionSpec[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult] {
	return moving(nav2_msgs.SpinAction(), "spin")
}

func backUpServer() rosaction.ActionSpec[nav2_msgs.BackUpGoal, nav2_msgs.BackUpFeedback, nav2_msgs.BackUpResult] {
	return moving(nav2_msgs.BackUpAction(), "backup")
}

func driveOnHeadingServer() rosaction.ActionSpec[nav2_msgs.DriveOnHeadingGoal, nav2_msgs.DriveOnHeadingFeedback, nav2_msgs.DriveOnHeadingResult] {
	return moving(nav2_msgs.DriveOnHeadingAction(), "drive_on_heading")
}

func assistedTeleopServer() rosaction.ActionSpec[nav2_msgs.AssistedTeleopGoal, nav2_msgs.AssistedTeleopFeedback, nav2_msgs.AssistedTeleopResult] {
	spec := moving(nav2_msgs.AssistedTeleopAction(), "assisted_teleop")
	spec.CancelEndsRun = false
	return spec
}

func waitServer() rosaction.ActionSpec[nav2_msgs.WaitGoal, nav2_msgs.WaitFeedback, nav2_msgs.WaitResult] {
	return stationary(nav2_msgs.WaitAction(), "wait")
}

// behaviors registers the clients of Nav2's behavior server.
func (c catalog) behaviors() error {
	return errors.Join(
		registerAction(c, "Spin", "Turns the robot on the spot.", spinServer(), func(n *bt.Node) *spin { return &spin{node: n} }),
		registerAction(c, "BackUp", "Drives straight back. Counts as a recovery.", backUpServer(), func(n *bt.Node) *backUp { return &backUp{node: n} }),
		registerAction(c, "DriveOnHeading", "Drives straight ahead.", driveOnHeadingServer(), portsOnly[driveOnHeading]),
		registerAction(c, "AssistedTeleop", "Lets a person drive, with help to avoid collisions.", assistedTeleopServer(), func(n *bt.Node) *assistedTeleop { return &assistedTeleop{node: n} }),
		registerAction(c, "Wait", "Stands still for a while. Counts as a recovery.", waitServer(), func(n *bt.Node) *wait { return &wait{node: n} }),
	)
}

// manoeuvre holds the ports that Spin, BackUp and DriveOnHeading share.
type manoeuvre struct {
	Allowance bt.In[float64] `port:"time_allowance" default:"10.0" help:"seconds before it gives up"`
	Unchecked bt.In[bool]    `port:"disable_collision_checks" default:"false" help:"move even into obstacles (from Kilted)"`
}

func (m *manoeuvre) read(allowance *builtin_interfaces.Duration, unchecked *bool) error {
	return cmp.Or(seconds("time_allowance", &m.Allowance, allowance), required(&m.Unchecked, unchecked))
}

type spin struct {
	Angle      bt.In[float64] `port:"spin_dist" default:"1.57" help:"radians to turn; positive is to the left"`
	IsRecovery bt.In[bool]    `port:"is_recovery" default:"true" help:"count it as a recovery"`
	manoeuvre
	rosaction.ErrorPorts

	node *bt.Node
}

func (s *spin) OnTick(goal *nav2_msgs.SpinGoal) error {
	var isRecovery bool
	err := cmp.Or(finite("spin_dist", &s.Angle, &goal.TargetYaw), required(&s.IsRecovery, &isRecovery),
		s.read(&goal.TimeAllowance, &goal.DisableCollisionChecks))
	if err != nil || !isRecovery {
		return err
	}
	return countRecovery(s.node)
}

type backUp struct {
	Distance bt.In[float64] `port:"backup_dist" default:"0.15" help:"metres to back up"`
	Speed    bt.In[float64] `port:"backup_speed" default:"0.025" help:"metres a second"`
	manoeuvre
	rosaction.ErrorPorts

	node *bt.Node
}

func (b *backUp) OnTick(goal *nav2_msgs.BackUpGoal) error {
	if err := cmp.Or(finite("backup_dist", &b.Distance, &goal.Target.X), finite("backup_speed", &b.Speed, &goal.Speed),
		b.read(&goal.TimeAllowance, &goal.DisableCollisionChecks)); err != nil {
		return err
	}
	return countRecovery(b.node)
}

type driveOnHeading struct {
	Distance bt.In[float64] `port:"dist_to_travel" default:"0.15" help:"metres to drive"`
	Speed    bt.In[float64] `port:"speed" default:"0.025" help:"metres a second"`
	manoeuvre
	rosaction.ErrorPorts
}

func (d *driveOnHeading) OnTick(goal *nav2_msgs.DriveOnHeadingGoal) error {
	return cmp.Or(finite("dist_to_travel", &d.Distance, &goal.Target.X), finite("speed", &d.Speed, &goal.Speed),
		d.read(&goal.TimeAllowance, &goal.DisableCollisionChecks))
}

type assistedTeleop struct {
	Allowance  bt.In[float64] `port:"time_allowance" default:"10.0" help:"seconds that the person has"`
	IsRecovery bt.In[bool]    `port:"is_recovery" default:"false" help:"count it as a recovery, and fail if it is aborted"`
	rosaction.ErrorPorts

	node       *bt.Node
	isRecovery bool
}

func (a *assistedTeleop) OnTick(goal *nav2_msgs.AssistedTeleopGoal) error {
	err := cmp.Or(seconds("time_allowance", &a.Allowance, &goal.TimeAllowance), required(&a.IsRecovery, &a.isRecovery))
	if err != nil || !a.isRecovery {
		return err
	}
	return countRecovery(a.node)
}

// OnAborted forgives an abort outside recoveries: running out of time is how teleoperation ends.
func (a *assistedTeleop) OnAborted(*nav2_msgs.AssistedTeleopResult) bt.Status {
	if a.isRecovery {
		return bt.Failure
	}
	return bt.Success
}

// OnCancelled lets the tree go on: a cancel is how the person hands the robot back.
func (*assistedTeleop) OnCancelled(*nav2_msgs.AssistedTeleopResult) bt.Status { return bt.Success }

type wait struct {
	Duration bt.In[float64] `port:"wait_duration" default:"1.0" help:"seconds to wait; the sign is ignored"`
	rosaction.ErrorPorts

	node *bt.Node
}

func (w *wait) OnTick(goal *nav2_msgs.WaitGoal) error {
	if err := seconds("wait_duration", &w.Duration, &goal.Time); err != nil {
		return err
	}
	goal.Time = builtin_interfaces.DurationOf(goal.Time.Std().Abs())
	return countRecovery(w.node)
}
