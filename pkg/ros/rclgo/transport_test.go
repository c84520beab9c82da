package rclgo_test

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rclgo"
	"github.com/bt-navigator/bt_navigator/pkg/ros/transporttest"
)

// These tests use the RMW that RMW_IMPLEMENTATION names.
func TestMain(m *testing.M) {
	for name, value := range transporttest.Environment() {
		os.Setenv(name, value)
	}
	for _, name := range []string{"ROS_DISCOVERY_SERVER", "CYCLONEDDS_URI", "FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"} {
		os.Unsetenv(name) // each could lead off this machine
	}
	goleak.VerifyTestMain(m)
}

func newRig(t *testing.T) *transporttest.Rig {
	return transporttest.NewRig(t, loop.New(), rclgo.Driver{})
}

func TestContract(t *testing.T) { transporttest.Run(t, newRig) }

func TestDriverNamesItsRMW(t *testing.T) {
	assert.Regexp(t, `^rclgo \(rmw_\w+\)$`, rclgo.Driver{}.String())
}

func TestMissingTypeSaysWhatToDo(t *testing.T) {
	node := newRig(t).Open("node")
	for name, want := range map[string]string{
		"no_such_msgs/msg/Dock": "install the package no_such_msgs and source its workspace",
		"std_msgs/msg/Dock":     "the installed package std_msgs has no type std_msgs/msg/Dock",
	} {
		_, err := node.Advertise(ros.Topic{Name: "/dock", Type: ros.WireType{Name: name}})
		assert.ErrorContains(t, err, want)
	}
}

func TestBadNamesAreErrors(t *testing.T) {
	r := newRig(t)
	_, err := r.Driver.Open(r.Participant("not a name"))
	assert.ErrorContains(t, err, "joining the ROS graph")

	service := r.Service()
	service.Name = "/not a name"
	_, err = r.Open("node").Dial(service, nil)
	assert.ErrorContains(t, err, "opening /not a name")
}

func TestMalformedRequestIsAnError(t *testing.T) {
	r := newRig(t)
	_, err := r.Dial(r.Open("node")).Call(transporttest.Request("cut short")[:14], func([]byte) {})
	assert.ErrorContains(t, err, "sending on "+r.Service().Name)
}

func TestClientSeesPlainServerReplaced(t *testing.T) {
	r := newRig(t)
	if r.Driver.String() == "rclgo (rmw_zenoh_cpp)" && slices.Contains([]string{"humble", "jazzy", "kilted"}, os.Getenv("ROS_DISTRO")) {
		t.Skip("rcl cannot name the servers of a service")
	}
	old := r.Serve(r.Open("old"), transporttest.Echo)
	c := r.Dial(r.Open("client")).Connect()
	r.Await("the first change", func() bool { return c.Changes > 0 })

	changes := c.Changes
	r.Serve(r.Open("successor"), transporttest.Echo)
	require.NoError(t, old.Close())
	r.Await("a change", func() bool { return c.Changes > changes })
}
