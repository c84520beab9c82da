//go:build cgo

package fastdds

import (
	"testing"

	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/transporttest"
)

func newRig(t testing.TB, d dialect) *transporttest.Rig {
	r := transporttest.NewRig(t, loop.New(), Driver{})
	r.Env["RMW_IMPLEMENTATION"] = string(d)
	return r
}

func inBothDialects(t *testing.T, test func(*testing.T, dialect)) {
	for _, d := range []dialect{fastDialect, cycloneDialect} {
		t.Run(string(d), func(t *testing.T) { test(t, d) })
	}
}

func TestContract(t *testing.T) {
	inBothDialects(t, func(t *testing.T, d dialect) {
		transporttest.Run(t, func(t *testing.T) *transporttest.Rig { return newRig(t, d) })
	})
}
