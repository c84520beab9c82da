package doorbell_test

import (
	"encoding/binary"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"golang.org/x/sys/unix"

	"github.com/bt-navigator/bt_navigator/pkg/ros/internal/doorbell"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

func TestEveryRingIsAnswered(t *testing.T) {
	defer goleak.VerifyNone(t)
	l := loop.New()
	var rung atomic.Int64
	var answered int64
	bell, err := doorbell.New(l, func() { answered = rung.Load() })
	require.NoError(t, err)
	defer bell.Close()

	for range 1000 {
		ring := rung.Add(1)
		_, err := unix.Write(bell.FD(), binary.NativeEndian.AppendUint64(nil, 1))
		require.NoError(t, err)
		require.True(t, l.Await(time.Minute, func() bool { return answered == ring }))
	}
}
