package dynamic

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/msggen/samples/sample_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

func sampleLibrary(t testing.TB, d distro.Distro) *Library {
	l, err := NewLibrary(Config{Distro: d, Folders: []string{"../../msggen/testdata/sample_msgs"}})
	require.NoError(t, err)
	return l
}

func everything(t testing.TB) rosidl.Message[Value] {
	typ, err := sampleLibrary(t, distro.Jazzy).Message("sample_msgs/Everything")
	require.NoError(t, err)
	return typ
}

func get(t *testing.T, v Value, path string) any {
	part, err := v.Field(path)
	require.NoError(t, err)
	return part.Interface()
}

func TestDescriptorsMatchTheGeneratedOnes(t *testing.T) {
	for _, d := range distro.All() {
		action, err := sampleLibrary(t, d).Action("sample_msgs/action/MoveArm")
		require.NoError(t, err)
		service, err := sampleLibrary(t, d).Service("sample_msgs/SelfTest")
		require.NoError(t, err)
		arm, test := sample_msgs.MoveArmAction(), sample_msgs.SelfTestService()
		for want, got := range map[rosidl.Info]rosidl.Info{
			arm.Info: action.Info, arm.Goal.Info: action.Goal.Info, arm.Result.Info: action.Result.Info, arm.Feedback.Info: action.Feedback.Info,
			arm.SendGoal().Info: action.SendGoal().Info, arm.GetResult().Info: action.GetResult().Info,
			arm.SendGoal().Request.Info: action.SendGoal().Request.Info, arm.SendGoal().Response.Info: action.SendGoal().Response.Info,
			arm.GetResult().Request.Info: action.GetResult().Request.Info, arm.GetResult().Response.Info: action.GetResult().Response.Info,
			arm.FeedbackMessage().Info: action.FeedbackMessage().Info,
			test.Info:                  service.Info, test.Request.Info: service.Request.Info, test.Response.Info: service.Response.Info,
		} {
			assert.Equal(t, want.Name, got.Name)
			assert.Equal(t, want.Hash(d), got.Hash(d), want.Name)
		}
	}
}

func TestShippedTypesAreTheGeneratedStructs(t *testing.T) {
	target, err := everything(t).New().Field("pose")
	require.NoError(t, err)
	assert.Equal(t, geometry_msgs.NewPoseStamped(), target.Interface())
	assert.NoError(t, target.Set(geometry_msgs.PoseStamped{}))
	assert.EqualError(t, target.Set(geometry_msgs.Pose{}), "a geometry_msgs.Pose is not a geometry_msgs/msg/PoseStamped")

	for d, want := range map[distro.Distro]any{distro.Jazzy: []geometry_msgs.PoseStamped{}, distro.Kilted: nav_msgs.Goals{}} {
		action, err := sampleLibrary(t, d).Action("nav2_msgs/NavigateThroughPoses")
		require.NoError(t, err)
		assert.IsType(t, nav2_msgs.NavigateThroughPosesGoal{}, action.Goal.New().Interface())
		assert.IsType(t, want, get(t, action.Goal.New(), "poses"))
	}
}

func TestAnInstallOfTheSameDistributionWins(t *testing.T) {
	prefix := t.TempDir()
	require.NoError(t, os.CopyFS(prefix, fstest.MapFS{"share/geometry_msgs/msg/Point.msg": {Data: []byte("float32 x")}}))
	for sourced, want := range map[string]any{"jazzy": float32(0), "": float32(0), "humble": float64(0)} {
		env := map[string]string{"AMENT_PREFIX_PATH": prefix, "ROS_DISTRO": sourced}
		l, err := NewLibrary(Config{Distro: distro.Jazzy, Getenv: func(name string) string { return env[name] }})
		require.NoError(t, err)
		pose, err := l.Message("geometry_msgs/msg/PoseStamped")
		require.NoError(t, err)
		assert.Equal(t, want, get(t, pose.New(), "pose.position.x"))
	}
}

func TestScalarMessagesNeedNoInstall(t *testing.T) {
	for name, want := range map[string]any{"Bool": false, "UInt16": uint16(0), "Float32": float32(0), "Char": uint8(0)} {
		typ, err := sampleLibrary(t, distro.Humble).Message("std_msgs/" + name)
		require.NoError(t, err)
		assert.Equal(t, want, get(t, typ.New(), "data"))
	}
}

func TestLibraryErrors(t *testing.T) {
	_, err := NewLibrary(Config{})
	assert.ErrorContains(t, err, "it is unnamed")
	_, err = NewLibrary(Config{Distro: distro.Jazzy, Folders: []string{t.TempDir()}})
	assert.ErrorContains(t, err, "no interfaces here")

	l := sampleLibrary(t, distro.Jazzy)
	_, err = l.Action("nav2_msgs/Spinn")
	assert.ErrorContains(t, err, "did you mean nav2_msgs/action/Spin?")
	_, err = l.Message("std_srvs/srv/Trigger")
	assert.ErrorContains(t, err, "not a type name of the form package/msg/Type")
	_, err = l.Message("../../Secret")
	assert.ErrorContains(t, err, "not a type name")
}
