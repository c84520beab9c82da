package rosaction_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/served"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

type ledger map[rosidl.GoalID]rosaction.SentGoal

func (l ledger) Add(g rosaction.SentGoal) { l[g.ID] = g }
func (l ledger) Remove(id rosidl.GoalID)  { delete(l, id) }

func (f fixture) keepLedger() ledger {
	l := ledger{}
	f.Host.SetLedger(l)
	return l
}

// orphan has a process send a goal to wheels and die, and returns what its ledger held.
func (f fixture) orphan() rosaction.SentGoal {
	node, l := f.NewNode("predecessor"), ledger{}
	host := rosaction.NewHost(rosaction.HostConfig{Distro: f.Env.Distro(), Connect: func() (*ros.Node, error) { return node, nil }})
	host.SetLedger(l)
	client, err := rosaction.ClientOf(host.Env, nav2_msgs.SpinAction(), "wheels")
	require.NoError(f.t, err)
	client.Send(new(nav2_msgs.SpinGoal), rosaction.GoalOptions{Timeout: time.Hour})
	f.Loop.RunFor(10 * time.Millisecond)
	f.Graph.Kill("/predecessor")
	require.Len(f.t, l, 1)
	return slices.Collect(maps.Values(l))[0]
}

func TestAGoalIsListedFromBeforeItIsSentUntilItHasStopped(t *testing.T) {
	f := newFixture(t)
	server, l := f.serve("spin"), f.keepLedger()
	server.StopTime = time.Minute
	f.Graph.Intercept = func(p inproc.Packet) []time.Duration {
		if p.Name == "/spin/_action/send_goal" {
			assert.Len(t, l, 1)
		}
		return []time.Duration{0}
	}

	f.halt(f.start(`<Turn/>`))
	f.Loop.RunFor(59 * time.Second)

	id := server.Last().ID
	assert.Equal(t, ledger{id: {
		ID: id, Server: "/spin", CancelService: "/spin/_action/cancel_goal", StatusTopic: "/spin/_action/status", Moves: true,
	}}, l)
	f.Loop.RunFor(2 * time.Second)
	assert.Empty(t, l)
}

func TestAnAdoptedGoalStopsBeforeAnythingElseMoves(t *testing.T) {
	f := newFixture(t)
	wheels, spin := f.serve("wheels"), f.serve("spin")
	wheels.StopTime = time.Second
	orphan, l := f.orphan(), f.keepLedger()
	f.Graph.Discovery = func(_, found inproc.Endpoint) time.Duration {
		if found.Name == orphan.CancelService {
			return time.Second
		}
		return 0
	}

	require.NoError(t, f.Host.Adopt(orphan))

	tree := f.Load(`<Turn/>`)
	require.Equal(t, bt.Running, f.TickFor(tree, 1900*time.Millisecond))
	assert.Empty(t, spin.Goals)
	assert.Equal(t, ledger{orphan.ID: orphan}, l)
	f.TickFor(tree, 200*time.Millisecond)
	assert.Empty(t, wheels.Live())
	assert.Len(t, spin.Live(), 1)
	assert.NotContains(t, l, orphan.ID)
}

func TestAnAdoptedGoalThatArrivesLateIsCancelled(t *testing.T) {
	f := newFixture(t)
	wheels := f.serve("wheels")
	f.delay(inproc.Request, "send_goal", time.Minute)

	require.NoError(t, f.Host.Adopt(f.orphan()))
	f.Loop.RunFor(time.Minute)

	assert.Len(t, wheels.Goals, 1)
	assert.Empty(t, wheels.Live())
}

func TestAnAdoptedGoalThatNeverShowsUpFailsNoNodeAndIsPassedOnUnlessDenied(t *testing.T) {
	for server, passedOn := range map[string]bool{"/wheels": false, "/unreachable": true} {
		f := newFixture(t)
		f.serve("wheels")
		spin, l := f.serve("spin"), f.keepLedger()
		old := rosaction.SentGoal{
			ID: rosidl.GoalID{1}, Server: server, CancelService: server + "/_action/cancel_goal", StatusTopic: server + "/_action/status", Moves: true,
		}

		require.NoError(t, f.Host.Adopt(old))

		assert.Equal(t, bt.Running, f.TickFor(f.Load(`<Turn/>`), 3100*time.Millisecond), server)
		assert.Len(t, spin.Live(), 1, server)
		assert.Equal(t, passedOn, l[old.ID] == old, server)
	}
}

