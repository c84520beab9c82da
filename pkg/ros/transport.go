package ros

import (
	"errors"
	"io"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// ErrClosed is returned by a Transport, or one of its endpoints, that is used after Close.
var ErrClosed = errors.New("the ROS endpoint is closed")

// A Driver joins a ROS graph through one kind of Transport.
type Driver interface {
	// String names the transport and the library under it, for people.
	String() string
	// Open joins the graph as one node.
	Open(Participant) (Transport, error)
}

// Participant describes the node that a Transport speaks for.
type Participant struct {
	Name      string
	Namespace string // absolute: "/" or "/robot"
	Enclave   string // "/" unless --enclave names another
	Distro    distro.Distro
	Loop      *loop.Loop
	// Getenv supplies ROS_DOMAIN_ID, ROS_LOCALHOST_ONLY, RMW_IMPLEMENTATION and the like.
	Getenv func(name string) string
	// Warn reports what the user should know, such as a peer on another RMW.
	Warn func(message string)
}

// A Transport carries CDR bytes, encapsulation header included, between a node
// and its graph. Actions, parameters, lifecycle and TF are built above it.
//
// Its methods are called on the participant's loop and never wait for a peer.
// Its callbacks run on that loop too: never from inside one of its methods
// (except Drain), and never after their endpoint was closed. A payload, in
// either direction, is only valid during the call that passes it.
type Transport interface {
	Advertise(Topic) (RawPublisher, error)
	Subscribe(topic Topic, delivery Delivery, onMessage func(payload []byte)) (RawSubscription, error)
	// Dial creates a client. It calls onServersChanged whenever a server of that name
	// comes or goes. For an action's services, it does so even if another takes its place at once.
	Dial(service Service, onServersChanged func()) (RawClient, error)
	// Serve answers requests. Each reply function may be called once, at any later time.
	Serve(service Service, onRequest func(request []byte, reply func(response []byte) error)) (io.Closer, error)
	// Close gives what was sent a bounded time to arrive, then closes every
	// endpoint and leaves the graph. Closing anything twice is harmless.
	Close() error
}

// A RawPublisher sends on one topic.
type RawPublisher interface {
	Publish(payload []byte) error
	// HasSubscribers reports whether anyone would receive a message sent now. It may be slow to notice the last one leave.
	HasSubscribers() bool
	io.Closer
}

// A RawSubscription receives from one topic.
type RawSubscription interface {
	// Drain delivers the Batched messages that have arrived, before it returns.
	Drain()
	// HasPublishers reports whether a compatible publisher is known.
	HasPublishers() bool
	io.Closer
}

// A RawClient calls one service.
type RawClient interface {
	// Call sends a request. onResponse runs at most once, and not after forget.
	// A request can be lost without a trace, so callers time out and forget it.
	Call(request []byte, onResponse func(response []byte)) (forget func(), err error)
	// Ready reports whether a server is known. That server may not know us yet.
	Ready() bool
	io.Closer
}

// Delivery says when a subscription's callback runs.
type Delivery uint8

const (
	// Prompt wakes the loop for each message.
	Prompt Delivery = iota
	// Batched lets messages gather until Drain, or until so many have gathered
	// that waiting longer would lose some. It suits streams that are rarely read.
	Batched
)

// WireType identifies the type of a payload.
type WireType struct {
	Name string // "std_msgs/msg/String", "std_srvs/srv/Empty_Request"
	Hash string // "RIHS01_…"; empty on Humble
}

// Topic is one end of a topic.
type Topic struct {
	Name string // absolute and remapped
	Type WireType
	QoS  QoS
}

// Service is one end of a service, which is always reliable and volatile.
type Service struct {
	Name     string // absolute and remapped
	Type     string // "std_srvs/srv/Empty", "nav2_msgs/action/Spin_SendGoal"
	Request  WireType
	Response WireType
}

// QoS is a topic's quality of service. It is reliable and volatile unless a field says otherwise.
type QoS struct {
	Depth          int // how many of the latest messages are kept; at least 1
	BestEffort     bool
	TransientLocal bool
	Lifespan       time.Duration // 0: for ever
	// Quiet spares a subscription the warning of an incompatible publisher, for when a laxer one hears that.
	Quiet bool
	// Stream says of a Batched subscription that its messages are small and keep coming, as odometry's do. A transport may then
	// leave them with the kernel for a moment, which is far cheaper, but can lose the last ones of a publisher that leaves.
	Stream bool
}
