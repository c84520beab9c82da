package nav2_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/std_srvs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

const pausable = `<PauseResumeController pause_service_name="pause" resume_service_name="resume">%s</PauseResumeController>`

func (r *robot) trigger(service string) (accepted bool) {
	r.t.Helper()
	client, err := ros.NewClient(r.Peer, std_srvs.TriggerService(), service, nil)
	require.NoError(r.t, err)
	r.Loop.RunFor(0)
	answered := false
	_, err = client.Call(new(std_srvs.TriggerRequest), func(response *std_srvs.TriggerResponse, err error) {
		require.NoError(r.t, err)
		answered, accepted = true, response.Success
	})
	require.NoError(r.t, err)
	r.Loop.RunFor(0)
	require.True(r.t, answered)
	return accepted
}

func TestPauseResumeControllerGoesThroughItsPhases(t *testing.T) {
	r := newRobot(t, distro.Lyrical, fmt.Sprintf(pausable,
		`<Act name="work" plan="RS"/><Sync name="paused"/><Sync name="on_pause"/><Sync name="on_resume"/>`))
	r.expect("R")
	assert.False(t, r.trigger("resume"))
	assert.True(t, r.trigger("pause"))
	r.expect("RRR")
	r.saw("work.start=R", "work.halted", "on_pause.tick=S", "paused.tick=S", "paused.tick=S")
	assert.False(t, r.trigger("pause"))
	assert.True(t, r.trigger("resume"))
	r.expect("RS")
	r.saw("on_resume.tick=S", "work.start=S")
}

func TestAPauseSurvivesGoalsAndReloads(t *testing.T) {
	xml := fmt.Sprintf(pausable, `<Sync name="work"/>`)
	r := newRobot(t, distro.Jazzy, xml)
	assert.True(t, r.trigger("pause"), "between goals")
	r.expect("RRR")
	r.tree.Close()
	r.tree = r.Load(xml)
	r.expect("RRR")
	r.saw()
	assert.True(t, r.trigger("resume"))
	r.succeeds()
}

func TestPauseResumeControllerFailsWithAnyChild(t *testing.T) {
	r := newRobot(t, distro.Lyrical, fmt.Sprintf(pausable, `<Sync/><Sync plan="F"/>`))
	r.trigger("pause")
	r.expect("RF")
	_, err := r.TryLoad(`<PauseResumeController><Sync/></PauseResumeController>`)
	assert.ErrorContains(t, err, "pause_service_name")
}