func TestCloseSaysWhetherTheRobotHasStopped(t *testing.T) {
	for name, c := range map[string]struct {
		mishap  func(fixture)
		stopped bool
	}{
		"it brakes in time": {func(f fixture) { f.braking(time.Second) }, true},
		"it never stops":    {func(f fixture) { f.braking(time.Hour) }, false},
		"its server hears the goal, and then nothing": {func(f fixture) {
			f.serve("wheels")
			tree := f.Load(`<Turn server_name="wheels"/>`)
			f.Graph.Intercept = func(p inproc.Packet) []time.Duration {
				if p.Name == "/wheels/_action/send_goal" && p.Kind == inproc.Request {
					return []time.Duration{0}
				}
				return nil
			}
			f.fails(tree)
		}, false},
		"its server denies the goal": {func(f fixture) { f.delay(inproc.Request, "send_goal"); f.braking(0) }, true},
		"its server exits":           {func(f fixture) { f.braking(time.Hour); require.NoError(t, f.Peer.Close()) }, true},
	} {
		f := newFixture(t)
		l := f.keepLedger()
		c.mishap(f)
		f.Loop.RunFor(6 * time.Second)

		require.NoError(t, f.Host.Close())

		if assert.Equal(t, c.stopped, f.Host.NotStopped() == nil, name) && !c.stopped {
			assert.ErrorContains(t, f.Host.NotStopped(), "/wheels")
			assert.Len(t, l, 1, name)
		}
	}
}

// mission sends a goal from the missions' Host, to which the server "navigator" is one of this process's.
func (f fixture) mission(server string) *spinHandle {
	missions := f.Host.Missions()
	missions.SetNavigators(served.Navigators{Servers: []string{"/navigator"}, Running: func() bool { return false }})
	client, err := rosaction.ClientOf(missions.Env, nav2_msgs.SpinAction(), server)
	require.NoError(f.t, err)
	handle := client.Send(new(nav2_msgs.SpinGoal), rosaction.GoalOptions{Timeout: time.Second})
	f.Loop.RunFor(100 * time.Millisecond)
	return handle
}

func TestAMissionsOwnMotionIsListedAndMustStop(t *testing.T) {
	f := newFixture(t)
	wheels, l := f.serve("wheels"), f.keepLedger()
	f.serve("navigator")
	var aborted error
	f.Host.Missions().SetAbort(func(reason error) { aborted = reason })

	f.mission("navigator")
	f.mission("wheels")
	f.Host.Abort(assert.AnError)

	assert.Equal(t, []rosidl.GoalID{wheels.Last().ID}, slices.Collect(maps.Keys(l)))
	assert.Equal(t, assert.AnError, aborted)
	require.NoError(t, f.Host.Close())
	assert.ErrorContains(t, f.Host.NotStopped(), "/wheels")
}

func TestMissionsAndNavigatorsWaitForEachOthersMotionToStop(t *testing.T) {
	f := newFixture(t)
	wheels, spin := f.serve("wheels"), f.serve("spin")
	wheels.StopTime, spin.StopTime = time.Second, time.Second
	require.NoError(t, f.Host.Adopt(f.orphan()))

	handle := f.mission("spin")
	assert.Empty(t, spin.Goals)
	f.Loop.RunFor(time.Second)
	require.Len(t, spin.Live(), 1)

	handle.Release()
	tree := f.Load(`<Turn server_name="wheels"/>`)
	f.TickFor(tree, 900*time.Millisecond)
	assert.Empty(t, wheels.Live())
	f.TickFor(tree, 200*time.Millisecond)
	assert.Len(t, wheels.Live(), 1)
}
