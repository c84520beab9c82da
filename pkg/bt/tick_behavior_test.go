package bt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

type (
	ioCloser    struct{ closed bool }
	initsSilent struct{ ioCloser }
)

func (*ioCloser) Tick() (bt.Status, error) { return bt.Success, nil }

func (c *ioCloser) Close() error {
	c.closed = true
	return nil
}

func (*initsSilent) Init() {}

func TestNoHookIsSilentlyIgnored(t *testing.T) {
	registry, node := bt.NewRegistry(), new(ioCloser)
	require.ErrorContains(t, bt.RegisterAction(registry, "Silent", "", bt.Zero[initsSilent]), "Init would never be called")
	require.NoError(t, bt.RegisterAction(registry, "Closer", "", func(*bt.Node) (*ioCloser, error) { return node, nil }))
	tree, err := registry.LoadText(`<root><BehaviorTree ID="Main"><Closer/></BehaviorTree></root>`, bt.Options{})
	require.NoError(t, err)
	tree.Close()
	assert.True(t, node.closed)
}
