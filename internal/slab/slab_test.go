package slab_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/slab"
)

func TestSlicesNeverOverlap(t *testing.T) {
	var s slab.Slab[int]
	var taken [][]int
	for n := range 600 {
		values := s.Make(n)
		copy(values, slices.Repeat([]int{n}, n))
		taken = append(taken, values)
		_ = append(values, -1)
		require.Zero(t, *s.New())
	}
	for n, values := range taken[1:] {
		require.Equal(t, slices.Repeat([]int{n + 1}, n+1), values)
	}
}
