package rosaction_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// The walk in goalstate covers one goal. This one covers what a Handle adds: a goal together with its update.

const (
	update       = "update"
	halt         = "halt"
	goalArrives  = "the update arrives"
	newsArrives  = "the server's news arrives"
	oldGoalEnds  = "the first goal ends"
	newGoalEnds  = "the update ends"
	timeRunsOut  = "the acknowledgement is overdue"
	turnDuration = 50 * time.Millisecond
	ackTimeout   = time.Second
)

// A duel is one Handle and a server that ends no goal unless it is told to.
type duel struct {
	loop    *loop.Loop
	graph   *inproc.Graph
	handle  *rosaction.Handle[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult]
	goals   []*spinGoal
	cancels int
	halted  bool
}

// newDuel holds the update and all that the server sends until their turns in order.
func newDuel(t *testing.T, order []string) *duel {
	d := &duel{loop: loop.NewVirtual(time.Unix(1000, 0))}
	d.graph = inproc.NewGraph(d.loop)
	node := func(name string) (*ros.Node, error) {
		return ros.NewNode(ros.Config{Name: name, Distro: distro.Jazzy, Driver: d.graph, Loop: d.loop, Bare: true})
	}
	peer, err := node("server")
	require.NoError(t, err)
	_, err = rosaction.NewServer(peer, nav2_msgs.SpinAction(), "spin",
		rosaction.ServerConfig[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult]{
			OnGoal:   func(g *spinGoal) { d.goals = append(d.goals, g) },
			OnCancel: func(g *spinGoal) { d.cancels++; g.Canceled(nil) },
		})
	require.NoError(t, err)
	env := rosaction.NewHost(rosaction.HostConfig{Distro: distro.Jazzy, Connect: func() (*ros.Node, error) { return node("tree") }})
	client, err := rosaction.ClientOf(env.Env, nav2_msgs.SpinAction(), "spin")
	require.NoError(t, err)
	d.handle = client.Send(new(nav2_msgs.SpinGoal), rosaction.GoalOptions{Timeout: ackTimeout})
	d.loop.RunFor(turnDuration)

	turns, at := map[string]time.Time{}, d.loop.Now()
	for _, event := range order {
		turns[event], at = at, at.Add(lengthOf(event))
	}
	d.graph.Intercept = func(p inproc.Packet) []time.Duration {
		var turn time.Time
		if p.From == "/server" {
			turn = turns[newsArrives]
		} else if p.Name == "/spin/_action/send_goal" {
			turn = turns[goalArrives]
		}
		return []time.Duration{max(0, turn.Sub(d.loop.Now()))}
	}
	return d
}

func lengthOf(event string) time.Duration {
	if event == timeRunsOut {
		return ackTimeout
	}
	return turnDuration
}

func (d *duel) play(event string) {
	switch {
	case event == update && !d.halted:
		d.handle.Update()
	case event == halt:
		d.halted = true
		d.handle.Release()
	case event == oldGoalEnds:
		d.goals[0].Abort(nil)
	case event == newGoalEnds && len(d.goals) > 1:
		d.goals[1].Succeed(nil)
	}
	d.loop.RunFor(lengthOf(event))
}

func eachOrder(events []string, fixed int, visit func([]string)) {
	if fixed == len(events) {
		visit(events)
	}
	for i := fixed; i < len(events); i++ {
		events[fixed], events[i] = events[i], events[fixed]
		eachOrder(events, fixed+1, visit)
		events[fixed], events[i] = events[i], events[fixed]
	}
}

func TestEveryOrderingOfAnUpdate(t *testing.T) {
	eachOrder([]string{update, halt, goalArrives, newsArrives, oldGoalEnds, newGoalEnds, timeRunsOut}, 0, func(order []string) {
		before := func(a, b string) bool { return slices.Index(order, a) < slices.Index(order, b) }
		if !before(update, goalArrives) || !before(goalArrives, newGoalEnds) {
			return
		}
		d := newDuel(t, order)
		for _, event := range order {
			d.play(event)
			outcome, ended := d.handle.Outcome()
			if !d.halted && !ended {
				require.Zero(t, d.cancels, "an update cancelled a goal: %q", order)
			}
			if ended && outcome.Err == nil && len(d.goals) > 1 {
				require.Equal(t, rosaction.GoalSucceeded, outcome.Stage, "the replaced goal's result was taken: %q", order)
			}
		}
		d.loop.RunFor(5 * time.Second)
		require.False(t, slices.ContainsFunc(d.goals, (*spinGoal).Active), "a goal was orphaned: %q", order)
		require.Zero(t, d.graph.PendingCalls(), "%q", order)
	})
}
