package bttest

import (
	"errors"
	"fmt"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// RegisterLeaves adds three leaves that answer as their port plan says: <Act name="a" plan="RRS"/> returns RUNNING
// twice and then SUCCESS. The letters are S, F, R and K (SKIPPED), and any other is a fault. The plan repeats, and
// nothing rewinds it.
//
//   - Act is a stateful action, with the events a.start=R, a.running=S and a.halted.
//   - Cond is a condition and Sync a synchronous action, with the event a.tick=S.
func RegisterLeaves(r *bt.Registry, events *Recorder) error {
	construct := func(n *bt.Node) (*planned, error) { return &planned{node: n, events: events}, nil }
	const help = "Answers as its plan says."
	return errors.Join(
		bt.RegisterStateful(r, "Act", help, construct, bt.EmptyIsText(), bt.ReserveID()),
		bt.RegisterCondition(r, "Cond", help, construct, bt.EmptyIsText(), bt.ReserveID()),
		bt.RegisterAction(r, "Sync", help, construct, bt.EmptyIsText(), bt.ReserveID()),
	)
}

type planned struct {
	Plan bt.In[string] `port:"plan" default:"S" help:"one of the letters S, F, R and K for each call"`

	node   *bt.Node
	events *Recorder
	calls  uint32
}

func (p *planned) Tick() (bt.Status, error)      { return p.call("tick=") }
func (p *planned) OnStart() (bt.Status, error)   { return p.call("start=") }
func (p *planned) OnRunning() (bt.Status, error) { return p.call("running=") }

func (p *planned) OnHalted() {
	if p.events.wants() {
		p.events.record(p.node, "halted")
	}
}

func (p *planned) call(event string) (bt.Status, error) {
	plan, err := p.Plan.Get()
	if err != nil {
		return bt.Idle, err
	}
	if plan == "" {
		return bt.Idle, errors.New("its plan is empty")
	}
	letter := plan[p.calls%uint32(len(plan))]
	p.calls++
	if p.events.wants() {
		p.events.record(p.node, event+string(letter))
	}
	switch letter {
	case 'S':
		return bt.Success, nil
	case 'F':
		return bt.Failure, nil
	case 'R':
		return bt.Running, nil
	case 'K':
		return bt.Skipped, nil
	}
	return bt.Idle, fmt.Errorf("its plan has the letter %q", letter)
}
