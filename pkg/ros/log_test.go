package ros_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/rcl_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

func recordRosout(r *rig) *[]rcl_interfaces.Log {
	return record(r, rcl_interfaces.LogType(), "/rosout", ros.QoS{Depth: 100, TransientLocal: true})
}

func TestLogLevelsFollowTheNearestAncestor(t *testing.T) {
	r := newRig(t, "-r", "__ns:=/robot", "--log-level", "error", "--log-level", "robot.nav.tree:=debug")
	log := r.node.Logger()
	log.Warn("hidden")
	log.Named("trees").Debug("hidden")
	log.Named("tree").Named("spin").With(zap.Int("uid", 3)).Debug("shown")
	assert.Equal(t, "[DEBUG] [1000.000000000] [robot.nav.tree.spin]: shown uid=3\n", r.console.String())
}

func TestUsersTextStaysText(t *testing.T) {
	r := newRig(t)
	r.node.Logger().Info("größe\x1b[2J\r\u202e", zap.Error(errors.New("a\n[FATAL] b")), zap.String("tree", "my tree"))
	assert.Equal(t, `[INFO] [1000.000000000] [nav]: größe\x1b[2J\r\u202e tree="my tree": a`+"\n    [FATAL] b\n", r.console.String())
}

func TestRosoutKeepsEntriesForLateSubscribers(t *testing.T) {
	r := newRig(t, "--disable-stdout-logs")
	r.node.Logger().Debug("hidden")
	r.node.Logger().Warn("slow", zap.Int("ms", 30))
	r.settle()
	heard := recordRosout(r)
	r.settle()
	want := rcl_interfaces.Log{Stamp: builtin_interfaces.Time{Sec: 1000}, Level: rcl_interfaces.LogWarn, Name: "nav", Msg: "slow ms=30"}
	assert.Equal(t, []rcl_interfaces.Log{want}, *heard)
	assert.Empty(t, r.console.String())
}

func TestRosoutGetsEveryGoroutinesEntriesUpToClose(t *testing.T) {
	r := newRig(t)
	heard := recordRosout(r)
	var loggers sync.WaitGroup
	for range 8 {
		loggers.Go(func() { r.node.Logger().Error("last words") })
	}
	loggers.Wait()
	require.NoError(t, r.node.Close())
	r.node.Logger().Error("too late")
	r.settle()
	assert.Len(t, *heard, 8)
}

func TestRosoutCanBeDisabled(t *testing.T) {
	r := newRig(t, "--disable-rosout-logs")
	heard := recordRosout(r)
	r.node.Logger().Info("quiet")
	r.settle()
	assert.Empty(t, *heard)
	assert.Equal(t, 1, r.logLines())
}
