package navigator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/std_srvs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// ask calls a service of the navigator. What it returns is filled in when the reply comes.
func (r *rig) ask(service string) *std_srvs.TriggerResponse {
	reply := &std_srvs.TriggerResponse{Message: "no reply"}
	client := must(ros.NewClient(r.peer, std_srvs.TriggerService(), "bt_navigator/"+service, nil))
	r.settle()
	must(client.Call(&std_srvs.TriggerRequest{}, func(response *std_srvs.TriggerResponse, err error) { *reply = *must(response, err) }))
	r.loop.RunFor(50 * ms)
	return reply
}

func TestAPauseIsAnsweredOnceTheRobotHasStopped(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := active(t, d)
		r.BrakeTime = time.Second
		goal := r.navigate(10, "")
		reply := r.ask("pause")
		assert.Equal(t, "no reply", reply.Message)
		r.loop.RunFor(time.Second)
		assert.Equal(t, std_srvs.TriggerResponse{Success: true}, *reply)

		plans, feedback := r.Plans, len(goal.feedback)
		r.loop.RunFor(time.Minute)
		assert.False(t, r.Driving())
		assert.Equal(t, plans, r.Plans)
		assert.Len(t, goal.feedback, feedback+6000)

		assert.True(t, r.ask("resume").Success)
		require.True(t, r.Driving())
		r.arrive()
		assert.Equal(t, succeeded, goal.status)
		assert.Zero(t, goal.latest().NumberOfRecoveries)
	})
}

func TestAPauseFailsIfTheRobotDoesNotStop(t *testing.T) {
	r := active(t, distro.Jazzy)
	r.BrakeTime = time.Minute
	r.navigate(10, "")
	reply := r.ask("pause")
	r.loop.RunFor(3 * time.Second)
	assert.Equal(t, std_srvs.TriggerResponse{Message: "a cancelled goal on /follow_path has not stopped after 3s"}, *reply)
}

func TestAResumedDriveStartsWhereTheRobotIs(t *testing.T) {
	r := active(t, distro.Jazzy)
	r.navigate(10, r.tree("once.xml", planOnce))
	r.X = 6
	r.ask("pause")
	r.ask("resume")
	assert.Equal(t, 1, r.Plans)
	assert.Equal(t, 6.0, r.Drive.Request.Path.Poses[0].Pose.Position.X)
	assert.Equal(t, 10.0, r.Destination().X)
}

func TestOnlyAResumeMovesAPausedRobot(t *testing.T) {
	for name, tree := range map[string]string{"replans": "", "plans once": "once.xml"} {
		t.Run(name, func(t *testing.T) {
			r := active(t, distro.Jazzy)
			r.tree("once.xml", planOnce)
			first := r.navigate(10, tree)
			r.ask("pause")
			r.Report = func(words ...any) { assert.Equal(t, []any{"driving", 4}, words) }
			r.PlanDelay = 500 * ms
			second := r.navigate(4, tree)
			r.loop.RunFor(time.Minute)
			assert.Equal(t, aborted, first.status)
			assert.False(t, r.Driving())
			r.ask("resume")
			r.loop.RunFor(600 * ms)
			r.arrive()
			assert.Equal(t, succeeded, second.status)
		})
	}
}

func TestAPauseOutlastsItsGoal(t *testing.T) {
	r := active(t, distro.Jazzy)
	first := r.navigate(10, "")
	r.ask("pause")
	first.cancel()
	assert.Equal(t, canceled, first.status)
	r.navigate(4, "")
	r.loop.RunFor(time.Second)
	assert.False(t, r.Driving())
	assert.Equal(t, 1, r.logged("The robot is paused"))
	r.ask("resume")
	assert.True(t, r.Driving())
}

func TestAPausedMissionKeepsItsNavigationGoal(t *testing.T) {
	r := patrolling(t, distro.Jazzy, asMission, `<Timeout msec="5000">`+laps+`</Timeout>`)
	goal := r.send(1, "", 7)
	assert.True(t, r.ask("pause").Success)
	r.loop.RunFor(time.Minute)
	assert.False(t, r.Driving())
	r.ask("resume")
	r.arriveAndGoOn()
	assert.Equal(t, succeeded, goal.status)
	assert.Equal(t, 1, r.Plans)
}
