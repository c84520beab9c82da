package bt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

func TestAnUnsetInputNamesItsPortAndKey(t *testing.T) {
	f := newFixture(t)
	p := addPorts[int](f, "Copy")
	for attribute, want := range map[string]string{``: "port in is not set", `in=""`: "port in is not set", `in="{k}"`: "port in: {k} is not set"} {
		f.load(`<Copy ` + attribute + `/>`)
		_, err := p.In.Get()
		require.EqualError(t, err, want)
		require.ErrorIs(t, err, bt.ErrUnset)
		assert.Equal(t, attribute == `in="{k}"`, p.In.Connected())
		assert.False(t, p.Out.Connected())
		value, err := p.In.GetOr(7)
		require.NoError(t, err)
		assert.Equal(t, 7, value)
	}
}

func TestGetOrDoesNotHideABadValue(t *testing.T) {
	f := newFixture(t)
	p := addPorts[int](f, "Copy")
	require.NoError(t, f.blackboard.SetText("k", "many"))
	f.load(`<Copy in="{k}"/>`)
	_, err := p.In.GetOr(7)
	assert.EqualError(t, err, `port in: {k}: "many" is not a whole number that fits in int`)
}

func TestAnEmptyAttributeIsAbsent(t *testing.T) {
	f := newFixture(t)
	addPorts[string](f, "Defaulted", bt.WithDefault("in", "hello"))
	plain := addPorts[string](f, "Plain")
	f.load(`<Sequence><Defaulted in="" out="{a}"/><Plain in="" out="{b}"/></Sequence>`).tick(bt.Success)
	assert.Equal(t, "hello", get[string](t, f.blackboard, "a"))
	assert.Empty(t, get[string](t, f.blackboard, "b"))
	fallback, err := plain.In.GetOr("other")
	require.NoError(t, err)
	assert.Equal(t, "other", fallback)
}

func TestVersionChangesWithEachWrite(t *testing.T) {
	f := newFixture(t)
	p := addPorts[pose](f, "Copy")
	f.load(`<Copy in="{k}" out="{k}"/>`)
	seen := map[uint64]bool{p.In.Version(): true}
	for _, change := range []func(){
		func() { p.Out.Set(pose{}) },
		func() { p.Out.Set(pose{}) },
		func() { f.blackboard.Unset("k") },
		func() { p.Out.Set(pose{}) },
	} {
		change()
		assert.False(t, seen[p.In.Version()])
		seen[p.In.Version()] = true
	}
}

func TestStructsAreCopiedByNodesAndScripts(t *testing.T) {
	f := newFixture(t)
	addPorts[any](f, "Copy")
	require.NoError(t, bt.Set(f.blackboard, "a", pose{X: 1}))
	f.load(`<Sequence><SetBlackboard output_key="b" value="{a}"/><Script code="c := b"/><Copy in="{c}" out="{d}"/></Sequence>`).tick(bt.Success)
	require.NoError(t, bt.Set(f.blackboard, "a", pose{X: 2}))
	for _, key := range []string{"b", "c", "d"} {
		assert.Equal(t, pose{X: 1}, get[pose](t, f.blackboard, key))
	}
	assert.ErrorContains(t, f.load(`<Script code="c + 1"/>`).fault(), "a structured value is not a number")
}

func TestLoopsTakeSlices(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, bt.Set(f.blackboard, "items", []int{4, 5}))
	f.load(`<LoopInt queue="{items}" value="{v}"><ProbeInt name="p" in="{v}"/></LoopInt>`)
	for range 2 {
		f.tick(bt.Running, "p.in=int:4")
		f.tick(bt.Running, "p.in=int:5")
		f.tick(bt.Success)
	}
}

func TestFormat3TakesAnOutputWithoutBraces(t *testing.T) {
	f := newFixture(t)
	f.options.Format = bt.Format3
	f.load(`<ProbeInt name="p" in="3" out="k"/>`).tick(bt.Success, "p.in=int:3")
	assert.Equal(t, 3, get[int](t, f.blackboard, "k"))
}

func doesNotAllocate[T any](t *testing.T, value T) {
	t.Helper()
	f := newFixture(t)
	p := addPorts[T](f, "Copy")
	f.load(`<Copy in="{a}" out="{b}"/>`)
	a := bt.KeyOf[T](f.blackboard, "a")
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		a.Clear()
		_, _ = p.In.GetOr(value)
		_ = a.Set(value)
		_, _ = f.tree.Tick()
	}), "%T", value)
	assert.Equal(t, value, get[T](t, f.blackboard, "b"))
}

func TestPortsDoNotAllocate(t *testing.T) {
	doesNotAllocate(t, 1000)
	doesNotAllocate(t, uint16(1000))
	doesNotAllocate(t, float32(0.5))
	doesNotAllocate(t, colour(2))
	doesNotAllocate(t, "text")
	doesNotAllocate(t, pose{X: 1, Trail: []int{1}})
	doesNotAllocate(t, []pose{{X: 1}})
}
