package nav2_test

import (
	"math"
	"testing"

	"github.com/bt-navigator/bt_navigator/msgs/sensor_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestBatteryConditions(t *testing.T) {
	charging := sensor_msgs.BatteryState{PowerSupplyStatus: sensor_msgs.BatteryStatePowerSupplyStatusCharging}
	for xml, test := range map[string]struct{ yes, no sensor_msgs.BatteryState }{
		`<IsBatteryLow min_battery="0.2"/>`:                  {sensor_msgs.BatteryState{Percentage: 0.2}, sensor_msgs.BatteryState{Percentage: 0.21}},
		`<IsBatteryLow min_battery="11" is_voltage="true"/>`: {sensor_msgs.BatteryState{Voltage: 10.5, Percentage: 99}, sensor_msgs.BatteryState{Voltage: 12}},
		`<IsBatteryCharging/>`:                               {yes: charging},
	} {
		t.Run(xml, func(t *testing.T) {
			r := newRobot(t, distro.Jazzy, xml)
			r.fails("no battery state")
			publish := publisher(r, sensor_msgs.BatteryStateType(), "/battery_status", sensorQoS)
			publish(test.no)
			r.fails("the battery is not")
			publish(test.yes)
			r.succeeds()
			r.tree.Close()
			r.tree = r.Load(xml)
			r.succeeds()
		})
	}
}

func TestIsBatteryLowKeepsItsLastRealReading(t *testing.T) {
	nan := float32(math.NaN())
	for _, xml := range []string{`<IsBatteryLow min_battery="0.2"/>`, `<IsBatteryLow min_battery="11" is_voltage="true"/>`} {
		r := newRobot(t, distro.Jazzy, xml)
		publish := publisher(r, sensor_msgs.BatteryStateType(), "/battery_status", sensorQoS)
		publish(sensor_msgs.BatteryState{Percentage: nan, Voltage: nan})
		r.expect("F")
		publish(sensor_msgs.BatteryState{Percentage: 0.1, Voltage: 10})
		publish(sensor_msgs.BatteryState{Percentage: nan, Voltage: nan})
		r.expect("S")
	}
}
