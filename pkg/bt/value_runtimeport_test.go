package bt_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

type runtimeReader struct {
	port bt.In[any]
	got  any
}

func (r *runtimeReader) Tick() (status bt.Status, err error) {
	r.got, err = r.port.Get()
	return bt.Success, err
}

func TestAPortOfARunTimeTypeIsCheckedAndConverted(t *testing.T) {
	var reader runtimeReader
	registry := bt.NewRegistry()
	manifest := bt.Manifest{ID: "Read", Kind: bt.KindAction, Ports: []bt.PortInfo{bt.PortOfType("level", "", bt.Input, reflect.TypeFor[uint8]())}}
	require.NoError(t, registry.RegisterManifest(manifest, func(n *bt.Node) (_ bt.Behavior, err error) {
		reader.port, err = bt.ConvertedInputOf(n, "level")
		return bt.Sync(&reader), err
	}, bt.Requiring("level")))
	load := func(xml string) (*bt.Tree, error) {
		return registry.LoadText(`<root BTCPP_format="4"><BehaviorTree ID="T">`+xml+`</BehaviorTree></root>`, bt.Options{})
	}

	_, err := load(`<Sequence><Read/><Read level="300"/></Sequence>`)
	assert.ErrorContains(t, err, "Read needs the port level")
	assert.ErrorContains(t, err, "300 does not fit in uint8_t")

	tree, err := load(`<Sequence><Script code="n := 7.0"/><Read level="{n}"/></Sequence>`)
	require.NoError(t, err)
	_, err = tree.Tick()
	require.NoError(t, err)
	assert.Equal(t, uint8(7), reader.got)
}
