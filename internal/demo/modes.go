package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/bt-navigator/bt_navigator/internal/monitor/terminal"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// demoLimit leaves time to stop within the minute.
const demoLimit = 50 * time.Second

// demo drives to the other room.
func (o *options) demo(cmd *cobra.Command) error {
	o.scene.Cart, o.web = true, true
	ctx, cancel := context.WithTimeoutCause(cmd.Context(), demoLimit, fmt.Errorf("the goal was not reached within %v", demoLimit))
	defer cancel()
	screen := terminal.NewScreen(cmd.OutOrStdout(), os.Getenv)
	fmt.Fprintf(screen, "bt_navigator drives a simulated robot (not Nav2), as on ROS 2 %s.\n"+
		"They talk over DDS, on loopback only. A cart is about to block the door.\n", o.distro)
	var summary string
	err := o.simulate(ctx, screen, screen, func(ctx context.Context, s *stage) (err error) {
		summary, err = s.crossTheBuilding(ctx)
		return err
	})
	screen.Close()
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), summary)
	}
	return err
}

// serve waits for goals from other terminals.
func (o *options) serve(cmd *cobra.Command) error {
	screen := terminal.NewScreen(cmd.OutOrStdout(), os.Getenv)
	defer screen.Close()
	return o.simulate(cmd.Context(), screen, screen, func(ctx context.Context, s *stage) error {
		fmt.Fprintf(screen, "The simulated robot (not Nav2) is ready. Ctrl-C ends it. To reach it from another terminal:\n"+
			"  export %s\n", strings.Join(graphSettings(o.distro, s.domain), " "))
		s.loop.Run(ctx)
		return context.Cause(ctx)
	})
}

// hostCommand runs a command on the simulator's graph, and leaves the terminal to it.
func (o *options) hostCommand(cmd *cobra.Command, args []string) error {
	return o.simulate(cmd.Context(), cmd.ErrOrStderr(), nil, func(ctx context.Context, s *stage) error {
		child := newChild(ctx, args[0], args[1:]...)
		child.Stdin, child.Stdout, child.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
		// The navigator outlives an interrupted command, which has goals to cancel.
		running, ended := context.WithCancelCause(context.Background())
		go func() { ended(statusOf(runChild(child))) }()
		s.loop.Run(running)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return context.Cause(running)
	})
}

// statusOf returns a command's exit status as a shell would, or why it did not run.
func statusOf(err error) error {
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return exitStatus(0)
	case !ran:
		return err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exitStatus(128 + status.Signal())
	}
	return exitStatus(exit.ExitCode())
}

// simulate calls play once the robot and the navigator are up, and takes them down after it.
// The navigator's trees are shown on screen, unless that is nil.
func (o *options) simulate(ctx context.Context, log io.Writer, screen *terminal.Screen, play func(context.Context, *stage) error) error {
	domain, claim, err := claimDomain(os.Getenv("ROS_DOMAIN_ID"))
	if err != nil {
		return err
	}
	defer claim.Close()
	if err := isolate(o.distro, domain); err != nil {
		return err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	stopRobot, err := o.spawnRobot(domain, log, fail)
	if err != nil {
		return err
	}
	defer stopRobot()

	s := &stage{options: o, domain: domain, loop: loop.New(), log: log, screen: screen}
	if o.web {
		if s.sight.web, err = listenWeb(usualWebAddress); err != nil {
			return err
		}
		defer s.sight.web.Close()
		fmt.Fprintln(log, "The web view is at", s.sight.web.URL())
	}
	if err = s.open(ctx); err == nil {
		err = play(ctx, s)
	}
	if closeErr := s.close(); closeErr != nil {
		fmt.Fprintln(log, "bt_simulator:", closeErr) // the exit status stays that of play
	}
	return err
}
