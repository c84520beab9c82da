package ros

// TrafficKind says what a Traffic is.
type TrafficKind string

// The kinds of Traffic.
const (
	Published TrafficKind = "published"
	Called    TrafficKind = "called"
	Answered  TrafficKind = "answered"
)

// A Traffic is a message that was published, a request that was sent, or the response to one.
type Traffic struct {
	Kind TrafficKind
	Name string // of the topic or service
	// Message points to the message, and is valid only during the call that passes it.
	Message any
}

// Observed returns the same node, except that its new publishers and clients report to observe, which must not block.
func (n *Node) Observed(observe func(Traffic)) *Node {
	return &Node{member: n.member, remaps: n.remaps, observe: observe}
}

func (e *endpoint) report(kind TrafficKind, message any) {
	if e.node.observe != nil {
		e.node.observe(Traffic{Kind: kind, Name: e.name, Message: message})
	}
}
