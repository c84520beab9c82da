package sim

import (
	"math"

	"github.com/bt-navigator/bt_navigator/msgs/sensor_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
)

// The battery drains and charges absurdly fast, so that a short patrol sees both. Units are full charges.
const (
	drainPerMetre   = 0.03
	drainPerSecond  = 0.0001
	chargePerSecond = 0.2

	emptyVolts, fullVolts = 21.0, 25.2
)

type battery struct {
	charge   float64 // from 0 to 1
	charging bool
}

// advance lets one step pass, in which the robot drove the given distance.
func (b *battery) advance(driven float64) {
	if b.charging {
		b.charge = min(1, b.charge+chargePerSecond*step.Seconds())
		return
	}
	b.charge = max(0, b.charge-drainPerMetre*driven-drainPerSecond*step.Seconds())
}

func (b *battery) message(header std_msgs.Header) *sensor_msgs.BatteryState {
	status := sensor_msgs.BatteryStatePowerSupplyStatusDischarging
	switch {
	case b.charging && b.charge == 1:
		status = sensor_msgs.BatteryStatePowerSupplyStatusFull
	case b.charging:
		status = sensor_msgs.BatteryStatePowerSupplyStatusCharging
	}
	unmeasured := float32(math.NaN())
	return &sensor_msgs.BatteryState{
		Header: header, Present: true, PowerSupplyStatus: status,
		Percentage: float32(b.charge), Voltage: float32(emptyVolts + b.charge*(fullVolts-emptyVolts)),
		Temperature: unmeasured, Current: unmeasured, Charge: unmeasured, Capacity: unmeasured, DesignCapacity: unmeasured,
	}
}
