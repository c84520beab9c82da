package navigator

import (
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// SampleBlackboard returns a blackboard for checking trees offline. It has the keys that either action
// gives its tree, under their default names and with their types; with no distribution, those of the newest.
func SampleBlackboard(d distro.Distro) (*bt.Blackboard, error) {
	navigator := navigatorParameters{action: throughPoses, goalKey: nav2.KeyGoals, pathKey: nav2.KeyPath}
	if d == 0 || d >= distro.Kilted {
		navigator.statusesKey = nav2.KeyWaypointStatuses
	}
	if d == 0 || d >= distro.Lyrical {
		navigator.trackingKey = nav2.KeyTrackingFeedback
	}
	b, err := newBlackboard(d, navigator, parameters{})
	if err != nil {
		return nil, err
	}
	return b.Blackboard, bt.Set(b.Blackboard, nav2.KeyGoal, geometry_msgs.PoseStamped{})
}

// ReadTree reads a tree file as the navigator on c.Node would, for checking it offline. From Kilted on, it takes the
// subtrees that the file lacks from the other files, and then from bt_search_directories. Errors are as in btxml.ReadFile.
func (c Config) ReadTree(file string, others []string) (*btxml.Document, error) {
	files := c.TreeFiles(c.Node.Distro())
	if c.Node.Distro() < distro.Kilted || !strings.HasSuffix(file, ".xml") {
		return btxml.ReadFile(file, files)
	}
	params, err := readParameters(c)
	if err != nil {
		return nil, err
	}
	return (&search{node: c.Node, files: files, dirs: params.searchDirs, extra: others}).read(file)
}

// CheckServed returns why the navigator on c.Node would refuse the actions that env serves, or their default trees.
// It builds those with the registry and the options, each on its action's blackboard.
func (c Config) CheckServed(env *rosaction.Host, registry *bt.Registry, options bt.Options) (problems bt.Diagnostics) {
	if len(env.Served()) == 0 {
		return nil
	}
	params, err := readParameters(c)
	if err != nil {
		return diag.Located(err, c.Node.Name())
	}
	offline := &configured{node: c.Node, params: params, env: env}
	actions, err := offline.servedActions(c)
	problems = diag.Located(err, c.Node.Name())
	shared := newLibrary(c.Node, registry, c.TreeFiles(c.Node.Distro()), params, nil)
	for _, action := range actions {
		n, err := offline.navigatorFor(action, shared, "")
		if problems = append(problems, diag.Located(err, action.Name)...); err != nil || n.defaultTree == "" {
			continue
		}
		for _, problem := range diag.Located(n.tryDefaultTree(options), n.defaultTree) {
			if problem.Pos.Line == 0 {
				problem.Message = "the default tree of " + action.Name + " does not load: " + problem.Message
			}
			problems = append(problems, problem)
		}
	}
	return problems
}

func (n *navigator) tryDefaultTree(options bt.Options) error {
	doc, err := n.want(n.defaultTree).read()
	if err != nil {
		return err
	}
	options.Blackboard, options.Main = n.blackboard.Blackboard, ""
	tree, err := n.library.registry.Build(doc, options)
	if err == nil {
		tree.Close()
	}
	return err
}
