package transporttest

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/internal/ros/mismatch"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// largeText is about the size of a path of 100,000 poses.
func largeText() string { return strings.Repeat("0123456789abcdefghijklmnopqrstuvwxyz", 200_000) }

func numbers(from, count int) []string {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = strconv.Itoa(from + i)
	}
	return texts
}

func (r *Rig) awaitTexts(in *Inbox, count int) {
	r.t.Helper()
	r.Await("messages", func() bool { return len(in.Texts) >= count })
}

func messagesArriveInOrder(t *testing.T, r *Rig) {
	qos := ros.QoS{Depth: 100}
	listener := r.Open("listener")
	first, second := r.Subscribe(listener, qos, ros.Prompt), r.Subscribe(listener, qos, ros.Prompt)
	assert.False(t, first.HasPublishers())
	pub := r.Advertise(r.Open("talker"), qos, first, second)
	r.Await("a subscriber", pub.HasSubscribers)
	r.Await("a publisher", first.HasPublishers)

	r.Publish(pub, numbers(0, 50)...)
	for _, in := range []*Inbox{first, second} {
		r.awaitTexts(in, 50)
		assert.Equal(t, numbers(0, 50), in.Texts)
		assert.NoError(t, in.Close())
	}
	r.Await("no subscriber", func() bool { return !pub.HasSubscribers() })
}

func nodeHearsItself(t *testing.T, r *Rig) {
	qos, node := ros.QoS{Depth: 10}, r.Open("node")
	in := r.Subscribe(node, qos, ros.Prompt)
	pub := r.Advertise(node, qos, in)

	payload := Message("hello")
	assert.NoError(t, pub.Publish(payload))
	clear(payload)
	assert.Empty(t, in.Texts)
	r.awaitTexts(in, 1)
	assert.Equal(t, []string{"hello"}, in.Texts)
}

func lateJoinerGetsLatchedMessages(t *testing.T, r *Rig) {
	qos := ros.QoS{Depth: 2, TransientLocal: true}
	pub := r.Advertise(r.Open("talker"), qos)
	assert.False(t, pub.HasSubscribers())
	r.Publish(pub, "a", "b", "c")

	in := r.Subscribe(r.Open("listener"), qos, ros.Prompt)
	r.awaitTexts(in, 2)
	assert.Equal(t, []string{"b", "c"}, in.Texts)
}

func bestEffort(t *testing.T, r *Rig) {
	qos := ros.QoS{Depth: 10, BestEffort: true}
	in := r.Subscribe(r.Open("listener"), qos, ros.Prompt)
	pub := r.Advertise(r.Open("talker"), qos)
	r.Retry("a message", func() { r.Publish(pub, "scan") }, func() bool { return len(in.Texts) > 0 })
	assert.Equal(t, "scan", in.Texts[0])
}

func mismatchIsReported(t *testing.T, r *Rig) {
	listener, talker := r.Open("listener"), r.Open("talker")
	for policy, qos := range map[mismatch.Policy]struct{ offered, asked ros.QoS }{
		mismatch.Reliability: {offered: ros.QoS{Depth: 1, BestEffort: true}, asked: ros.QoS{Depth: 1}},
		mismatch.Durability:  {offered: ros.QoS{Depth: 1}, asked: ros.QoS{Depth: 1, TransientLocal: true}},
	} {
		r.Warnings = nil
		r.namespace += "/next" // so that the last round's endpoints are no peers
		in, pub := r.Subscribe(listener, qos.asked, ros.Prompt), r.Advertise(talker, qos.offered)
		r.Retry("a message or two warnings", func() { r.Publish(pub, "scan") }, func() bool { return len(in.Texts) > 0 || len(r.Warnings) >= 2 })
		if len(in.Texts) == 0 { // Zenoh delivers whatever the QoS
			name := r.Topic(qos.asked).Name
			assert.ElementsMatch(t, []string{mismatch.Publisher(name, policy), mismatch.Subscriber(name, policy)}, r.Warnings)
		}
	}
}

