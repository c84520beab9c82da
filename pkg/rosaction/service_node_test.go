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
	f.serveLamp(500 * time.Millisecond)
	tree := f.Load(`<IsLampOn/>`)
	require.Equal(t, bt.Success, f.Tick(tree))

	began, cancelled := f.Loop.Now(), false
	f.Host.SetInterrupt(func() bool { return cancelled })
	f.Loop.After(100*time.Millisecond, func() { cancelled = true })

	assert.Equal(t, bt.Running, f.Tick(tree))
	assert.Equal(t, 110*time.Millisecond, f.Loop.Now().Sub(began))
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
