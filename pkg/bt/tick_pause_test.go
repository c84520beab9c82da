package bt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

type motor struct{ calls *[]string }

func (m *motor) note(call string) (bt.Status, error) {
	*m.calls = append(*m.calls, call)
	return bt.Running, nil
}

func (m *motor) OnStart() (bt.Status, error)   { return m.note("start") }
func (m *motor) OnRunning() (bt.Status, error) { return m.note("run") }
func (m *motor) OnHalted()                     { _, _ = m.note("halt") }

func TestAPauseHaltsAnActionOnceAndTheNextTickStartsIt(t *testing.T) {
	var calls []string
	r := bt.NewRegistry()
	require.NoError(t, bt.RegisterStateful(r, "Motor", "", func(*bt.Node) (*motor, error) { return &motor{&calls}, nil }))
	doc, err := btxml.Parse("t.xml", []byte(`<root BTCPP_format="4"><BehaviorTree ID="T">
		<Sequence><Script code="before += 1"/><Motor _onHalted="halted += 1"/></Sequence></BehaviorTree></root>`), btxml.Options{})
	require.NoError(t, err)
	board := bt.NewBlackboard()
	require.NoError(t, bt.Set(board, "before", 0))
	require.NoError(t, bt.Set(board, "halted", 0))
	tree, err := r.Build(doc, bt.Options{Blackboard: board})
	require.NoError(t, err)
	tick := func() error { _, err := tree.Tick(); return err }
	for _, step := range []func() error{tick, tree.Pause, tree.Pause, tick, tick, tree.Pause, tree.Halt} {
		require.NoError(t, step())
	}
	assert.Equal(t, []string{"start", "halt", "start", "run", "halt"}, calls)
	for _, key := range []string{"before", "halted"} {
		count, err := bt.Get[int](board, key)
		require.NoError(t, err)
		assert.Equal(t, 1, count, key)
	}
}