func quietSubscriptionDoesNotWarn(t *testing.T, r *Rig) {
	listener, lax := r.Open("listener"), ros.QoS{Depth: 1, BestEffort: true}
	r.Subscribe(listener, ros.QoS{Depth: 1, Quiet: true}, ros.Prompt)
	r.Advertise(r.Open("talker"), lax, r.Subscribe(listener, lax, ros.Prompt))
	assert.NotContains(t, r.Warnings, mismatch.Publisher(r.Topic(lax).Name, mismatch.Reliability))
}

func largeMessageArrives(t *testing.T, r *Rig) {
	qos := ros.QoS{Depth: 10}
	in := r.Subscribe(r.Open("listener"), qos, ros.Prompt)
	text := largeText()
	r.Publish(r.Advertise(r.Open("talker"), qos, in), text, "after")
	r.awaitTexts(in, 2)
	assert.True(t, in.Texts[0] == text, "the text differs")
	assert.Equal(t, "after", in.Texts[1])
}

func batchedMessagesWaitForDrain(t *testing.T, r *Rig) {
	qos, listener := ros.QoS{Depth: 100}, r.Open("listener")
	batched, witness := r.Subscribe(listener, qos, ros.Batched), r.Subscribe(listener, qos, ros.Prompt)
	pub := r.Advertise(r.Open("talker"), qos, witness, batched)

	r.Publish(pub, "a", "b", "c")
	r.awaitTexts(witness, 3)
	assert.Empty(t, batched.Texts)
	r.Retry("the batch", batched.Drain, func() bool { return len(batched.Texts) >= 3 })
	assert.Equal(t, []string{"a", "b", "c"}, batched.Texts)
}

func batchedMessagesAreNeverLost(t *testing.T, r *Rig) { nothingIsLost(t, r, ros.QoS{Depth: 100}) }

func aStreamLosesNothing(t *testing.T, r *Rig) {
	nothingIsLost(t, r, ros.QoS{Depth: 100, Stream: true})
}

func nothingIsLost(t *testing.T, r *Rig, qos ros.QoS) {
	const bursts, burst = 40, 50
	listener, deep := r.Open("listener"), ros.QoS{Depth: bursts * burst}
	batched, witness := r.Subscribe(listener, qos, ros.Batched), r.Subscribe(listener, deep, ros.Prompt)
	pub := r.Advertise(r.Open("talker"), deep, witness, batched)

	for i := range bursts {
		r.Publish(pub, numbers(i*burst, burst)...)
		r.awaitTexts(witness, (i+1)*burst)
	}
	r.Await("a batch that nobody asked for", func() bool { return len(batched.Texts) > 0 })
	r.Retry("the last batch", batched.Drain, func() bool { return len(batched.Texts) >= bursts*burst })
	assert.Equal(t, numbers(0, bursts*burst), batched.Texts)
}

func closedSubscriptionIsSilent(t *testing.T, r *Rig) {
	qos, listener := ros.QoS{Depth: 10}, r.Open("listener")
	in, witness := r.Subscribe(listener, qos, ros.Prompt), r.Subscribe(listener, qos, ros.Prompt)
	in.OnText = func([]byte) { assert.NoError(t, in.Close()) }

	r.Publish(r.Advertise(r.Open("talker"), qos, in, witness), "a", "b", "c")
	r.awaitTexts(in, 1)
	r.awaitTexts(witness, 3)
	in.Drain()
	assert.Equal(t, []string{"a"}, in.Texts)
}

func callbackMayAwait(t *testing.T, r *Rig) {
	qos := ros.QoS{Depth: 10}
	in := r.Subscribe(r.Open("listener"), qos, ros.Prompt)
	pub := r.Advertise(r.Open("talker"), qos, in)
	var textAfterWaiting string
	in.OnText = func(payload []byte) {
		in.OnText = nil
		r.awaitTexts(in, 2)
		r.Publish(pub, "c")
		r.awaitTexts(in, 3)
		textAfterWaiting = readString(payload[4:])
	}

	r.Publish(pub, "a", "b")
	r.awaitTexts(in, 3)
	assert.Equal(t, []string{"a", "b", "c"}, in.Texts)
	assert.Equal(t, "a", textAfterWaiting)
}
