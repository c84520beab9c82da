package nav2

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/bt-navigator/bt_navigator/internal/endpoint"
	"github.com/bt-navigator/bt_navigator/msgs/sensor_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

var (
	errNoBatteryState = errors.New("no battery state has arrived")
	errBatteryNotLow  = errors.New("the battery is not low")
	errNotCharging    = errors.New("the battery is not charging")
)

func (c catalog) battery() error {
	return errors.Join(
		bt.RegisterCondition(c.registry, "IsBatteryLow", "Succeeds if the battery is at or below a level, by its last reading that was not NaN. Fails until it has been heard from.",
			func(n *bt.Node) (*isBatteryLow, error) {
				return &isBatteryLow{batteryReader: c.newBatteryReader(n)}, nil
			}),
		bt.RegisterCondition(c.registry, "IsBatteryCharging", "Succeeds if the battery is charging.",
			func(n *bt.Node) (*isBatteryCharging, error) { return &isBatteryCharging{c.newBatteryReader(n)}, nil }),
	)
}

// batteryFeed is what a battery last said.
type batteryFeed struct {
	*ros.Subscription
	heard, charging     bool
	percentage, voltage float32 // the last real readings; NaN before the first
}

func batteryOn(env *rosaction.Env, topic string) (*batteryFeed, error) {
	return rosaction.Shared(env, topic, func(node *ros.Node) (b *batteryFeed, err error) {
		b = &batteryFeed{percentage: float32(math.NaN()), voltage: float32(math.NaN())}
		b.Subscription, err = ros.SubscribeBatched(node, sensor_msgs.BatteryStateType(), topic, fromAnyPublisher(streamDepth), b.hear)
		return b, err
	})
}

func (b *batteryFeed) hear(state *sensor_msgs.BatteryState) {
	b.heard = true
	if isFinite(float64(state.Percentage)) {
		b.percentage = state.Percentage
	}
	if isFinite(float64(state.Voltage)) {
		b.voltage = state.Voltage
	}
	b.charging = state.PowerSupplyStatus == sensor_msgs.BatteryStatePowerSupplyStatusCharging
}

type batteryReader struct {
	Topic bt.In[string] `port:"battery_topic" default:"/battery_status" help:"sensor_msgs/BatteryState topic"`

	node    *bt.Node
	env     *rosaction.Env
	battery endpoint.Port[*batteryFeed]
}

func (c catalog) newBatteryReader(n *bt.Node) batteryReader {
	open := func(topic string) (*batteryFeed, error) {
		battery, err := batteryOn(c.env, topic)
		if err == nil {
			c.env.Guard(n, battery.Subscription, rosaction.FirstMessageWait)
		}
		return battery, err
	}
	return batteryReader{node: n, env: c.env, battery: endpoint.Port[*batteryFeed]{Open: open}}
}

func (r *batteryReader) Init() error {
	r.battery.Name = r.Topic
	return r.battery.Init()
}

func (r *batteryReader) Close() { r.env.Unguard(r.node) }

func (r *batteryReader) Witnessed() string {
	battery, err := r.battery.Get()
	if err != nil || !battery.heard {
		return ""
	}
	return fmt.Sprintf("percentage = %v, voltage = %v, charging = %t", battery.percentage, battery.voltage, battery.charging)
}

func (r *batteryReader) judge(holds func(*batteryFeed) bool, otherwise error) (bt.Status, error) {
	battery, err := r.battery.Get()
	if err != nil {
		return unreadable(r.node, err)
	}
	if battery.Drain(); !battery.heard {
		return r.node.Fail(errNoBatteryState), nil
	}
	return verdict(r.node, holds(battery), otherwise)
}

type isBatteryLow struct {
	Minimum   bt.In[float64] `port:"min_battery" help:"the level that counts as low: a fraction from 0 to 1, or volts"`
	IsVoltage bt.In[bool]    `port:"is_voltage" default:"false" help:"compare the voltage instead of the charge"`
	batteryReader
}

func (l *isBatteryLow) Tick() (bt.Status, error) {
	var minimum float64
	var isVoltage bool
	if err := cmp.Or(optional(&l.Minimum, &minimum), required(&l.IsVoltage, &isVoltage)); err != nil {
		return unreadable(l.node, err)
	}
	// Compared in the message's precision, or a battery at exactly 0.2 would be above 0.2.
	return l.judge(func(battery *batteryFeed) bool {
		if isVoltage {
			return battery.voltage <= float32(minimum)
		}
		return battery.percentage <= float32(minimum)
	}, errBatteryNotLow)
}

type isBatteryCharging struct{ batteryReader }

func (c *isBatteryCharging) Tick() (bt.Status, error) {
	return c.judge(func(battery *batteryFeed) bool { return battery.charging }, errNotCharging)
}
