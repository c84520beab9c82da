package nav2

import (
	"math"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

const (
	// streamDepth is how many messages of a stream may gather before they wake the loop.
	streamDepth = 64
	// maxSamples bounds the window when stamps do not advance.
	maxSamples = 1024
)

// An Odometer keeps the robot's recent velocities.
type Odometer struct {
	subscription *ros.Subscription
	window       time.Duration
	samples      []odometrySample // oldest first, within window of the newest
	previous     odometrySample   // the one before the newest, even if outside the window
	heard        uint64
}

type odometrySample struct {
	stamp             time.Time
	forward, sideways float64
	turning           float64
}

// Odometry returns env's Odometer for the odom_topic parameter, subscribing on first use.
func Odometry(env *rosaction.Env) (*Odometer, error) {
	topic := env.Settings().OdomTopic
	return rosaction.Shared(env, topic, func(node *ros.Node) (o *Odometer, err error) {
		o = &Odometer{window: env.Settings().FilterDuration}
		qos := fromAnyPublisher(streamDepth)
		qos.Stream = true
		o.subscription, err = ros.SubscribeBatched(node, nav_msgs.OdometryType(), topic, qos, o.hear)
		return o, err
	})
}

func (o *Odometer) hear(message *nav_msgs.Odometry) {
	twist := &message.Twist.Twist
	sample := odometrySample{message.Header.Stamp.Std(), twist.Linear.X, twist.Linear.Y, twist.Angular.Z}
	if !isFinite(sample.forward + sample.sideways + sample.turning) {
		return
	}
	o.previous = sample
	if o.heard++; o.heard > 1 {
		o.previous = o.newest()
	}
	expired := max(len(o.samples)+1-maxSamples, 0)
	for expired < len(o.samples) && sample.stamp.Sub(o.samples[expired].stamp).Abs() > o.window {
		expired++
	}
	o.samples = append(slices.Delete(o.samples, 0, expired), sample)
}

func (o *Odometer) newest() odometrySample { return o.samples[len(o.samples)-1] }

// Speed returns the size of the mean planar velocity over filter_duration, or 0 before any odometry.
func (o *Odometer) Speed() float64 {
	o.subscription.Drain()
	var forward, sideways float64
	for _, sample := range o.samples {
		forward += sample.forward
		sideways += sample.sideways
	}
	return math.Hypot(forward, sideways) / float64(max(len(o.samples), 1))
}

// update takes in what has arrived, and returns how many messages there have been.
func (o *Odometer) update() uint64 {
	o.subscription.Drain()
	return o.heard
}

// acceleration is the forward acceleration between the last two messages.
func (o *Odometer) acceleration() float64 {
	if o.update() == 0 {
		return 0
	}
	newest := o.newest()
	if interval := newest.stamp.Sub(o.previous.stamp); interval > 0 {
		return (newest.forward - o.previous.forward) / interval.Seconds()
	}
	return 0
}

// Close unsubscribes. The Env calls it.
func (o *Odometer) Close() error { return o.subscription.Close() }
