package rosaction_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// cross starts a tree whose goal arrives just after another client's has succeeded.
func (f fixture) cross(server *spinServer, xml string) *bt.Tree {
	other := rosaction.NewHost(rosaction.HostConfig{Distro: f.Env.Distro(), Connect: f.Env.Node})
	client, err := rosaction.ClientOf(other.Env, nav2_msgs.SpinAction(), "spin")
	require.NoError(f.t, err)
	client.Send(new(nav2_msgs.SpinGoal), rosaction.GoalOptions{Timeout: time.Second})
	tree := f.Load(xml)
	server.Last().Feedback(new(nav2_msgs.SpinFeedback))
	f.delay(inproc.Request, "send_goal", 20*time.Millisecond)
	f.Tick(tree)
	server.Last().Succeed(nil)
	f.TickFor(tree, 20*time.Millisecond)
	require.Len(f.t, server.Goals, 2)
	return tree
}

func TestASilentGoalThatRacedWithAnEndIsSentAgainOnlyIfRepeatable(t *testing.T) {
	for xml, goals := range map[string]int{`<Retrace/>`: 3, `<Turn/>`: 2} {
		f := newFixture(t)
		server := f.serve("spin")

		f.TickFor(f.cross(server, xml), 1100*time.Millisecond)

		assert.Len(t, server.Goals, goals, xml)
	}
}

func TestAGoalThatGivesFeedbackIsNotSentAgain(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	tree := f.cross(server, `<Retrace/>`)

	server.Last().Feedback(new(nav2_msgs.SpinFeedback))

	f.TickFor(tree, time.Minute)
	assert.Len(t, server.Goals, 2)
}

func TestAStrandedGoalHoldsUpOtherServersOnlyOnce(t *testing.T) {
	for _, xml := range []string{`<Retrace/>`, `<Turn/>`} {
		f := newFixture(t)
		server, wheels := f.serve("spin"), f.serve("wheels")
		server.StopTime = time.Hour
		f.halt(f.cross(server, xml))
		tree := f.Load(`<Turn server_name="wheels"/>`)

		for range 2 { // halts do not start the wait again
			require.Equal(t, bt.Running, f.TickFor(tree, 1200*time.Millisecond))
			f.halt(tree)
		}
		require.Equal(t, bt.Failure, f.TickFor(tree, time.Second))
		require.ErrorContains(t, tree.Decider().Reason(), "/spin")
		require.Empty(t, wheels.Goals)
		f.TickFor(tree, 50*time.Millisecond)

		assert.Len(t, wheels.Live(), 1, xml)
	}
}

// A planner finishes each goal before it looks at the next, so every update crosses its predecessor.
func TestASlowServerWithoutFeedbackGetsToFinishAnUpdate(t *testing.T) {
	for work, wantGoals := range map[time.Duration]int{2 * time.Second: 2, 8 * time.Second: 3} {
		f := newFixture(t)
		goals, free := 0, f.Loop.Now()
		_, err := rosaction.NewServer(f.Peer, nav2_msgs.SpinAction(), "spin",
			rosaction.ServerConfig[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult]{OnGoal: func(g *spinGoal) {
				goals, free = goals+1, free.Add(work)
				f.Loop.NewTimer(func() { g.Succeed(nil) }).ResetAt(free)
			}})
		require.NoError(t, err)
		set(f, "angle", float32(1))
		tree := f.start(`<Retrace angle="{angle}"/>`)

		set(f, "angle", float32(2))

		assert.Equal(t, bt.Success, f.TickFor(tree, time.Minute))
		assert.Equal(t, wantGoals, goals)
	}
}
