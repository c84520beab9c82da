package pathgeom_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/internal/pathgeom"
)

func TestRemaining(t *testing.T) {
	var progress pathgeom.Progress
	assert.Zero(t, progress.Remaining(at(0)))
	assert.Zero(t, progress.RemainingAhead(at(0), 2))

	progress.SetPath(along(0, 1, 3, 6))
	assert.Equal(t, 6.0, progress.Remaining(at(-1)))
	assert.Equal(t, 3.0, progress.Remaining(at(2.5)))
	progress.SetPath(along(7))
	assert.Zero(t, progress.Remaining(at(0)))
	assert.Zero(t, progress.RemainingAhead(at(0), 2))
}

func TestRemainingAheadStaysOnItsLap(t *testing.T) {
	var progress pathgeom.Progress
	progress.SetPath(along(0, 1, 2, 3, 3, 2, 1, 0))
	var remaining []float64
	for _, x := range []float64{0.5, 1.5, 2.5, 1.5, 0.5} {
		remaining = append(remaining, progress.RemainingAhead(at(x), 2))
	}
	assert.Equal(t, []float64{6, 5, 4, 2, 1}, remaining)
}
