package scene

import (
	"bytes"
	"image/png"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/monitor/monitortest"
	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

func open(t *testing.T, recorded bool) (*monitortest.Rig, *monitortest.Robot, *Scene) {
	rig := monitortest.New(t)
	robot := rig.NewRobot()
	s := New(Config{Node: rig.Node, GlobalFrame: "map", BaseFrame: "base_link", Recorded: recorded})
	t.Cleanup(s.Close)
	rig.Loop.RunFor(time.Second)
	s.painter.working.Wait()
	return rig, robot, s
}

func TestItSubscribesOnlyWhileItIsWatched(t *testing.T) {
	rig, robot, s := open(t, false)
	subscribed := func() bool {
		rig.Loop.RunFor(time.Second)
		require.Equal(t, robot.Maps.HasSubscribers(), robot.Plans.HasSubscribers())
		return robot.Plans.HasSubscribers()
	}
	assert.False(t, subscribed())
	first, second := s.Watch(), s.Watch()
	assert.True(t, subscribed())
	robot.MoveTo(1, 0.5)
	s.painter.working.Wait()
	grid, pose := s.Live()
	assert.Equal(t, &trace.Pose{1, 0.5}, pose)
	assert.Equal(t, trace.Map{Origin: trace.Pose{-2, -2}, Width: 4, Height: 4, PNG: grid.PNG}, *grid)
	first()
	assert.True(t, subscribed())
	second()
	assert.False(t, subscribed())
}

func TestARunHasItsOwnPathAndTarget(t *testing.T) {
	rig, robot, s := open(t, true)
	server := actiontest.Serve(rig.Rig, nav2_msgs.NavigateToPoseAction(), "navigate_to_pose", nil)
	var journal *trace.Journal
	rig.Runner.Watch(trace.NewTap(trace.TapConfig{Loop: rig.Loop, Env: rig.Env, World: s, Publish: func(j *trace.Journal) { journal = j }}))
	var state trace.State
	var cursor trace.Cursor
	scene := func() trace.Scene {
		rig.Loop.RunFor(time.Second)
		events, _ := journal.Read(&cursor)
		for _, event := range events {
			state.Apply(event)
		}
		return state.Scene
	}
	robot.Plan(monitortest.Pose(0, 0), monitortest.Pose(-1, -1))
	robot.MoveTo(0, 0)
	require.NoError(t, bt.Set(rig.Blackboard, "stop", monitortest.Pose(1, 1)))
	rig.Start(rig.Load(`<Sequence><NavigateToPose goal="{stop}"/><Sleep msec="99000"/></Sequence>`))
	assert.Equal(t, trace.Scene{Map: s.Look().Map, Robot: &trace.Pose{}, Target: &trace.Pose{1, 1}}, scene(), "an earlier goal's path is left out")

	robot.Plan(monitortest.Pose(0, 0), monitortest.Pose(0.5, 0.5), monitortest.Pose(1, 1))
	robot.MoveTo(math.NaN(), 0)
	assert.Equal(t, trace.Path{{0, 0}, {1, 1}}, scene().Path)
	server.Last().Succeed(nil)
	robot.MoveTo(1, 1)
	assert.Equal(t, &trace.Pose{1, 1}, scene().Robot)
	assert.Empty(t, scene().Path)
}

func TestALargeMapKeepsItsThinWalls(t *testing.T) {
	const side = 3 * maxSide
	g := &grid{info: nav_msgs.MapMetaData{Resolution: 0.05, Width: side, Height: 30}, cells: make([]byte, side*30)}
	g.cells[4*side+7], g.cells[0] = 100, 255
	m := g.picture()
	assert.InDelta(t, 153.6, m.Width, 1e-9)
	picture, err := png.Decode(bytes.NewReader(m.PNG))
	require.NoError(t, err)
	opacity := func(x, y int) uint32 { _, _, _, a := picture.At(x, y).RGBA(); return a >> 8 }
	assert.Equal(t, []uint32{255, 48, 0}, []uint32{opacity(2, 1), opacity(0, 0), opacity(1, 1)})

	g.cells = g.cells[1:]
	assert.Nil(t, g.picture(), "its size and its cells disagree")
}
