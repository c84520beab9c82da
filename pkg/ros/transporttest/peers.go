package transporttest

import (
	"encoding/binary"
	"io"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// The types below exist in every ROS 2 installation, which the rclgo transport needs.
// A message is one string. A request is a list of one string, and its reply is a list of bytes.
const (
	messageType = "std_msgs/msg/String"
	serviceType = "rcl_interfaces/srv/GetParameterTypes"
)

// probe is the text that is repeated until discovery is complete. Inboxes and servers do not record it.
const probe = "probe"

// Topic describes a topic of strings. With Service, it is named as the parts of an action are.
func (r *Rig) Topic(qos ros.QoS) ros.Topic {
	return ros.Topic{Name: r.namespace + "/_action/status", Type: ros.WireType{Name: messageType}, QoS: qos}
}

// Service describes a service that maps a string to a string.
func (r *Rig) Service() ros.Service {
	return ros.Service{
		Name: r.namespace + "/_action/send_goal", Type: serviceType,
		Request: ros.WireType{Name: serviceType + "_Request"}, Response: ros.WireType{Name: serviceType + "_Response"},
	}
}

func appendBytes(payload []byte, text string) []byte {
	return append(binary.LittleEndian.AppendUint32(payload, uint32(len(text))), text...)
}

func readBytes(body []byte) string { return string(body[4:][:binary.LittleEndian.Uint32(body)]) }

func readString(body []byte) string {
	text := readBytes(body)
	return text[:len(text)-1]
}

// Message returns the payload of a message.
func Message(text string) []byte { return appendBytes([]byte{0, 1, 0, 0}, text+"\x00") }

// Request returns the payload of a request.
func Request(text string) []byte { return appendBytes([]byte{0, 1, 0, 0, 1, 0, 0, 0}, text+"\x00") }

func response(text string) []byte { return appendBytes([]byte{0, 1, 0, 0}, text) }

// An Inbox is a subscription that records its messages.
type Inbox struct {
	ros.RawSubscription
	Texts []string
	// OnText, if not nil, runs after each message is recorded.
	OnText func(payload []byte)
	probed bool
}

// Subscribe subscribes node to the rig's topic.
func (r *Rig) Subscribe(node ros.Transport, qos ros.QoS, delivery ros.Delivery) *Inbox {
	in := &Inbox{}
	var err error
	in.RawSubscription, err = node.Subscribe(r.Topic(qos), delivery, func(payload []byte) {
		text := readString(payload[4:])
		if text == probe {
			in.probed = true
			return
		}
		in.Texts = append(in.Texts, text)
		if in.OnText != nil {
			in.OnText(payload)
		}
	})
	require.NoError(r.t, err)
	return in
}

// Advertise publishes the rig's topic from node, and waits until each inbox hears it.
func (r *Rig) Advertise(node ros.Transport, qos ros.QoS, inboxes ...*Inbox) ros.RawPublisher {
	pub, err := node.Advertise(r.Topic(qos))
	require.NoError(r.t, err)
	for _, in := range inboxes {
		r.Retry("a first message", func() {
			r.Publish(pub, probe)
			in.Drain()
		}, func() bool { return in.probed })
	}
	return pub
}

// Publish sends each text.
func (r *Rig) Publish(pub ros.RawPublisher, texts ...string) {
	for _, text := range texts {
		require.NoError(r.t, pub.Publish(Message(text)))
	}
}

// Serve serves the rig's service from node.
func (r *Rig) Serve(node ros.Transport, handle func(text string, reply func(string))) io.Closer {
	server, err := node.Serve(r.Service(), func(request []byte, send func([]byte) error) {
		reply := func(text string) { require.NoError(r.t, send(response(text))) }
		if text := readString(request[8:]); text == probe {
			reply(probe)
		} else {
			handle(text, reply)
		}
	})
	require.NoError(r.t, err)
	return server
}

// Echo is a handler for Serve that replies with the request.
func Echo(text string, reply func(string)) { reply(text) }

// A Caller is a client that records its replies.
type Caller struct {
	ros.RawClient
	Replies map[string]string // by request
	Changes int               // calls of onServersChanged
	rig     *Rig
}

// Dial creates a client of the rig's service on node.
func (r *Rig) Dial(node ros.Transport) *Caller {
	c := &Caller{Replies: map[string]string{}, rig: r}
	var err error
	c.RawClient, err = node.Dial(r.Service(), func() { c.Changes++ })
	require.NoError(r.t, err)
	return c
}

// Ask sends a request.
func (c *Caller) Ask(text string) (forget func()) {
	forget, err := c.Call(Request(text), func(response []byte) { c.Replies[text] = readBytes(response[4:]) })
	require.NoError(c.rig.t, err)
	return forget
}

// Connect waits until a server answers, and returns c.
func (c *Caller) Connect() *Caller {
	c.rig.Await("a server", c.Ready)
	forget := func() {}
	var answered bool
	c.rig.Retry("a first reply", func() {
		earlier := forget
		latest, err := c.Call(Request(probe), func([]byte) { answered = true })
		require.NoError(c.rig.t, err)
		forget = func() { earlier(); latest() }
	}, func() bool { return answered })
	forget()
	return c
}

// AwaitReplies waits until there are count replies.
func (c *Caller) AwaitReplies(count int) {
	c.rig.Await("replies", func() bool { return len(c.Replies) >= count })
}
