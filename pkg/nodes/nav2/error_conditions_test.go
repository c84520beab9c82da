package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestErrorConditions(t *testing.T) {
	for element, want := range map[string][]uint16{
		`AreErrorCodesPresent error_codes_to_check="7;900"`:     {7, 900},
		`WouldAControllerRecoveryHelp error_codes_to_check="7"`: {100, 104, 105, 106},
		`WouldAPlannerRecoveryHelp`:                             {200, 207, 208, 300, 307, 308},
		`WouldARouteRecoveryHelp`:                               {400, 404, 405},
		`WouldASmootherRecoveryHelp`:                            {500, 502, 503, 504},
	} {
		r := newRobot(t, distro.Jazzy, `<`+element+` error_code="{code}"/>`)
		r.expect("F")
		var got []uint16
		for code := range uint16(1000) {
			if set(r, "code", code); r.Tick(r.tree) == bt.Success {
				got = append(got, code)
			}
		}
		assert.Equal(t, want, got, element)
	}
}
