package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/bt-navigator/bt_navigator/internal/sim"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// spawnRobot starts the robot's process, and calls exited once it is gone, for whatever reason.
func (o *options) spawnRobot(domain int, log io.Writer, exited func(error)) (stop func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	cmd := newChild(ctx, self, "robot", "--distro="+o.distro.String(), fmt.Sprint("--domain=", domain),
		fmt.Sprint("--battery=", o.scene.Battery), fmt.Sprint("--cart=", o.scene.Cart))
	cmd.Stderr = log
	cmd.SysProcAttr.Setpgid = true // it must outlive Ctrl-C, to see the navigator's cancels through
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		if err := runChild(cmd); err != nil {
			exited(fmt.Errorf("the simulated robot's process ended: %w", err))
		} else {
			exited(errors.New("the simulated robot's process was stopped"))
		}
	}()
	return func() {
		cancel()
		<-gone
	}, nil
}

// runRobot is that process.
func (o *options) runRobot(cmd *cobra.Command, domain int) (err error) {
	if err := isolate(o.distro, domain); err != nil {
		return err
	}
	node, err := ros.NewNode(ros.Config{
		Name: sim.NodeName, Distro: o.distro, Driver: o.driver, Loop: loop.New(), Log: ros.NewConsoleLog(cmd.ErrOrStderr()),
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, node.Close()) }()
	robot, err := sim.Start(node, o.scene)
	if err != nil {
		return err
	}
	defer robot.Close()
	node.Loop().Run(cmd.Context())
	return nil
}
