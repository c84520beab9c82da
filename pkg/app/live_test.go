package app

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRunLiveTellsAPipeWhatHappens(t *testing.T) {
	file := treeFile(t, `<Sequence><Sleep name="nap" msec="2000"/><AlwaysSuccess/></Sequence>`)
	assert.Equal(t, executed{0, "SUCCESS\n", "" +
		"  0.0 s  Started " + file + "\n" +
		"  0.2 s  nap RUNNING\n" +
		"  2.0 s  nap SUCCESS\n" +
		"  2.0 s  AlwaysSuccess SUCCESS\n" +
		"  2.0 s  Ended: succeeded\n",
	}, execute(t, "run", file, "--live"))
}
