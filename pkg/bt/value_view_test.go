package bt_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

func TestPortStates(t *testing.T) {
	f := newFixture(t)
	addPorts[pose](f, "Copy")
	require.NoError(t, bt.Set(f.blackboard, "a", pose{X: 1, Trail: make([]int, 5000)}))
	assert.Equal(t, []bt.PortState{
		{Name: "in", Direction: bt.Input, Text: "{a}", Key: "a", Value: "{X:1 Y:0 Trail:[5000 items]}", Set: true},
		{Name: "out", Direction: bt.Output, Text: "{b}", Key: "b"},
	}, f.load(`<Copy in="{a}" out="{b}"/>`).tree.Root().Ports())
}

func TestSummarizeIsBounded(t *testing.T) {
	type ring struct{ Next *ring }
	loop := &ring{}
	loop.Next = loop
	assert.Less(t, len(bt.Summarize(loop)), 210)
	assert.Equal(t, "a"+strings.Repeat("é", 99)+"…", bt.Summarize("a"+strings.Repeat("é", 500)))
	assert.Equal(t, "[RUNNING 2]", bt.Summarize([]any{bt.Running, 2}))
}
