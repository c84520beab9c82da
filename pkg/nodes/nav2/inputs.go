package nav2

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// The readers here store into a destination and return only an error, so that
// a node reads all its ports in one cmp.Or, which yields the first error.

// required reads a port that must have a value.
func required[T any](port *bt.In[T], into *T) (err error) {
	*into, err = port.Get()
	return err
}

// optional reads a port, taking no value as the zero value.
func optional[T any](port *bt.In[T], into *T) (err error) {
	var zero T
	*into, err = port.GetOr(zero)
	return err
}

// given reads a port and records whether it had a value.
func given[T any](port *bt.In[T], into *T, present *bool) error {
	err := required(port, into)
	*present = err == nil
	if errors.Is(err, bt.ErrUnset) {
		return nil
	}
	return err
}

// finite reads a number for a server, which must never be sent NaN or infinity.
func finite[F float32 | float64](name string, port *bt.In[float64], into *F) error {
	value, err := port.Get()
	if *into = F(value); err == nil && !isFinite(float64(*into)) {
		return fmt.Errorf("%s is %v, not a finite number", name, value)
	}
	return err
}

// seconds reads a duration for a server. One too long for the message is as good as for ever.
func seconds(name string, port *bt.In[float64], into *builtin_interfaces.Duration) error {
	value, err := port.Get()
	if err != nil {
		return err
	}
	if math.IsNaN(value) {
		return fmt.Errorf("%s is NaN, not a number of seconds", name)
	}
	value = min(max(value, -math.MaxInt32), math.MaxInt32)
	*into = builtin_interfaces.DurationOf(time.Duration(math.Round(value * float64(time.Second))))
	return nil
}

// narrow reads a whole number into a smaller field of a message.
func narrow[N uint8 | uint16](name string, port *bt.In[uint32], into *N) error {
	value, err := port.Get()
	if *into = N(value); err == nil && uint32(*into) != value {
		return fmt.Errorf("%s is %d, but can be at most %d", name, value, ^N(0))
	}
	return err
}

// finitePoses checks poses that a server is about to be sent.
func finitePoses(name string, poses ...geometry_msgs.PoseStamped) error {
	for i := range poses {
		p, q := &poses[i].Pose.Position, &poses[i].Pose.Orientation
		if !isFinite(p.X + p.Y + p.Z + q.X + q.Y + q.Z + q.W) {
			return fmt.Errorf("%s holds a pose with NaN or infinity in it", name)
		}
	}
	return nil
}

// finitePose reads a pose that a server must be sent.
func finitePose(name string, port *bt.In[geometry_msgs.PoseStamped], into *geometry_msgs.PoseStamped) error {
	if err := required(port, into); err != nil {
		return err
	}
	return finitePoses(name, *into)
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// unreadable ends the tick of a node that could not read its ports. A missing
// value is a FAILURE. A malformed one is a fault, or an Inverter would turn a typo into "all is well".
func unreadable(n *bt.Node, err error) (bt.Status, error) {
	if errors.Is(err, bt.ErrUnset) {
		return n.Fail(err), nil
	}
	return bt.Failure, err
}

// verdict ends the tick of a condition.
func verdict(n *bt.Node, holds bool, otherwise error) (bt.Status, error) {
	if holds {
		return bt.Success, nil
	}
	return n.Fail(otherwise), nil
}

// A source is an input port or a blackboard key.
type source[T any] interface {
	Get() (T, error)
	Version() uint64
}

// A watch notices changes in a large value, which it reads and compares only
// after a write. No value counts as the zero value.
type watch[T any, P interface {
	*T
	Equal(*T) bool
}] struct {
	value, previous T
	version         uint64
	started         bool
}

type pathWatch = watch[nav_msgs.Path, *nav_msgs.Path]

// refresh updates w.value, and reports whether it differs from what it was.
func (w *watch[T, P]) refresh(from source[T]) (changed bool, err error) {
	version := from.Version()
	if w.started && version == w.version {
		return false, nil
	}
	value, err := from.Get()
	if err != nil && !errors.Is(err, bt.ErrUnset) {
		return false, err
	}
	w.previous, w.value, w.version, w.started = w.value, value, version, true
	return !P(&w.value).Equal(&w.previous), nil
}

// A stopwatch measures on a node's clock. When that clock jumps back, as at
// the restart of a simulation, it starts over instead of waiting out the gap.
type stopwatch struct{ start time.Time }

func (s *stopwatch) restart(n *bt.Node) { s.start = n.Now() }

func (s *stopwatch) elapsed(n *bt.Node) time.Duration {
	now := n.Now()
	if now.Before(s.start) {
		s.start = now
	}
	return now.Sub(s.start)
}

func rootOf(n *bt.Node) *bt.Node {
	for n.Parent() != nil {
		n = n.Parent()
	}
	return n
}
