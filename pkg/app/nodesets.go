package app

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// treeFlags say which nodes there are and how tree files are read.
type treeFlags struct {
	distro    string
	plugins   []string
	nodeFiles []string
	format    int
}

// addNodeFlags adds the flags that decide which nodes there are.
func (a *app) addNodeFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.flags.distro, "distro", "", "ROS distribution: humble, jazzy, kilted or lyrical (default $ROS_DISTRO)")
	cmd.Flags().StringArrayVar(&a.flags.plugins, "plugin", nil, "add the nodes of a C++ or Go plugin `LIBRARY`, by path or name; may be repeated")
	cmd.Flags().StringArrayVar(&a.flags.nodeFiles, "nodes", nil, "add the nodes that a YAML `FILE` declares; may be repeated")
}

// addTreeFlags adds the flags of every command that reads trees.
func (a *app) addTreeFlags(cmd *cobra.Command) {
	a.addNodeFlags(cmd)
	cmd.Flags().IntVar(&a.flags.format, "format", 0, "format of files without BTCPP_format: 3 or 4 (default 3 on Humble, otherwise 4)")
}

func addMainTreeFlag(cmd *cobra.Command, id *string) {
	cmd.Flags().StringVar(id, "tree", "", "`ID` of the main tree, in place of main_tree_to_execute")
}

// needsFiles makes the complaint about a wrong number of files show how to call the command.
func needsFiles(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if check(cmd, args) != nil {
			return fmt.Errorf("got %d files; usage: %s", len(args), cmd.UseLine())
		}
		return nil
	}
}

// distro returns the distribution that the flag or the environment names, or zero.
// One that is sourced but not supported, such as Rolling, is an error only on joining a graph.
func (a *app) distro() (distro.Distro, error) {
	if a.flags.distro != "" {
		return distro.Parse(a.flags.distro)
	}
	sourced, _ := distro.Parse(a.getenv("ROS_DISTRO"))
	return sourced, nil
}

// whyNoDistro explains a zero distro.
func (a *app) whyNoDistro() error {
	name := a.getenv("ROS_DISTRO")
	if _, err := distro.Parse(name); name != "" && err != nil {
		return fmt.Errorf("ROS_DISTRO: %w, or name one with --distro", err)
	}
	return errNoDistro
}

func (a *app) format(d distro.Distro) (bt.Format, error) {
	switch a.flags.format {
	case 0:
		return navigator.DefaultFormat(d), nil
	case 3:
		return bt.Format3, nil
	case 4:
		return bt.Format4, nil
	default:
		return 0, fmt.Errorf("--format must be 3 or 4, not %d", a.flags.format)
	}
}

func (a *app) files() btxml.Options {
	return btxml.Options{PackageDir: btxml.AmentPackageDir(a.getenv("AMENT_PREFIX_PATH"))}
}

// navigatorConfig returns what the flags say of nodes and files. C++ plugins run only if it is live.
func (a *app) navigatorConfig(live bool) navigator.Config {
	config := navigator.Config{
		NodeSets: a.config.NodeSets, NodeFiles: a.flags.nodeFiles, Plugins: a.flags.plugins, LoadPlugins: a.offlinePlugins(),
		Getenv: a.getenv, Files: a.files(),
	}
	if live {
		config.LoadPlugins = a.livePlugins
	}
	return config
}

// A toolkit is what it takes to read, check and build trees as the flags say.
type toolkit struct {
	Distro   distro.Distro // zero if none is named
	Env      *rosaction.Env
	Registry *bt.Registry
	Options  bt.Options
	Files    btxml.Options
}

// offline returns a toolkit that never joins a ROS graph.
func (a *app) offline() (*toolkit, error) {
	d, err := a.distro()
	if err != nil {
		return nil, err
	}
	return a.toolkit(rosaction.NewHost(rosaction.HostConfig{Distro: d}).Env, nil, false)
}

// toolkit also takes nodes from the parameters of node, unless that is nil.
func (a *app) toolkit(env *rosaction.Env, node *ros.Node, live bool) (*toolkit, error) {
	format, err := a.format(env.Distro())
	if err != nil {
		return nil, err
	}
	config := a.navigatorConfig(live)
	config.Node = node
	registry, err := config.Registry(env)
	if err != nil {
		return nil, err
	}
	return &toolkit{env.Distro(), env, registry, bt.Options{DefaultFormat: format}, config.TreeFiles(env.Distro())}, nil
}
