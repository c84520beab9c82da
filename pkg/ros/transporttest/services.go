package transporttest

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

func eachClientGetsItsOwnReplies(t *testing.T, r *Rig) {
	server, clients := r.Open("server"), r.Open("clients")
	r.Serve(server, func(text string, reply func(string)) { reply(strings.ToUpper(text)) })
	a, b, c := r.Dial(clients).Connect(), r.Dial(clients).Connect(), r.Dial(server).Connect()

	for name, caller := range map[string]*Caller{"a": a, "b": b, "c": c} {
		for _, n := range numbers(0, 20) {
			caller.Ask(name + n)
		}
	}
	for _, caller := range []*Caller{a, b, c} {
		caller.AwaitReplies(20)
		for request, reply := range caller.Replies {
			assert.Equal(t, strings.ToUpper(request), reply)
		}
	}
}

func repliesMayComeLate(t *testing.T, r *Rig) {
	owed := map[string]func(string){}
	r.Serve(r.Open("server"), func(text string, reply func(string)) { owed[text] = reply })
	c := r.Dial(r.Open("client")).Connect()
	c.Ask("first")
	c.Ask("second")
	r.Await("both requests", func() bool { return len(owed) == 2 })

	owed["second"]("2")
	c.AwaitReplies(1)
	assert.Equal(t, map[string]string{"second": "2"}, c.Replies)
	owed["first"]("1")
	c.AwaitReplies(2)
	assert.Equal(t, map[string]string{"first": "1", "second": "2"}, c.Replies)
}

func forgottenCallIsSilent(t *testing.T, r *Rig) {
	r.Serve(r.Open("server"), Echo)
	c := r.Dial(r.Open("client")).Connect()
	c.Ask("forgotten")()
	c.Ask("kept")
	c.AwaitReplies(1)
	assert.Equal(t, map[string]string{"kept": "kept"}, c.Replies)
}

func burstIsAnswered(t *testing.T, r *Rig) {
	var served []string
	r.Serve(r.Open("server"), func(text string, reply func(string)) {
		served = append(served, text)
		reply(text)
	})
	c := r.Dial(r.Open("client")).Connect()
	burst := numbers(0, 1000)
	for _, text := range burst {
		c.Ask(text)
	}
	c.AwaitReplies(len(burst))
	assert.Equal(t, burst, served)
}

func largeCallIsAnswered(t *testing.T, r *Rig) {
	r.Serve(r.Open("server"), Echo)
	c := r.Dial(r.Open("client")).Connect()
	text := largeText()
	c.Ask(text)
	c.AwaitReplies(1)
	assert.True(t, c.Replies[text] == text, "the reply differs")
}

func clientSeesServers(t *testing.T, r *Rig) {
	c := r.Dial(r.Open("client"))
	assert.False(t, c.Ready())

	node := r.Open("server")
	server := r.Serve(node, Echo)
	r.Await("the server to come", func() bool { return c.Changes > 0 && c.Ready() })
	changes := c.Changes
	require.NoError(t, server.Close())
	r.Await("the server to go", func() bool { return c.Changes > changes && !c.Ready() })

	r.Serve(node, Echo)
	c.Connect()
	changes = c.Changes
	require.NoError(t, node.Close())
	r.Await("the server's node to go", func() bool { return c.Changes > changes && !c.Ready() })
}

func clientSeesServerReplaced(t *testing.T, r *Rig) {
	old, successor := r.Open("old"), r.Open("successor")
	server := r.Serve(old, func(_ string, reply func(string)) { reply("old") })
	status := r.Advertise(old, ros.QoS{Depth: 1})
	c := r.Dial(r.Open("client")).Connect()
	r.Await("the first change", func() bool { return c.Changes > 0 })

	changes := c.Changes
	r.Serve(successor, func(_ string, reply func(string)) { reply("new") })
	r.Advertise(successor, ros.QoS{Depth: 1})
	require.NoError(t, errors.Join(server.Close(), status.Close()))
	r.Await("a change", func() bool { return c.Changes > changes })
	c.Connect().Ask("who")
	c.AwaitReplies(1)
	assert.Equal(t, "new", c.Replies["who"])
}

func lastRequestSurvivesClose(t *testing.T, r *Rig) {
	var served []string
	r.Serve(r.Open("server"), func(text string, _ func(string)) { served = append(served, text) })
	client := r.Open("client")
	r.Dial(client).Connect().Ask("cancel")
	require.NoError(t, client.Close())
	r.Await("the request", func() bool { return len(served) > 0 })
	assert.Equal(t, []string{"cancel"}, served)
}

func lastReplySurvivesClose(t *testing.T, r *Rig) {
	node := r.Open("server")
	r.Serve(node, func(_ string, reply func(string)) {
		reply("bye")
		assert.NoError(t, node.Close())
	})
	c := r.Dial(r.Open("client")).Connect()
	c.Ask("shutdown")
	c.AwaitReplies(1)
	assert.Equal(t, "bye", c.Replies["shutdown"])
}

func closedThingsRefuseWork(t *testing.T, r *Rig) {
	node, qos := r.Open("node"), ros.QoS{Depth: 1}
	pub, client := r.Advertise(node, qos), r.Dial(node)
	require.NoError(t, pub.Close())
	assert.ErrorIs(t, pub.Publish(Message("late")), ros.ErrClosed)
	assert.NoError(t, pub.Close())

	require.NoError(t, node.Close())
	_, err := client.Call(Request("late"), func([]byte) {})
	assert.ErrorIs(t, err, ros.ErrClosed)
	assert.False(t, client.Ready())
	assert.NoError(t, client.Close())
	_, err = node.Advertise(r.Topic(qos))
	assert.ErrorIs(t, err, ros.ErrClosed)
}
