package msgdef

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDefinitionsAreFoundInAnySubfolderWithAnyLineEnds(t *testing.T) {
	const definition = "# A door.\nbool open\nstring name\n"
	share := t.TempDir()
	require.NoError(t, os.CopyFS(share, fstest.MapFS{
		"site_msgs/msg/Door.msg":           {Data: []byte(definition)},
		"site_msgs/old/Door.msg":           {Data: []byte("bool shut")},
		"site_msgs/msg/doors/Gate.msg":     {Data: []byte("# A gate.\rbool open\rstring name\r")},
		"site_msgs/interfaces/Hatch.msg":   {Data: []byte("# A hatch.\r\nbool open\r\nstring name\r\n")},
		"site_msgs/a/Twice.msg":            {},
		"site_msgs/b/Twice.msg":            {},
		"site_msgs/.git/Hidden.msg":        {},
		"site_msgs/inner/package.xml":      {},
		"site_msgs/inner/msg/Stranger.msg": {},
	}))
	source := Share(share)
	assert.Len(t, source.List("site_msgs"), 4)
	for _, name := range []string{"Door", "Gate", "Hatch"} {
		in, err := source.Find(Name{"site_msgs", Msg, name})
		require.NoError(t, err)
		assert.Equal(t, "bool open\nstring name\n", in.String(), name)
	}
	_, err := source.Find(Name{"site_msgs", Msg, "Twice"})
	assert.ErrorContains(t, err, "site_msgs/msg/Twice is defined here and in")
}
