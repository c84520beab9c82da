package navigator_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/fakenav2"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestBadGoalFailsWithAReasonAndLeavesTheRunningOneAlone(t *testing.T) {
	for name, bad := range map[string]struct {
		pose   geometry_msgs.PoseStamped
		body   string
		code   uint16
		reason string
	}{
		"NaN":           {pose("map", math.NaN()), "", 9000, "the goal pose has a NaN or infinite coordinate"},
		"infinity":      {pose("map", math.Inf(1)), "", 9000, "NaN or infinite"},
		"unknown frame": {pose("moon", 1), "", 9002, `"moon"`},
		"no frame":      {pose("", 1), "", 9002, "the goal pose cannot be transformed"},
		"misspelt node": {pose("map", 1), `<FolowPath/>`, 9001, "bad.xml:3:1: "},
		"no server": {
			pose("map", 1), `<Sequence><Spin server_name="twirl"/><Wait server_name="nap"/></Sequence>`, 9001,
			"servers missing after 1s: /nap (needed by Wait), /twirl (needed by Spin)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, tree := active(t, distro.Kilted, "allow_tree_preemption:=true"), ""
			if bad.body != "" {
				tree = r.tree("bad.xml", bad.body)
			}
			good := r.navigate(10, "")
			goal := r.navigateTo(bad.pose, tree)
			r.loop.RunFor(1500 * ms)
			assert.Equal(t, aborted, goal.status)
			assert.Equal(t, bad.code, goal.result.ErrorCode)
			assert.Contains(t, goal.result.ErrorMsg, bad.reason)
			assert.Equal(t, 1, r.logged(bad.reason))
			assert.Equal(t, 10.0, r.Destination().X)
			assert.Zero(t, r.Cancels)
			r.arrive()
			assert.Equal(t, succeeded, good.status)
			assert.Zero(t, good.result)
		})
	}
}

func TestGoalIsTransformedWhenItArrives(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := active(t, d)
		r.navigateTo(r.stamped(pose("odom", 5), 30*ms), "") // TF has yet to catch up with that stamp
		r.loop.RunFor(60 * ms)
		require.Equal(t, 1, r.Plans)
		assert.Equal(t, "map", r.PlannedTo.Header.FrameID)
		assert.InDelta(t, 105, r.PlannedTo.Pose.Position.X, 1e-9)
	})
}

func TestGoalWithoutTheRobotsPose(t *testing.T) {
	for d, want := range map[distro.Distro]struct {
		toPose, through int8
		code            uint16
	}{
		distro.Humble:  {running, running, 0},
		distro.Jazzy:   {aborted, running, 0},
		distro.Kilted:  {aborted, aborted, 9102},
		distro.Lyrical: {rejected, rejected, 0},
	} {
		r := active(t, d, "robot_base_frame:=ghost")
		goal := r.navigate(10, r.tree("once.xml", planOnce))
		r.loop.RunFor(time.Second)
		assert.Equal(t, want.toPose, goal.status, d)
		goal.cancel()
		through := r.navigateThrough(r.tree("through.xml", "<Sequence>"+planThrough+follow+"</Sequence>"), 10)
		r.loop.RunFor(time.Second)
		assert.Equal(t, want.through, through.status, d)
		assert.Equal(t, want.code, through.result.ErrorCode, d)
	}
}

func TestNewTreeWaitsForALateServer(t *testing.T) {
	r := active(t, distro.Jazzy)
	goal := r.navigate(1, r.tree("tree.xml", `<Spin server_name="twirl"/>`))
	r.loop.RunFor(800 * ms)
	fakenav2.Serve(r.Nav2, nav2_msgs.SpinAction(), "twirl", nil, nil)
	r.loop.RunFor(10 * ms)
	assert.Equal(t, succeeded, goal.status)
}

func TestGoalsWhoseServerIsMissingDoNotHoldUpAGoodOne(t *testing.T) {
	r := active(t, distro.Jazzy)
	missing := r.tree("tree.xml", `<Spin server_name="twirl"/>`)
	first, second := r.navigate(1, missing), r.navigate(2, missing)
	good := r.navigate(10, "")
	r.loop.RunFor(50 * ms)
	assert.Equal(t, 10.0, r.Destination().X)
	assert.Equal(t, []int8{aborted, aborted}, []int8{first.status, second.status})
	r.arrive()
	assert.Equal(t, succeeded, good.status)
}

func TestATreeCannotSendAGoalToItsOwnNavigator(t *testing.T) {
	r := active(t, distro.Kilted)
	goal := r.navigate(1, r.tree("tree.xml", `<NavigateToPose goal="{goal}" behavior_tree="tree.xml"/>`))
	r.loop.RunFor(time.Second)
	assert.Equal(t, aborted, goal.status)
	assert.Contains(t, goal.result.ErrorMsg, "sent it to the navigator that runs its own tree")
}

func TestGoalWithNoPosesLeavesTheRunningOneAlone(t *testing.T) {
	r := active(t, distro.Kilted)
	good, empty := r.navigateThrough("", 5, 10), r.navigateThrough("")
	assert.Equal(t, aborted, empty.status)
	assert.EqualValues(t, 9100, empty.result.ErrorCode)
	r.arrive()
	assert.Equal(t, succeeded, good.status)
}
