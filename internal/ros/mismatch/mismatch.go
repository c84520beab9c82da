// Package mismatch words the warning that every transport gives of a peer whose QoS keeps it from matching.
package mismatch

// Policy is the part of a QoS in which a publisher offers less than a subscriber asks for.
type Policy uint8

// The policies.
const (
	Other Policy = iota
	Reliability
	Durability
)

// Publisher returns the warning of a publisher that this node cannot hear.
func Publisher(topic string, p Policy) string {
	return "a publisher of " + topic + " has an incompatible QoS, so this node cannot hear it: " + p.explain()
}

// Subscriber returns the warning of a subscriber that cannot hear this node.
func Subscriber(topic string, p Policy) string {
	return "a subscriber of " + topic + " has an incompatible QoS, so it cannot hear this node: " + p.explain()
}

func (p Policy) explain() string {
	switch p {
	case Reliability:
		return "the publisher is best effort, but the subscriber is reliable"
	case Durability:
		return "the publisher is volatile, but the subscriber is transient local (latched)"
	default:
		return "compare their deadline and liveliness with `ros2 topic info --verbose`"
	}
}
