package nav2

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/bt-navigator/bt_navigator/internal/pathgeom"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

func (c catalog) throttles() error {
	return errors.Join(
		bt.RegisterDecorator(c.registry, "RateController", "Runs its child at most hz times a second, and is RUNNING in between.",
			func(n *bt.Node) (*rateController, error) { return &rateController{throttle: throttle{node: n}}, nil }),
		bt.RegisterDecorator(c.registry, "DistanceController", "Runs its child each time the robot has moved a distance, and is RUNNING in between.",
			func(n *bt.Node) (*distanceController, error) {
				robot, err := c.newLocator()
				return &distanceController{throttle: throttle{node: n}, framedLocator: framedLocator{locator: robot}}, err
			}),
		bt.RegisterDecorator(c.registry, "SpeedController", "Runs its child more often the faster the robot goes, and is RUNNING in between.",
			func(n *bt.Node) (*speedController, error) {
				odometry, err := Odometry(c.env)
				return &speedController{throttle: throttle{node: n}, goalWatch: newGoalWatch(n), odometry: odometry}, err
			}),
		bt.RegisterDecorator(c.registry, "GoalUpdatedController", "Runs its child at the start and whenever the goal changes, and is RUNNING in between.",
			func(n *bt.Node) (*goalUpdatedController, error) {
				return &goalUpdatedController{throttle: throttle{node: n}, goalWatch: newGoalWatch(n)}, nil
			}),
	)
}

// A throttle is the part common to decorators that run their child now and
// then: always on their first tick, and to its end once it has started.
//
// A new goal starts the child over at once, or as soon as what it builds on, such as a route, has been replaced.
type throttle struct {
	node      *bt.Node
	owed      bool // the child is to run, whatever the decorator's own rule says
	preempted bool
}

// begin opens a tick, and reports whether the decorator is starting afresh.
func (t *throttle) begin() (afresh bool) {
	preempted := t.node.Preempted()
	if afresh = preempted || t.node.Status() == bt.Idle; afresh {
		t.owed, t.preempted = true, preempted
	}
	if preempted {
		t.node.DropWork()
	}
	t.node.SetStatus(bt.Running)
	return afresh
}

// tickIf ticks the child if it is due, owed a run or in the middle of one.
func (t *throttle) tickIf(due bool) (bt.Status, error) {
	if t.preempted = t.preempted && t.node.AwaitsInput(); t.preempted {
		return bt.Running, nil
	}
	child := onlyChild(t.node)
	if !due && !t.owed && child.Status() != bt.Running {
		return bt.Running, nil
	}
	t.owed = false
	return child.Tick()
}

func (t *throttle) Halt() { t.node.ResetChildren() }

// rateController counts its period from the child's last SUCCESS.
type rateController struct {
	Hz bt.In[float64] `port:"hz" default:"10.0" help:"runs a second"`
	throttle

	period float64 // in seconds; infinite at 0 Hz
	timer  stopwatch
}

func (r *rateController) Tick() (bt.Status, error) {
	if r.begin() {
		hz, err := r.Hz.Get()
		if err != nil {
			return bt.Failure, err
		}
		r.period = 1 / hz
		r.timer.restart(r.node)
	}
	status, err := r.tickIf(r.timer.elapsed(r.node).Seconds() >= r.period)
	if status == bt.Success {
		r.timer.restart(r.node)
	}
	return status, err
}

// distanceController measures in a straight line from where the child last succeeded.
type distanceController struct {
	Distance bt.In[float64] `port:"distance" default:"1.0" help:"metres between runs"`
	framedLocator
	throttle

	origin geometry_msgs.Point
}

func (d *distanceController) Tick() (bt.Status, error) {
	distance, err := d.Distance.Get()
	if err != nil {
		return bt.Failure, err
	}
	robot, err := d.globalPose()
	if err != nil {
		d.Halt()
		return d.node.Fail(err), nil
	}
	here := robot.Pose.Position
	if d.begin() {
		d.origin = here
	}
	status, err := d.tickIf(pathgeom.Distance(d.origin, here) >= distance)
	if status == bt.Success {
		d.origin = here
	}
	return status, err
}

// speedController picks its rate anew at the end of each period, and starts from the highest for a new goal.
type speedController struct {
	MinRate  bt.In[float64] `port:"min_rate" default:"0.1" help:"runs a second at min_speed"`
	MaxRate  bt.In[float64] `port:"max_rate" default:"1.0" help:"runs a second at max_speed"`
	MinSpeed bt.In[float64] `port:"min_speed" default:"0.0" help:"metres a second"`
	MaxSpeed bt.In[float64] `port:"max_speed" default:"0.5" help:"metres a second"`
	goalWatch
	throttle

	odometry *Odometer
	rate     float64
	timer    stopwatch
}

type rateScale struct{ minRate, maxRate, minSpeed, maxSpeed float64 }

func (s rateScale) at(speed float64) float64 {
	switch {
	case speed >= s.maxSpeed:
		return s.maxRate
	case speed > s.minSpeed:
		return s.minRate + (s.maxRate-s.minRate)*(speed-s.minSpeed)/(s.maxSpeed-s.minSpeed)
	default:
		return s.minRate
	}
}

func (s *speedController) scale() (scale rateScale, err error) {
	err = cmp.Or(required(&s.MinRate, &scale.minRate), required(&s.MaxRate, &scale.maxRate),
		required(&s.MinSpeed, &scale.minSpeed), required(&s.MaxSpeed, &scale.maxSpeed))
	if positive := scale.minRate > 0 && scale.maxRate > 0; err == nil && !positive {
		err = fmt.Errorf("min_rate and max_rate must be above 0, but are %v and %v", scale.minRate, scale.maxRate)
	}
	return scale, err
}

// Init refuses bad rates at load, unless they are yet to come from the blackboard.
func (s *speedController) Init() error {
	if _, err := s.scale(); !errors.Is(err, bt.ErrUnset) {
		return err
	}
	return nil
}

func (s *speedController) Tick() (bt.Status, error) {
	scale, scaleErr := s.scale()
	changed, goalErr := s.goalChanged()
	if err := cmp.Or(scaleErr, goalErr); err != nil {
		return bt.Failure, err
	}
	switch {
	case s.begin() || changed:
		s.rate = scale.maxRate
	case s.timer.elapsed(s.node).Seconds() >= 1/s.rate:
		s.rate = scale.at(s.odometry.Speed())
	default:
		return s.tickIf(false)
	}
	s.timer.restart(s.node)
	return s.tickIf(true)
}

type goalUpdatedController struct {
	goalWatch
	throttle
}

func (g *goalUpdatedController) Tick() (bt.Status, error) {
	changed, err := g.goalChanged()
	if err != nil {
		return bt.Failure, err
	}
	g.begin()
	return g.tickIf(changed)
}
