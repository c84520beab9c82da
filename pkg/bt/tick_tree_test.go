package bt_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
)

func TestObserversSeeEveryChangeInOrder(t *testing.T) {
	f := newFixture(t).load(`<Sequence name="s"><Act name="a" plan="RS"/></Sequence>`)
	var seen []string
	var stopFirst func()
	stopFirst = f.tree.Observe(func(*bt.Node, bt.Status, bt.Status) { stopFirst() })
	stop := f.tree.Observe(func(n *bt.Node, from, to bt.Status) { seen = append(seen, fmt.Sprint(n.Name(), " ", from, " ", to)) })
	f.tick(bt.Running, "a.start=R")
	f.tick(bt.Success, "a.running=S")
	stop()
	f.tick(bt.Running, "a.start=R")
	assert.Equal(t, []string{
		"s IDLE RUNNING", "a IDLE RUNNING", "a RUNNING SUCCESS", "a SUCCESS IDLE", "s RUNNING SUCCESS", "s SUCCESS IDLE",
	}, seen)
}

func TestDecider(t *testing.T) {
	const fails = `<AlwaysFailure name="it"/>`
	for _, body := range []string{
		fails,
		`<Sequence><Fallback><AlwaysFailure/><AlwaysSuccess/></Fallback>` + fails + `</Sequence>`,
		`<Fallback><AlwaysFailure/>` + fails + `</Fallback>`,
		`<ParallelAll>` + fails + `<ForceSuccess><AlwaysFailure/></ForceSuccess></ParallelAll>`,
		`<Inverter name="it"><Fallback><AlwaysFailure/><AlwaysSuccess/></Fallback></Inverter>`,
		`<TryCatch>` + fails + `<AlwaysFailure/></TryCatch>`,
		`<Sequence name="it" _failureIf="true"><AlwaysFailure/></Sequence>`,
	} {
		f := newFixture(t).load(body)
		f.tick(bt.Failure)
		assert.Equal(t, "it", f.tree.Decider().Name(), body)
	}
}

func TestAReasonLastsUntilTheNextRun(t *testing.T) {
	f, blocked := newFixture(t), errors.New("blocked")
	reason := blocked
	f.action("Drive", stub{tick: func(n *bt.Node) (bt.Status, error) {
		if reason != nil {
			return n.Fail(reason), nil
		}
		return bt.Success, nil
	}})
	f.load(`<Sequence><Drive/></Sequence>`).tick(bt.Failure)
	drive := f.tree.Decider()
	assert.Equal(t, blocked, drive.Reason())
	reason = nil
	f.tick(bt.Success)
	assert.Nil(t, f.tree.Decider())
	assert.NoError(t, drive.Reason())
}

func TestResetForgetsTheLastRun(t *testing.T) {
	f, resets := newFixture(t), 0
	f.action("Mine", stub{tick: returning(bt.Success, nil), reset: func() { resets++ }})
	f.load(`<Sequence><Mine/><RunOnce><Sync name="once"/></RunOnce><SubTree ID="Sub" n="1"/></Sequence>`,
		subtree("Sub", `<SequenceWithMemory><Count n="{n}" _post="made := 1"/><Act name="a" plan="R"/></SequenceWithMemory>`))
	for range 2 {
		f.tick(bt.Running, "once.tick=S", "Count.n=int:1")
		f.tick(bt.Running, "a.start=R")
		f.tree.Reset()
		assert.Equal(t, []string{"a.halted"}, f.events.Take())
		assert.Equal(t, []string{"n"}, f.tree.Nodes()[5].Blackboard().Keys())
	}
	assert.Equal(t, 2, resets)
}

func TestCloseHaltsAndReleasesOnce(t *testing.T) {
	f := newFixture(t)
	var calls []string
	f.stateful("Drive", stub{
		tick:    returning(bt.Running, nil),
		halted:  func() { calls = append(calls, "halted") },
		release: func() { calls = append(calls, "closed") },
	})
	f.load(`<Drive/>`).tick(bt.Running)
	f.tree.Close()
	f.tree.Close()
	assert.Equal(t, []string{"halted", "closed"}, calls)
	_, err := f.tree.Tick()
	assert.ErrorIs(t, err, bt.ErrClosed)
}

func TestSlowestLeavesOutTheTimeOfChildren(t *testing.T) {
	f := newFixture(t)
	f.options.TimeNodes = &f.clock
	f.action("Work", stub{tick: func(n *bt.Node) (bt.Status, error) {
		took, err := time.ParseDuration(n.Name())
		f.clock.Advance(took)
		return bt.Success, err
	}})
	f.load(`<Sequence><Work name="2ms"/><Sequence><Work name="3ms"/><Work name="1ms"/></Sequence></Sequence>`).tick(bt.Success)
	node, took := f.tree.Slowest()
	require.NotNil(t, node)
	assert.Equal(t, "3ms", node.Name())
	assert.Equal(t, 3*time.Millisecond, took)
}

func TestSlowestTellsADecoratorFromItsChild(t *testing.T) {
	f := newFixture(t)
	f.options.TimeNodes = &f.clock
	require.NoError(t, bt.RegisterDecorator(f.registry, "Slow", "", func(n *bt.Node) (*slowDecorator, error) { return &slowDecorator{n, &f.clock}, nil }))
	f.load(`<Sequence><Cond/><Slow><Inverter><Cond plan="F"/></Inverter></Slow><Cond/></Sequence>`)
	f.events.CountOnly = true
	f.tick(bt.Success)
	node, took := f.tree.Slowest()
	assert.Equal(t, "Slow", node.ID())
	assert.Equal(t, 2*time.Second, took)
}

type slowDecorator struct {
	node  *bt.Node
	clock *bttest.Clock
}

func (d *slowDecorator) Tick() (bt.Status, error) {
	d.clock.Advance(time.Second)
	defer d.clock.Advance(time.Second)
	return d.node.Children()[0].Tick()
}

func (*slowDecorator) Halt() {}
