//go:build cgo

package fastdds

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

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

func TestACycloneServerGetsAHeadStart(t *testing.T) {
	r := newRig(t, cycloneDialect)
	node := r.Open("node")
	r.Serve(node, transporttest.Echo)
	dialled := r.Loop.Now()
	r.Await("the server", r.Dial(node).Ready)
	assert.GreaterOrEqual(t, r.Loop.Now().Sub(dialled), cycloneHeadStart)
}

func TestAPeerOnTheOtherRMWIsNamedAndNotCalled(t *testing.T) {
	inBothDialects(t, func(t *testing.T, d dialect) {
		r := newRig(t, d.other())
		r.Serve(r.Open("server"), transporttest.Echo)
		r.Env["RMW_IMPLEMENTATION"] = string(d)
		client := r.Dial(r.Open("client"))

		r.Await("both sides to warn", func() bool { return len(r.Warnings) == 2 })

		assert.Contains(t, strings.Join(r.Warnings, "\n"), fmt.Sprintf("uses %s, but this node speaks as %s", d.other(), d))
		assert.False(t, client.Ready())
	})
}
