package rosaction_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_srvs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

type lamp struct {
	On bt.In[bool] `port:"on" default:"true"`
}

func (l *lamp) OnTick(request *std_srvs.SetBoolRequest) (err error) {
	request.Data, err = l.On.Get()
	return err
}

func (*lamp) OnResponse(response *std_srvs.SetBoolResponse) bt.Status {
	if response.Success {
		return bt.Success
	}
	return bt.Failure
}

// newLampFixture has the action Lamp and the condition IsLampOn.
func newLampFixture(t *testing.T) fixture {
	type spec = rosaction.ServiceSpec[std_srvs.SetBoolRequest, std_srvs.SetBoolResponse]
	newLamp := func(*bt.Node) (*lamp, error) { return new(lamp), nil }
	return newFixture(t, func(r *bt.Registry, env *rosaction.Env) error {
		return errors.Join(
			rosaction.RegisterService(r, env, spec{ID: "Lamp", Type: std_srvs.SetBoolService(), Server: "lamp"}, newLamp),
			rosaction.RegisterService(r, env, spec{ID: "IsLampOn", Type: std_srvs.SetBoolService(), Server: "lamp", WithinTick: true}, newLamp))
	})
}

// serveLamp echoes each request after a delay.
func (f fixture) serveLamp(delay time.Duration) {
	_, err := ros.Serve(f.Peer, std_srvs.SetBoolService(), "lamp", func(request *std_srvs.SetBoolRequest, reply func(*std_srvs.SetBoolResponse)) {
		f.Loop.After(delay, func() { reply(&std_srvs.SetBoolResponse{Success: request.Data}) })
	})
	require.NoError(f.t, err)
}

func TestAPromptServiceAnswersWithinTheTick(t *testing.T) {
	f := newLampFixture(t)
	f.serveLamp(4 * time.Millisecond)

	assert.Equal(t, bt.Success, f.Tick(f.Load(`<Lamp/>`)))
	assert.Equal(t, bt.Failure, f.Tick(f.Load(`<Lamp on="false"/>`)))
}

func TestASlowServiceHoldsUpOneTickForHalfAPeriod(t *testing.T) {
	f := newLampFixture(t)
	f.serveLamp(30 * time.Millisecond)
	tree := f.Load(`<Lamp/>`)
	began := f.Loop.Now()

	assert.Equal(t, bt.Running, f.TickFor(tree, 20*time.Millisecond))
	assert.Equal(t, 25*time.Millisecond, f.Loop.Now().Sub(began))
	assert.Equal(t, bt.Success, f.Run(tree))
}

func TestAServiceThatIsAbsentOrSilentFails(t *testing.T) {
	f := newLampFixture(t)
	tree := f.Load(`<Lamp server_timeout="500"/>`)
	absent, _ := f.fails(tree)
	f.serveLamp(time.Hour)
	silent, took := f.fails(tree)

	assert.Equal(t, rosaction.ServerAbsent, absent)
	assert.Equal(t, rosaction.NotAcknowledged, silent)
	assert.Equal(t, 500*time.Millisecond, took)
	assert.Zero(t, f.Graph.PendingCalls())
}

func TestAServiceThatStartsLateGetsTheRequest(t *testing.T) {
	f := newLampFixture(t)
	tree := f.start(`<Lamp/>`)

	f.serveLamp(0)

	assert.Equal(t, bt.Success, f.Run(tree))
}

func TestAConditionWaitsWithinTheTickUntilItIsInterrupted(t *testing.T) {
	f := newLampFixture(t)
	f.serveLamp(50 * time.Millisecond)
	tree := f.Load(`<IsLampOn/>`)
	require.Equal(t, bt.Success, f.Tick(tree))

	began, cancelled := f.Loop.Now(), false
	f.Host.SetInterrupt(func() bool { return cancelled })
	f.Loop.After(20*time.Millisecond, func() { cancelled = true })

	assert.Equal(t, bt.Running, f.Tick(tree))
	assert.Equal(t, 30*time.Millisecond, f.Loop.Now().Sub(began))
}

