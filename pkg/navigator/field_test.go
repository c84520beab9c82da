package navigator_test

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// That tree has IsPathValid guard FollowPath in a ReactiveSequence, where one RUNNING or FAILURE stops the robot.
func TestAFieldTreeThatGuardsItsPathNeverStopsTheRobot(t *testing.T) {
	xml, err := os.ReadFile(filepath.Join(referenceFolder(t), "field-trees", "jo_navigation__navigate_dynamic.xml"))
	require.NoError(t, err)
	r := active(t, distro.Jazzy)
	r.files["dynamic.xml"] = &fstest.MapFile{Data: xml}
	r.PlanDelay = 100 * ms
	r.delayReplies("/is_path_valid", 15*ms)
	r.navigate(10, "dynamic.xml")
	r.loop.RunFor(time.Second)
	goal := r.navigate(20, "dynamic.xml")
	r.loop.RunFor(time.Second)
	assert.Equal(t, 20.0, r.Destination().X)
	r.Drive.Succeed(nil)
	r.loop.RunFor(100 * ms)
	assert.Equal(t, succeeded, goal.status)
	assert.Zero(t, goal.latest().NumberOfRecoveries)
	assert.Zero(t, r.Cancels)
}
