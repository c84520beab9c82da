// Package demo is bt_simulator's command line. It starts the simulated robot
// in a process of its own, on a ROS graph that nothing else is on, and puts
// the navigator in charge of it.
package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/sim"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// An exitStatus ends a command that has already said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

const (
	exitFailure     exitStatus = 1
	exitInterrupted exitStatus = 130
)

// options are what the command line chose.
type options struct {
	driver      ros.Driver
	distro      distro.Distro
	scene       sim.Config
	noNavigator bool
	web         bool
	recordDir   string
	nodeFiles   []string
}

// Main runs the command line, and exits the process.
func Main(driver ros.Driver) {
	ctx, interrupt := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		interrupt(exitInterrupted)
	}()

	err := rootCommand(driver).ExecuteContext(ctx)
	if status, ok := errors.AsType[exitStatus](err); ok {
		os.Exit(int(status))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bt_simulator:", diag.Printable(err.Error()))
		os.Exit(int(exitFailure))
	}
}

func rootCommand(driver ros.Driver) *cobra.Command {
	o := &options{driver: driver}
	var distroName string
	root := &cobra.Command{
		Use:   "bt_simulator [-- COMMAND...]",
		Short: "Simulate a small robot to try trees on",
		Long: "bt_simulator runs a simulated robot and a navigator, on loopback and on a ROS domain of their own.\n" +
			"Given a command, it runs that on the same graph and ends with it. Otherwise it runs until Ctrl-C.\n" +
			"The robot offers servers under Nav2's names, but it is not Nav2.",
		Example:           "  bt_simulator -- bt_navigator run patrol.xml --live",
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
				return fmt.Errorf("unknown command %q: put -- before a command to run", args[0])
			}
			return nil
		},
		PersistentPreRunE: func(*cobra.Command, []string) (err error) {
			o.distro, err = distro.Parse(distroName)
			return errors.Join(err, o.scene.Validate())
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return o.hostCommand(cmd, args)
			}
			return o.serve(cmd)
		},
	}
	root.PersistentFlags().StringVar(&distroName, "distro", "jazzy", "ROS distribution to speak as: humble, jazzy, kilted or lyrical")
	root.PersistentFlags().Float64Var(&o.scene.Battery, "battery", 1, "the battery's `charge` at the start, from 0 to 1")
	root.Flags().BoolVar(&o.scene.Cart, "cart", false, "block the door for a while when the robot first nears it")
	root.Flags().BoolVar(&o.noNavigator, "no-navigator", false, "leave the navigator out, to run your own")
	root.Flags().StringArrayVar(&o.nodeFiles, "nodes", nil, "give the navigator the nodes and served actions of a YAML `FILE`; may be repeated")
	root.Flags().BoolVar(&o.web, "web", false, "serve the web view of the navigator's tree and the map, on loopback")
	root.PersistentFlags().StringVar(&o.recordDir, "record", "", "keep a recording of each of the navigator's goals in `FOLDER`")
	root.AddCommand(o.demoCommand(), o.robotCommand())
	return root
}

func (o *options) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Navigate to the other room, past a cart that blocks the door",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return o.demo(cmd) },
	}
}

// robotCommand is the second process, which the other commands start.
func (o *options) robotCommand() *cobra.Command {
	var domain int
	cmd := &cobra.Command{
		Use:    "robot",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE:   func(cmd *cobra.Command, _ []string) error { return o.runRobot(cmd, domain) },
	}
	cmd.Flags().BoolVar(&o.scene.Cart, "cart", false, "")
	cmd.Flags().IntVar(&domain, "domain", firstDomain, "")
	return cmd
}
