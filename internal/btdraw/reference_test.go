package btdraw_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/btdraw"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

func catalogue() []bt.Manifest {
	return []bt.Manifest{
		{ID: "Both", Kind: bt.KindControl, Builtin: true},
		{ID: "Dock", Kind: bt.KindAction, Help: "Drives to a <dock>.", Ports: []bt.PortInfo{
			{Name: "id", Type: "std::vector<int>", Default: "1|2", HasDefault: true, Help: "a | b\n& c"},
			{Name: "code", Direction: bt.Output, Help: "why not"},
		}},
		{ID: "Fly", Kind: bt.KindAction, Unavailable: "no wings"},
	}
}

func TestList(t *testing.T) {
	var out strings.Builder
	require.NoError(t, btdraw.List(&out, catalogue()))
	assert.Equal(t, `Both (control)

Dock (action)
  Drives to a <dock>.
  input   id    std::vector<int>  a | b & c (default "1|2")
  output  code  any               why not

Fly (action)
  Not available: no wings.
`, out.String())
}

func TestMarkdown(t *testing.T) {
	var out strings.Builder
	require.NoError(t, btdraw.Markdown(&out, catalogue()))
	assert.Equal(t, `# Nodes

Written by 'bt_navigator nodes --markdown'. '--distro' gives one distribution's defaults, and marks the nodes that it lacks.

## Actions

### Dock

Drives to a \<dock\>.

| Port | Direction | Type | Default | Meaning |
|---|---|---|---|---|
| 'id' | input | 'std::vector<int>' | 1\|2 | a \| b \& c |
| 'code' | output | 'any' |  | why not |

### Fly

Not available: no wings.

## Controls

### Both
`, strings.ReplaceAll(out.String(), "`", "'"))
}
