package navigator

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/served"
	btcpp "github.com/bt-navigator/bt_navigator/msgs/btcpp_ros2_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// A servedAction is a user's own action. It loads and preempts trees as a navigator does.
type servedAction struct {
	*navigator
	spec  served.Action
	queue []*servedGoal // that have not ended, oldest first; only if spec.Queue
}

// servedActions returns the users' actions that are to be offered.
func (c *configured) servedActions(config Config) ([]served.Action, error) {
	actions := slices.Clone(c.env.Served())
	for _, foreign := range c.params.foreignNavigators {
		if !slices.ContainsFunc(actions, func(a served.Action) bool { return a.Name == foreign.id || a.Replaces == foreign.id }) {
			return nil, foreign.refusal
		}
	}
	for _, a := range actions {
		if slices.ContainsFunc(c.params.navigators, func(n navigatorParameters) bool { return sameName(c.node, n.action, a.Name) }) {
			return nil, fmt.Errorf("%s is served twice: take Nav2's navigator of that name out of the parameter navigators", a.Name)
		}
	}
	return slices.DeleteFunc(actions, func(a served.Action) bool { return config.Only != "" && !sameName(c.node, config.Only, a.Name) }), nil
}

func sameName(node *ros.Node, a, b string) bool {
	first, errFirst := node.ResolveName(a)
	second, errSecond := node.ResolveName(b)
	return errFirst == nil && errSecond == nil && first == second
}

func fullNames(node *ros.Node, names []string) (full []string, err error) {
	full = make([]string, len(names))
	for i, name := range names {
		if full[i], err = node.ResolveName(name); err != nil {
			return nil, err
		}
	}
	return full, nil
}

// ParameterPrefix returns what the parameters of a served action start with: "fleet.patrol" for "/fleet/patrol".
func ParameterPrefix(action string) string {
	return strings.ReplaceAll(strings.TrimLeft(action, "~/"), "/", ".")
}

// navigatorFor returns the part of a user's action that loads its trees. onlyTree is as in Config.
func (c *configured) navigatorFor(spec served.Action, shared *library, onlyTree string) (*navigator, error) {
	tree, err := ros.Declare(c.node.Parameters(), cmp.Or(spec.TreeParameter, ParameterPrefix(spec.Name)+".default_bt_xml"),
		spec.Tree, "tree for goals of "+spec.Name+" that name none")
	if err != nil {
		return nil, err
	}
	library, err := shared.withFolders(spec.TreeFolders)
	if err != nil {
		return nil, err
	}
	params := navigatorParameters{action: spec.Name, pathKey: nav2.KeyPath}
	if params.optionalServers, err = fullNames(c.node, spec.OptionalServers); err != nil {
		return nil, fmt.Errorf("an optional server: %w", err)
	}
	if params.defaultTree, err = shared.locate(cmp.Or(onlyTree, tree, spec.Tree)); err != nil {
		return nil, err
	}
	board, err := newBlackboard(c.node.Distro(), params, c.params)
	if err != nil {
		return nil, err
	}
	return &navigator{navigatorParameters: params, blackboard: board, library: library}, giveTypes(board.Blackboard, spec.Keys)
}

// addServed offers a user's action.
func (c *configured) addServed(spec served.Action, shared *library, config Config) error {
	n, err := c.navigatorFor(spec, shared, config.OnlyTree)
	if err != nil {
		return err
	}
	if spec.TreeList != "" {
		if err := c.keep(n.library.offerList(spec.TreeList)); err != nil {
			return err
		}
	}
	a := &servedAction{navigator: n, spec: spec}
	c.navigators = append(c.navigators, a.navigator)
	return c.keep(spec.Offer(c.node, served.Handler{
		ResultTimeout: c.params.resultTimeout,
		Accept:        func() bool { return c.acceptsServed(a) },
		OnGoal:        func(goal served.Goal) { c.executor.Submit(c.newServedGoal(a, goal)) },
		OnCancel:      c.executor.NoteCancel,
	}))
}

// giveTypes has a tree that misuses a key of the goal refused at load, with its line.
// A number is left to take the type of the port that reads it, as a uint8 does for num_cycles.
func giveTypes(board *bt.Blackboard, keys []served.Entry) (err error) {
	for _, key := range keys {
		if v := reflect.ValueOf(key.Value); !v.CanInt() && !v.CanUint() && !v.CanFloat() {
			err = errors.Join(err, bt.Set(board, key.Key, key.Value))
		}
	}
	return err
}

// maxQueued bounds the goals that wait for their turn.
const maxQueued = 100

func (c *configured) acceptsServed(a *servedAction) bool {
	err := c.executor.ShutBy()
	if err == nil && len(a.queue) > maxQueued {
		err = fmt.Errorf("%d goals are waiting already", maxQueued)
	}
	if err != nil {
		c.noteRejected(runner.Run{Navigator: a.action}, err)
	}
	return err == nil
}

// withFolders returns a library that finds IDs in these folders and those within them.
func (l *library) withFolders(folders []string) (*library, error) {
	if len(folders) == 0 {
		return l, nil
	}
	own := *l
	own.search = &search{node: l.node, files: l.files, byID: true}
	for _, folder := range folders {
		dir, err := l.locate(folder)
		if err == nil {
			err = own.search.addFolder(dir)
		}
		if err != nil {
			return nil, fmt.Errorf("a folder of trees cannot be read: %w", err)
		}
	}
	return &own, nil
}

func (l *library) offerList(service string) (io.Closer, error) {
	return ros.Serve(l.node, btcpp.GetTreesService(), service, func(_ *btcpp.GetTreesRequest, reply func(*btcpp.GetTreesResponse)) {
		reply(&btcpp.GetTreesResponse{TreeIds: l.search.treeIDs()})
	})
}

func (s *search) addFolder(dir string) error {
	entries, err := s.readDir(dir)
	s.dirs = append(s.dirs, dir)
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			err = errors.Join(err, s.addFolder(path.Join(dir, entry.Name())))
		}
	}
	return err
}

// locate turns "package://name/rest" into a path in that ROS package's share folder.
func (l *library) locate(name string) (string, error) {
	inPackage, ok := strings.CutPrefix(name, "package://")
	if !ok {
		return name, nil
	}
	if l.files.PackageDir == nil {
		return "", fmt.Errorf("%s: this program does not look for ROS packages", name)
	}
	pkg, rest, _ := strings.Cut(inPackage, "/")
	share, err := l.files.PackageDir(pkg)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return path.Join(share, rest), nil
}
