package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestIsStuck(t *testing.T) {
	r := newRobot(t, distro.Humble, `<IsStuck/>`)
	r.expect("F")
	report := r.odometry()
	for _, step := range []struct {
		speed float64
		want  string
	}{{1, "F"}, {0.95, "F"}, {0, "S"}, {0, "F"}} {
		report(step.speed)
		r.expect(step.want)
	}
}

func TestIsStuckFollowsOdomTopic(t *testing.T) {
	r := newRobot(t, distro.Humble, `<AlwaysSuccess/>`)
	settings := r.Env.Settings()
	settings.OdomTopic = "wheels"
	r.Host.Configure(settings)
	r.tree = r.Load(`<IsStuck/>`)
	report := r.odometry()
	report(1)
	r.expect("F")
	report(0)
	r.expect("S")
}

func TestStandingStill(t *testing.T) {
	for _, xml := range []string{`<IsStopped duration_stopped="25"/>`, `<CheckStopStatus duration_stopped='json:{"ms":25}'/>`} {
		t.Run(xml, func(t *testing.T) {
			r := newRobot(t, distro.Lyrical, xml)
			r.fails("no odometry")
			report := r.odometry()
			report(0)
			r.expect("RR")
			report(-0.02)
			r.fails("is moving")

			report(0.005)
			r.expect("RR")
			require.NoError(t, r.tree.Halt())
			r.expect("RR")
			report(0)
			r.expect("RS")

			r.fails("no odometry")
		})
	}
}

func TestAStopCheckInAPipelineSeesTheRobotMoveAgain(t *testing.T) {
	for _, id := range []string{"IsStopped", "CheckStopStatus"} {
		r := newRobot(t, distro.Lyrical, `<PipelineSequence><`+id+` duration_stopped="5"/><Act plan="R"/></PipelineSequence>`)
		report := r.odometry()
		for range 4 {
			report(0)
			r.expect("R")
		}
		report(1)
		r.fails("is moving")
	}
}
