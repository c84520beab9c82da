package nav2

import (
	"cmp"
	"errors"
	"math"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

const (
	// crashDeceleration, in m/s², is more than any robot brakes with.
	crashDeceleration = 10
	// odometryPatience is the least time that standing still waits for a second message.
	odometryPatience = time.Second
)

var (
	errNotStuck   = errors.New("the robot has not come to a sudden stop")
	errMoving     = errors.New("the robot is moving")
	errNoOdometry = errors.New("no odometry is arriving, so the robot may be moving")
)

func (c catalog) motionConditions() error {
	const stopHelp = "Fails if the robot is moving, and succeeds once it has stood still for a while."
	newStopCheck := func(n *bt.Node) (*stopCheck, error) {
		return &stopCheck{odometryReader: odometryReader{node: n, env: c.env}}, nil
	}
	return errors.Join(
		bt.RegisterCondition(c.registry, "IsStuck", "Succeeds if odometry shows the robot braking harder than 10 m/s², as in a collision.",
			func(n *bt.Node) (*isStuck, error) {
				return &isStuck{odometryReader{node: n, env: c.env}}, nil
			}),
		bt.RegisterCondition(c.registry, "IsStopped", stopHelp, newStopCheck),
		bt.RegisterStateful(c.registry, "CheckStopStatus", stopHelp, newStopCheck),
	)
}

// An odometryReader is a guard on the robot's odometry.
type odometryReader struct {
	node     *bt.Node
	env      *rosaction.Env
	odometry *Odometer
}

func (r *odometryReader) Init() (err error) {
	if r.odometry, err = Odometry(r.env); err == nil {
		r.env.Guard(r.node, r.odometry.subscription, rosaction.FirstMessageWait)
	}
	return err
}

func (r *odometryReader) Close() { r.env.Unguard(r.node) }

type isStuck struct{ odometryReader }

func (s *isStuck) Tick() (bt.Status, error) {
	return verdict(s.node, s.odometry.acceleration() < -crashDeceleration, errNotStuck)
}

// stopCheck is a condition on Kilted and an action on Lyrical. Silence is no
// proof of standing still, so odometry must keep arriving while it waits.
type stopCheck struct {
	Threshold bt.In[float64]      `port:"velocity_threshold" default:"0.01" help:"the velocity, on any axis, from which the robot is moving"`
	Duration  bt.In[milliseconds] `port:"duration_stopped" default:"1000" help:"milliseconds that it must stand still"`

	odometryReader
	heard uint64 // messages up to the start
	timer stopwatch
}

func (s *stopCheck) Tick() (bt.Status, error) {
	if s.node.Status() == bt.Running {
		return s.OnRunning()
	}
	return s.OnStart()
}

func (s *stopCheck) OnStart() (bt.Status, error) {
	if s.heard = s.odometry.update(); s.heard == 0 {
		return s.node.Fail(errNoOdometry), nil
	}
	s.timer.restart(s.node)
	return s.OnRunning()
}

func (s *stopCheck) OnRunning() (bt.Status, error) {
	var threshold float64
	var duration milliseconds
	if err := cmp.Or(required(&s.Threshold, &threshold), required(&s.Duration, &duration)); err != nil {
		return unreadable(s.node, err)
	}
	alive := s.odometry.update() > s.heard
	velocity, still := s.odometry.newest(), s.timer.elapsed(s.node)
	switch {
	case max(math.Abs(velocity.forward), math.Abs(velocity.sideways), math.Abs(velocity.turning)) >= threshold:
		return s.node.Fail(errMoving), nil
	case alive && still > duration.std():
		return bt.Success, nil
	case still > max(duration.std(), odometryPatience):
		return s.node.Fail(errNoOdometry), nil
	default:
		return bt.Running, nil
	}
}

func (*stopCheck) OnHalted() {}
func (*stopCheck) Repeats()  {}
