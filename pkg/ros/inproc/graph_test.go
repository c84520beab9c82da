package inproc_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/transporttest"
)

func newRig(t *testing.T) (*transporttest.Rig, *inproc.Graph) {
	l := loop.NewVirtual(time.Unix(1, 0))
	graph := inproc.NewGraph(l)
	return transporttest.NewRig(t, l, graph), graph
}

func TestContract(t *testing.T) {
	transporttest.Run(t, func(t *testing.T) *transporttest.Rig {
		r, _ := newRig(t)
		return r
	})
}

func TestContractOnASlowNetwork(t *testing.T) {
	transporttest.Run(t, func(t *testing.T) *transporttest.Rig {
		r, graph := newRig(t)
		graph.Discovery = func(observer, _ inproc.Endpoint) time.Duration { return time.Duration(observer.Role) * time.Second }
		graph.Intercept = func(inproc.Packet) []time.Duration { return []time.Duration{time.Millisecond} }
		return r
	})
}

func TestInterceptDropsDuplicatesAndReorders(t *testing.T) {
	r, graph := newRig(t)
	qos := ros.QoS{Depth: 10}
	in := r.Subscribe(r.Open("listener"), qos, ros.Prompt)
	pub := r.Advertise(r.Open("talker"), qos)
	fates := [][]time.Duration{{time.Second}, nil, {0, 2 * time.Second}}
	var seen []inproc.Packet
	graph.Intercept = func(p inproc.Packet) []time.Duration {
		seen = append(seen, p)
		return fates[len(seen)-1]
	}

	r.Publish(pub, "late", "lost", "twice")
	r.Loop.RunFor(time.Minute)

	assert.Equal(t, []string{"twice", "late", "twice"}, in.Texts)
	ns := r.Participant("").Namespace
	assert.Equal(t, "message "+ns+"/_action/status "+ns+"/talker -> "+ns+"/listener", seen[0].String())
}

func TestDuplicatedReplyIsHandledOnce(t *testing.T) {
	r, graph := newRig(t)
	graph.Intercept = func(inproc.Packet) []time.Duration { return []time.Duration{0, 0} }
	var requests, replies int
	r.Serve(r.Open("server"), func(text string, reply func(string)) { requests++; reply(text) })
	_, err := r.Dial(r.Open("client")).Call(transporttest.Request("a"), func([]byte) { replies++ })
	require.NoError(t, err)
	r.Loop.RunFor(time.Second)
	assert.Equal(t, 2, requests)
	assert.Equal(t, 1, replies)
}

func TestRequestIsLostWhileDiscoveryIsOneSided(t *testing.T) {
	r, graph := newRig(t)
	graph.Discovery = func(observer, _ inproc.Endpoint) time.Duration {
		return map[inproc.Role]time.Duration{inproc.Client: time.Second, inproc.Server: 3 * time.Second}[observer.Role]
	}
	r.Serve(r.Open("server"), transporttest.Echo)
	c := r.Dial(r.Open("client"))
	assert.False(t, c.Ready())

	r.Loop.RunFor(2 * time.Second)
	assert.True(t, c.Ready())
	forget := c.Ask("early")
	r.Loop.RunFor(2 * time.Second)
	c.Ask("late")
	r.Loop.RunFor(time.Minute)

	assert.Equal(t, map[string]string{"late": "late"}, c.Replies)
	assert.Equal(t, 1, graph.PendingCalls())
	forget()
	assert.Zero(t, graph.PendingCalls())
}

func TestKilledNodeIsNoticedAfterTheLease(t *testing.T) {
	r, graph := newRig(t)
	r.Serve(r.Open("server"), transporttest.Echo)
	c := r.Dial(r.Open("client")).Connect()
	ns := r.Participant("").Namespace

	assert.False(t, graph.Kill("/nobody"))
	assert.True(t, graph.Kill(ns+"/server"))
	c.Ask("anyone")
	r.Loop.RunFor(graph.Lease - time.Millisecond)
	assert.True(t, c.Ready())
	r.Loop.RunFor(time.Millisecond)

	assert.False(t, c.Ready())
	assert.Equal(t, 2, c.Changes)
	assert.Empty(t, c.Replies)
	assert.Equal(t, []inproc.Endpoint{{Role: inproc.Client, Name: ns + "/_action/send_goal", Node: ns + "/client"}}, graph.Endpoints())
}

func TestIncompatibleQoSDoesNotMatch(t *testing.T) {
	for name, qos := range map[string][2]ros.QoS{
		"reliability": {{Depth: 1, BestEffort: true}, {Depth: 1}},
		"durability":  {{Depth: 1}, {Depth: 1, TransientLocal: true}},
	} {
		r, _ := newRig(t)
		r.Subscribe(r.Open("listener"), qos[1], ros.Prompt)
		assert.False(t, r.Advertise(r.Open("talker"), qos[0]).HasSubscribers(), name)
	}
}

func TestLatchedMessagesExpire(t *testing.T) {
	r, _ := newRig(t)
	qos := ros.QoS{Depth: 10, TransientLocal: true, Lifespan: 10 * time.Second}
	pub := r.Advertise(r.Open("talker"), qos)
	r.Publish(pub, "old")
	r.Loop.RunFor(qos.Lifespan)
	r.Publish(pub, "new")

	in := r.Subscribe(r.Open("listener"), qos, ros.Prompt)
	r.Loop.RunFor(time.Second)
	assert.Equal(t, []string{"new"}, in.Texts)
}

func TestNodeOnAnotherLoopIsRefused(t *testing.T) {
	_, graph := newRig(t)
	_, err := graph.Open(ros.Participant{Loop: loop.New()})
	assert.ErrorContains(t, err, "its graph's loop")
}
