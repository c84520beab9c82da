package inproc

import (
	"fmt"
	"time"
)

// Kind says what a Packet carries.
type Kind uint8

// The kinds of packet.
const (
	Message Kind = iota
	Request
	Reply
)

func (k Kind) String() string { return [...]string{"message", "request", "reply"}[k] }

// A Packet is one payload on its way from one node to another.
type Packet struct {
	Kind     Kind
	Name     string // of the topic or service
	From, To string // full node names
	Payload  []byte // not to be modified
}

func (p Packet) String() string { return fmt.Sprintf("%s %s %s -> %s", p.Kind, p.Name, p.From, p.To) }

// send calls arrive for each copy of the payload that reaches an open endpoint.
func (g *Graph) send(kind Kind, from, to *endpoint, payload []byte, arrive func()) {
	delays := []time.Duration{0}
	if g.Intercept != nil {
		delays = g.Intercept(Packet{Kind: kind, Name: from.Name, From: from.Node, To: to.Node, Payload: payload})
	}
	for _, delay := range delays {
		g.after(delay, func() {
			if !to.closed {
				arrive()
			}
		})
	}
}
