package demo

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/monitor/terminal"
	"github.com/bt-navigator/bt_navigator/internal/sim"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// A rehearsal is the demo in one process and in virtual time.
type rehearsal struct {
	*stage
	graph  *inproc.Graph
	output strings.Builder
}

func rehearse(t *testing.T, d distro.Distro) *rehearsal {
	l := loop.NewVirtual(time.Unix(1000, 0))
	r := &rehearsal{graph: inproc.NewGraph(l)}
	node, err := ros.NewNode(ros.Config{Name: sim.NodeName, Distro: d, Driver: r.graph, Loop: l})
	require.NoError(t, err)
	robot, err := sim.Start(node, sim.Config{Battery: 1, Cart: true})
	require.NoError(t, err)
	t.Cleanup(robot.Close)

	screen := terminal.NewScreen(&r.output, func(string) string { return "" })
	r.stage = &stage{options: &options{driver: r.graph, distro: d}, loop: l, log: screen, screen: screen}
	require.NoError(t, r.open(t.Context()))
	return r
}

// end returns all that was printed.
func (r *rehearsal) end(t *testing.T) string {
	require.NoError(t, r.close())
	r.screen.Close()
	return r.output.String()
}

func TestTheGoalIsReachedAfterARecovery(t *testing.T) {
	for _, d := range []distro.Distro{distro.Humble, distro.Jazzy, distro.Kilted, distro.Lyrical} {
		t.Run(d.String(), func(t *testing.T) {
			r := rehearse(t, d)
			summary, err := r.crossTheBuilding(t.Context())
			require.NoError(t, err)
			assert.Regexp(t, `^Reached the goal in 2\d s, after [1-9] recoveries\.$`, summary)
			assert.InDelta(t, 7.1, r.sight.robot.Position.X, 0.1)
			output := r.end(t)
			assert.Regexp(t, `(?s)FollowPath RUNNING.*m to go.*FAILURE.*Spin SUCCESS.*Wait SUCCESS.*FollowPath SUCCESS.*Ended: succeeded`, output)
			assert.NotContains(t, output, "\x1b")
			assert.NotContains(t, output, "[WARN]")
		})
	}
}

func TestAGoalThatIsNotReachedIsAnError(t *testing.T) {
	r := rehearse(t, distro.Jazzy)
	r.graph.Lease = time.Second
	r.loop.After(2*time.Second, func() { r.graph.Kill("/" + sim.NodeName) })
	_, err := r.crossTheBuilding(t.Context())
	assert.EqualError(t, err, "the goal was not reached: it was aborted")
	assert.Contains(t, r.end(t), "Ended: failed")
}

func plain(lines []terminal.Line) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString("\n")
		for _, span := range line {
			text.WriteString(span.Text)
		}
	}
	return text.String()
}

func TestThePanelFitsItsRoom(t *testing.T) {
	r := rehearse(t, distro.Jazzy)
	var driving, blocked, narrow, large string
	r.loop.After(3*time.Second, func() {
		driving, narrow, large = plain(r.sight.panel(40, 20)), plain(r.sight.panel(39, 20)), plain(r.sight.panel(80, 40))
	})
	r.loop.After(10*time.Second, func() { blocked = plain(r.sight.panel(40, 20)) })
	_, err := r.crossTheBuilding(t.Context())
	require.NoError(t, err)
	r.end(t)

	assert.Equal(t, `
█▀▀▀▀▀▀▀▀██████▀▀▀▀▀█▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀█
█        ██████     █                  █
█                                      █
█                •••••••        ██     █
█         ••••••••     ••••••••        █
█        ↗•         █         •••      █
█            ██     █     ███   •••    █
█            ██     █     ███     •◎   █
█            ██     █     ███          █
█▄▄▄▄▄▄▄▄▄▄▄▄██▄▄▄▄▄█▄▄▄▄▄███▄▄▄▄▄▄▄▄▄▄█
→ robot  • path  ◎ goal  █ cart
at (2.0, 1.9), battery 96%
6.1 m to go, 0 recoveries`, driving)
	assert.Regexp(t, "↑   (███|▀▀▀)", blocked, "the robot waits before the cart")
	assert.Contains(t, blocked, "no path")
	assert.NotContains(t, narrow, "█")
	assert.Contains(t, narrow, "m to go")
	assert.Contains(t, large, strings.Repeat("█", 80))
}
