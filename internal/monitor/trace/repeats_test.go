package trace

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestCountedTicksComeBackInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var r repeater
		var now int64
		var ticked, told []int
		times := map[[2]int64]bool{}
		state := State{OnChange: func(c Change, micros int64, count int) {
			require.True(t, times[[2]int64{int64(c.Node), micros}], "a tick is told at its own time")
			for range count {
				told = append(told, c.Node)
			}
		}}
		kinds := rapid.SampledFrom([]int{1, 3, 2 * MaxPatterns}).Draw(t, "kinds")
		for range 200 {
			now += rapid.SampledFrom([]int64{10_000, 10_000, 10_000, 100_000, 2 * lately}).Draw(t, "gap")
			node := rapid.IntRange(1, kinds).Draw(t, "node")
			ticked, times[[2]int64{int64(node), now}] = append(ticked, node), true
			if event, counted := r.note(Pattern{Changes: []Change{{Node: node, To: Failure}}}, now); !counted || r.overdue(now) {
				event.Micros, event.Repeats = now, r.take(now)
				state.Apply(event)
			}
		}
		state.Apply(Event{Micros: now, Repeats: r.take(now)})
		require.Equal(t, ticked, told)
	})
}

func TestARareTickIsToldAtOnceByItsNumber(t *testing.T) {
	var r repeater
	replan := Pattern{Changes: []Change{{Node: 1, To: Running}}}
	r.note(replan, lately)
	second, _ := r.note(replan, 2*lately)
	third, canWait := r.note(replan, 3*lately)
	require.False(t, canWait)
	require.Empty(t, third.Changes)
	require.Equal(t, []Repeat{{int64(second.Pattern), 1, 0}}, r.take(3*lately))
}
