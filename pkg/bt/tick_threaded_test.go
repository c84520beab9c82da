package bt_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

type blocking struct {
	N    bt.InOut[int] `port:"n"`
	node *bt.Node
	run  func(ctx context.Context, b *blocking) (bt.Status, error)
}

func (b *blocking) Run(ctx context.Context) (bt.Status, error) { return b.run(ctx, b) }

func loadBlocking(t *testing.T, run func(context.Context, *blocking) (bt.Status, error)) (f *fixture, wakes chan struct{}) {
	f, wakes = newFixture(t), make(chan struct{}, 10)
	f.options.Wake = func() { wakes <- struct{}{} }
	require.NoError(t, bt.Set(f.blackboard, "n", 1))
	require.NoError(t, bt.RegisterThreaded(f.registry, "Work", "", func(n *bt.Node) (*blocking, error) {
		return &blocking{node: n, run: run}, nil
	}))
	return f.load(`<Work n="{n}"/>`), wakes
}

func TestThreadedReadsItsInputsAsTheyWereAndWritesWhenItEnds(t *testing.T) {
	proceed := make(chan struct{})
	f, wakes := loadBlocking(t, func(_ context.Context, b *blocking) (bt.Status, error) {
		<-proceed
		n, err := b.N.Get()
		b.N.Set(n + 10)
		return b.node.Fail(errors.New("jammed")), err
	})
	f.tick(bt.Running)
	require.NoError(t, bt.Set(f.blackboard, "n", 5))
	f.tick(bt.Running)
	close(proceed)
	<-wakes
	assert.Equal(t, 5, get[int](t, f.blackboard, "n"))
	f.tick(bt.Failure)
	assert.Equal(t, 11, get[int](t, f.blackboard, "n"))
	assert.EqualError(t, f.tree.Decider().Reason(), "jammed")
}

func TestAHaltedRunIsCancelledAndIgnoredAndNeverOverlapped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runs, windDown := 0, make(chan struct{})
		f, _ := loadBlocking(t, func(ctx context.Context, b *blocking) (bt.Status, error) {
			runs++
			<-ctx.Done()
			<-windDown
			b.N.Set(99)
			return bt.Idle, ctx.Err()
		})
		f.tick(bt.Running)
		f.halt()
		f.tick(bt.Running)
		synctest.Wait()
		assert.Equal(t, 1, runs)

		close(windDown)
		synctest.Wait()
		f.tick(bt.Running)
		f.tree.Close()
		assert.Equal(t, 2, runs)
		assert.Equal(t, 1, get[int](t, f.blackboard, "n"))
	})
}

func TestThreadedFaults(t *testing.T) {
	for want, run := range map[string]func(context.Context, *blocking) (bt.Status, error){
		"Work::1: panic: oops": func(context.Context, *blocking) (bt.Status, error) { panic("oops") },
		"Work::1: lost":        func(context.Context, *blocking) (bt.Status, error) { return bt.Failure, errors.New("lost") },
		"returned RUNNING":     func(context.Context, *blocking) (bt.Status, error) { return bt.Running, nil },
	} {
		f, wakes := loadBlocking(t, run)
		f.tick(bt.Running)
		<-wakes
		assert.ErrorContains(t, f.fault(), want)
	}
}
