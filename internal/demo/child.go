package demo

import (
	"context"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// stopPatience is how long anything may take to stop once it was asked to.
const stopPatience = 5 * time.Second

// newChild returns a command that is asked to stop when ctx ends, and is killed if this process dies.
func newChild(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = stopPatience
	return cmd
}

// runChild runs cmd to its end.
func runChild(cmd *exec.Cmd) error {
	// Linux sends Pdeathsig when the thread that started the child ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return cmd.Run()
}
