package app

import (
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// ros2 launch forwards Ctrl-C a moment after the terminal delivered it, and reports a death by signal as a crash.
func TestRepeatedSignalDoesNotKillAnExitingProcess(t *testing.T) {
	interrupt := func(*ros.Node) {
		runtime.LockOSThread() // a signal to the calling thread is handled before the call returns
		defer runtime.UnlockOSThread()
		require.NoError(t, syscall.Tgkill(syscall.Getpid(), syscall.Gettid(), syscall.SIGINT))
	}
	got := spinUntil(t, newInvocation(t), "navigate", interrupt)
	// Stop waits until Go has relayed every signal, so that this one cannot reach the next test.
	other := make(chan os.Signal, 1)
	signal.Notify(other, syscall.SIGUSR1)
	defer signal.Stop(other)
	interrupt(nil)
	assert.Zero(t, got.status)
}
