package navigator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestFeedback(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := active(t, d)
		r.X, r.Speed = 3.2, 0.5
		goal := r.navigate(10, "")
		r.loop.RunFor(2500 * ms)
		assert.Len(t, goal.feedback, 250, "one a period, whatever woke the tree")
		f := goal.latest()
		assert.Equal(t, "map", f.CurrentPose.Header.FrameID)
		assert.InDelta(t, 3.2, f.CurrentPose.Pose.Position.X, 1e-9)
		assert.EqualValues(t, 7, f.DistanceRemaining)
		assert.Equal(t, 14*time.Second, f.EstimatedTimeRemaining.Std())
		assert.Equal(t, 2500*ms, f.NavigationTime.Std())
		assert.Zero(t, f.NumberOfRecoveries)

		r.Speed = 0.005
		r.getStuck()
		r.loop.RunFor(time.Second)
		assert.EqualValues(t, 1, goal.latest().NumberOfRecoveries)
		assert.Zero(t, goal.latest().EstimatedTimeRemaining)

		next := r.navigate(20, "")
		r.loop.RunFor(30 * ms)
		assert.EqualValues(t, 17, next.latest().DistanceRemaining)
		assert.Equal(t, 30*ms, next.latest().NavigationTime.Std())
		assert.Zero(t, next.latest().NumberOfRecoveries)
	})
}

func TestFeedbackCountsThePosesThatRemain(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := active(t, d)
		goal := r.navigateThrough("", 0, 5, 10)
		r.loop.RunFor(50 * ms)
		assert.EqualValues(t, 2, goal.latest().NumberOfPosesRemaining)
		assert.EqualValues(t, 10, goal.latest().DistanceRemaining)
		goal.cancel()

		goal = r.navigateThrough(r.tree("sleep.xml", `<Sleep msec="100"/>`))
		r.loop.RunFor(50 * ms)
		assert.Empty(t, goal.latest().CurrentPose.Header.FrameID, "with no poses left, nothing is reported")
	})
}

func TestFeedbackWithoutTF(t *testing.T) {
	const tree = "<Sequence>" + planThrough + follow + "</Sequence>"
	r := active(t, distro.Humble, "robot_base_frame:=ghost")
	goal := r.navigateThrough(r.tree("tree.xml", tree), 10)
	r.loop.RunFor(50 * ms)
	assert.Equal(t, pose("ghost", 0), goal.latest().CurrentPose)
	assert.Equal(t, 1, r.logged("The robot's pose is not known"))

	r = active(t, distro.Jazzy, "robot_base_frame:=ghost")
	goal = r.navigateThrough(r.tree("tree.xml", tree), 10)
	r.loop.RunFor(50 * ms)
	assert.True(t, r.Driving())
	assert.Empty(t, goal.feedback)
}

func TestLyricalReportsTrackingErrors(t *testing.T) {
	r := active(t, distro.Lyrical)
	goal := r.navigate(10, "")
	r.Drive.Feedback(&nav2_msgs.FollowPathFeedback{
		TrackingFeedback: nav2_msgs.TrackingFeedback{PositionTrackingError: 0.25, HeadingTrackingError: -0.5},
	})
	r.loop.RunFor(20 * ms)
	assert.EqualValues(t, 0.25, goal.latest().PositionTrackingError)
	assert.EqualValues(t, -0.5, goal.latest().HeadingTrackingError)
}

func TestDrivingAllocatesNothingBetweenPlans(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := active(t, d, "bond_heartbeat_period:=0.0")
		goal := r.navigate(10, "")
		r.loop.RunFor(50 * ms)
		require.NotEmpty(t, goal.feedback)
		// What the test's own robot and caller allocate must not count.
		r.sensors.Stop()
		require.NoError(t, r.toPose.feedback.Close())
		assert.Zero(t, testing.AllocsPerRun(50, func() { r.loop.RunFor(10 * ms) }))
	})
}

func TestLyricalKeepsTheRobotsPlaceOnAPathThatIsWrittenAgain(t *testing.T) {
	r := active(t, distro.Lyrical)
	r.X = 7.5
	goal := r.navigate(10, r.tree("tree.xml",
		"<PipelineSequence>"+plan+`<ConcatenatePaths input_path1="{path}" output_path="{path}"/>`+follow+"</PipelineSequence>"))
	r.loop.RunFor(100 * ms)
	assert.EqualValues(t, 3, goal.latest().DistanceRemaining)
}
