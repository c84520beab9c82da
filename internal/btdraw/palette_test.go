package btdraw_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/btdraw"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

func TestPalette(t *testing.T) {
	var out strings.Builder
	require.NoError(t, btdraw.Palette(&out, catalogue(), bt.Format4))
	assert.Equal(t, `<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4">
  <TreeNodesModel>
    <Action ID="Dock">
      <input_port name="id" type="std::vector&lt;int&gt;" default="1|2">a | b &amp; c</input_port>
      <output_port name="code">why not</output_port>
    </Action>
  </TreeNodesModel>
</root>
`, out.String())

	out.Reset()
	require.NoError(t, btdraw.Palette(&out, nil, bt.Format3))
	assert.NotContains(t, out.String(), "BTCPP_format")
}
