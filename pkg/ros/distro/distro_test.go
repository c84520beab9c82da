package distro_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestParseReadsEveryName(t *testing.T) {
	for _, want := range distro.All() {
		got, err := distro.Parse(want.String())
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestParseRefusesToGuess(t *testing.T) {
	for _, name := range []string{"", "foxy", "rolling", "unnamed"} {
		_, err := distro.Parse(name)
		assert.ErrorContains(t, err, "humble, jazzy, kilted or lyrical")
	}
}

func TestSetHoldsOnlyItsMembers(t *testing.T) {
	s := distro.SetOf(distro.Jazzy, distro.Lyrical)
	assert.True(t, s.Has(distro.Jazzy))
	assert.False(t, s.Has(distro.Kilted))
}
