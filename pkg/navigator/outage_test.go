package navigator_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
)

// freezeController loses all of the controller's messages until thaw. All others take the given time.
func (r *rig) freezeController(latency time.Duration) (thaw func()) {
	frozen := true
	r.graph.Intercept = func(p inproc.Packet) []time.Duration {
		if frozen && strings.HasPrefix(p.Name, "/follow_path") {
			return nil
		}
		return []time.Duration{latency}
	}
	return func() { frozen = false }
}

// The switches coincide with the end of the wait, so the node that fails first is halted before it can say so.
func TestATreeThatKeepsSwitchingLearnsOfAFrozenController(t *testing.T) {
	r := active(t, distro.Jazzy)
	goal := r.navigate(10, r.tree("tree.xml", `<Repeat num_cycles="-1"><Parallel success_count="1"><Sleep msec="500"/>`+planOnce+`</Parallel></Repeat>`))
	r.loop.RunFor(2200 * ms)
	require.Equal(t, running, goal.status)

	r.freezeController(0)
	r.loop.RunFor(7 * time.Second)

	assert.Equal(t, aborted, goal.status)
	assert.Contains(t, goal.result.ErrorMsg, "/follow_path")
}

func TestAStreamOfGoalsLearnsOfAnAbsentController(t *testing.T) {
	r := active(t, distro.Jazzy)
	tree := r.tree("tree.xml", planOnce)
	r.navigate(10, tree)
	r.arrive()
	require.NoError(t, r.Servers["follow_path"].Close())

	for x := range 6 {
		r.navigate(float64(11+x), tree)
		r.loop.RunFor(500 * ms)
	}

	assert.NotZero(t, r.logged("/follow_path"))
}

func TestTheFirstGoalAfterARestartRuns(t *testing.T) {
	for name, beforeTheCrash := range map[string]func(*rig){
		"a replan goes unanswered": func(r *rig) {
			r.navigate(10, "")
			r.loop.RunFor(500 * ms)
		},
		"a goal waits for another to stop": func(r *rig) {
			r.BrakeTime = time.Hour
			r.navigate(10, "").cancel()
			r.loop.RunFor(50 * ms)
			r.navigate(11, "")
			r.loop.RunFor(100 * ms)
		},
	} {
		r := active(t, distro.Jazzy)
		beforeTheCrash(r)
		thaw := r.freezeController(ms)
		r.loop.RunFor(2500 * ms)
		require.NoError(t, r.Servers["follow_path"].Close())
		r.loop.RunFor(time.Minute)
		thaw()
		r.Drive, r.BrakeTime = nil, 0

		next := r.navigate(12, "")
		r.loop.RunFor(200 * ms)
		r.ServeController()
		r.loop.RunFor(5 * time.Second)

		assert.Equal(t, running, next.status, "%s: %s", name, next.result.ErrorMsg)
		assert.True(t, r.Driving(), name)
	}
}
