package terminal

import (
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// noteworthyAfter is how long a leaf runs before the journal says that it does.
const noteworthyAfter = 250 * time.Millisecond

// A journal tells what a tree's leaves do, for outputs that cannot be redrawn.
// It leaves out a quick leaf that ends as it did last time, such as a condition
// at every tick. An action that runs and fails is always news.
type journal struct {
	print   func(text string)
	told    map[*bt.Node]bt.Status
	started []start // of the running leaves that are yet to be told
}

type start struct {
	node *bt.Node
	at   time.Time
}

func (j *journal) changed(n *bt.Node, from, to bt.Status, now time.Time) {
	if len(n.Children()) > 0 {
		return
	}
	j.started = slices.DeleteFunc(j.started, func(s start) bool { return s.node == n })
	switch {
	case to == bt.Running:
		j.started = append(j.started, start{n, now})
	case to == bt.Idle && j.told[n] == bt.Running:
		j.tell(n, bt.Idle, n.Name()+" halted")
	case to == bt.Failure && from == bt.Running:
		j.tell(n, to, describe(n, to))
	case to != bt.Idle && j.told[n] != to:
		j.tell(n, to, describe(n, to))
	}
}

func (j *journal) ticked(now time.Time) {
	for len(j.started) > 0 && now.Sub(j.started[0].at) >= noteworthyAfter {
		n := j.started[0].node
		j.started = j.started[1:]
		j.tell(n, bt.Running, describe(n, bt.Running))
	}
}

func (j *journal) tell(n *bt.Node, status bt.Status, text string) {
	j.told[n] = status
	j.print(text)
}

func describe(n *bt.Node, status bt.Status) string {
	text := n.Name() + " " + status.String()
	if status == bt.Failure && n.Reason() != nil {
		text += ": " + n.Reason().Error()
	}
	return text
}
