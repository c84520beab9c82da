package hosted

import (
	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

var Encode, Decode = encode, decode

// Navigator is the navigator, as a stand-in host on the same loop sees it.
type Navigator struct{ to listener }

func (n Navigator) Hear(m wire.Message) { n.to.hear(m) }
func (n Navigator) End(how error)       { n.to.end(how) }

// StandIn is a host that is no process.
type StandIn interface {
	Receive(wire.Message)
	Kill()
}

type standInLink struct{ StandIn }

func (l standInLink) say(m wire.Message)    { l.Receive(m) }
func (l standInLink) answer(m wire.Message) { l.Receive(m) }
func (l standInLink) poll()                 {}
func (l standInLink) close(bool)            { l.Kill() }

func Described(nodes []wire.Manifest) *Libraries {
	return &Libraries{paths: []string{"libtest.so"}, described: []*wire.Library{{Nodes: nodes}}}
}

func (l *Libraries) On(start func(Navigator) StandIn) rosaction.NodeSet {
	return l.nodeSet(func(_ *loop.Loop, to listener) (link, error) { return standInLink{start(Navigator{to})}, nil })
}