func TestSlowConditionsNeitherHideOtherGuardsNorHaltWhatTheyGuard(t *testing.T) {
	f := newLampFixture(t)
	f.serveLamp(300 * time.Millisecond)
	require.NoError(t, bt.Set(f.Blackboard, "on", true))
	tree := f.Load(`<ReactiveSequence>
		<ForceSuccess><IsLampOn/></ForceSuccess>
		<IsLampOn on="{on}"/>
		<Sleep msec="60000" _onHalted="halted := true"/>
	</ReactiveSequence>`)
	sleep := tree.Root().Children()[2]
	for range 300 {
		began := f.Loop.Now()
		require.Equal(t, bt.Running, f.Tick(tree))
		require.LessOrEqual(t, f.Loop.Now().Sub(began), 100*time.Millisecond)
	}
	require.Equal(t, bt.Running, sleep.Status())
	_, err := bt.Get[bool](f.Blackboard, "halted")
	require.ErrorIs(t, err, bt.ErrUnset)

	require.NoError(t, bt.Set(f.Blackboard, "on", false))
	assert.Equal(t, bt.Failure, f.TickFor(tree, 700*time.Millisecond))
}

func TestEachRetryOfASlowConditionGetsItsOwnAnswer(t *testing.T) {
	f := newLampFixture(t)
	f.serveLamp(300 * time.Millisecond)
	began := f.Loop.Now()
	require.Equal(t, bt.Failure, f.Run(f.Load(`<RetryUntilSuccessful num_attempts="3"><IsLampOn on="false"/></RetryUntilSuccessful>`)))
	assert.GreaterOrEqual(t, f.Loop.Now().Sub(began), 900*time.Millisecond)
}

func TestCallsFromAHaltAreAnsweredBeforeTheResult(t *testing.T) {
	for name, test := range map[string]struct {
		serverAfter, settles time.Duration
		answered             int
	}{
		"a slow server":    {0, 200 * time.Millisecond, 2},
		"a late server":    {300 * time.Millisecond, 500 * time.Millisecond, 2},
		"an absent server": {time.Hour, time.Second, 0},
	} {
		f := newLampFixture(t)
		tree := f.start(`<TryCatch catch_on_halt="true"><Sleep msec="60000"/><Sequence><Lamp/><Lamp/></Sequence></TryCatch>`)
		answered, began, settled := 0, f.Loop.Now(), false
		f.Loop.After(test.serverAfter, func() {
			_, err := ros.Serve(f.Peer, std_srvs.SetBoolService(), "lamp", func(_ *std_srvs.SetBoolRequest, reply func(*std_srvs.SetBoolResponse)) {
				f.Loop.After(200*time.Millisecond, func() { answered++; reply(new(std_srvs.SetBoolResponse)) })
			})
			require.NoError(t, err)
		})
		f.Host.SetInterrupt(func() bool { return true })
		require.NoError(t, tree.Halt())
		f.Host.WhenSettled(func(error) { settled = true })

		require.True(t, f.Loop.Await(time.Minute, func() bool { return settled }), name)
		assert.Equal(t, test.answered, answered, name)
		assert.InDelta(t, test.settles.Seconds(), f.Loop.Now().Sub(began).Seconds(), 0.03, name)
		assert.Zero(t, f.Graph.PendingCalls(), name)
	}
}

func TestCancelNodeCancelsAnotherClientsGoal(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	other := rosaction.NewHost(rosaction.HostConfig{Connect: func() (*ros.Node, error) { return f.NewNode("other"), nil }})
	client, err := rosaction.ClientOf(other.Env, nav2_msgs.SpinAction(), "spin")
	require.NoError(t, err)
	handle := client.Send(&nav2_msgs.SpinGoal{}, rosaction.GoalOptions{Timeout: time.Second})
	f.Loop.RunFor(time.Second)

	assert.Equal(t, bt.Success, f.Tick(f.Load(`<CancelTurn/>`)))

	assert.Empty(t, server.Live())
	outcome, _ := handle.Outcome()
	assert.Equal(t, rosaction.GoalCanceled, outcome.Stage)
}
