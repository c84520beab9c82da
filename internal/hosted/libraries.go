package hosted

import (
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// Libraries are C++ plugins that have been found to load.
type Libraries struct {
	program   string // the host
	paths     []string
	described []*wire.Library
}

// Open finds out which nodes the libraries have, with no ROS graph. The error has a line for each that does not load.
// Hosts are looked for beside this program, and under prefixes.
func Open(paths, prefixes []string) (*Libraries, error) {
	problems, majors, hosts := map[string]error{}, map[string]int{}, findHosts(prefixes)
	l, major := &Libraries{}, 0
	for _, path := range paths {
		if majors[path], problems[path] = inspect(path); major == 0 && hosts[majors[path]] != "" {
			major = majors[path]
		}
	}
	for _, other := range []int{4, 3} { // for libraries that name none
		if major == 0 && hosts[other] != "" {
			major = other
		}
	}
	for _, path := range paths {
		switch needed := majors[path]; {
		case problems[path] != nil:
		case major == 0:
			problems[path] = errors.New("this build has no host for C++ plugins: build the package with colcon where BehaviorTree.CPP is installed")
		case needed != 0 && needed != major:
			problems[path] = fmt.Errorf("it is built for BehaviorTree.CPP %d, and the host runs version %d", needed, major)
		default:
			l.paths = append(l.paths, path)
		}
	}
	l.program = hosts[major]
	if err := l.describe(problems); err != nil {
		return nil, err
	}
	var errs []error
	for _, path := range paths {
		if problems[path] != nil {
			errs = append(errs, fmt.Errorf("%s: %w", path, problems[path]))
		}
	}
	return l, errors.Join(errs...)
}

// findHosts returns the hosts by the major version of BehaviorTree.CPP that they run.
func findHosts(prefixes []string) map[int]string {
	var folders []string
	if self, err := os.Executable(); err == nil {
		folders = append(folders, filepath.Dir(self))
	}
	for _, prefix := range prefixes {
		folders = append(folders, filepath.Join(prefix, "lib", "bt_navigator"))
	}
	hosts := map[int]string{}
	for _, folder := range slices.Backward(folders) {
		for _, major := range []int{3, 4} {
			path := filepath.Join(folder, fmt.Sprint("bt_plugin_host", major))
			if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
				hosts[major] = path
			}
		}
	}
	return hosts
}

// inspect returns the major version of BehaviorTree.CPP that a library links, or 0. It runs none of its code.
func inspect(path string) (major int, err error) {
	file, err := elf.Open(path)
	if err != nil {
		return 0, fmt.Errorf("it is not a shared library (%w)", err)
	}
	defer file.Close()
	symbols, _ := file.DynamicSymbols() // with none, it is no plugin
	if !slices.ContainsFunc(symbols, func(s elf.Symbol) bool {
		return s.Section != elf.SHN_UNDEF && (s.Name == "BT_RegisterNodesFromPlugin" || s.Name == "BT_RegisterRosNodeFromPlugin")
	}) {
		return 0, errors.New("it is not a plugin: it has no BT_REGISTER_NODES, or was compiled without BT_PLUGIN_EXPORT")
	}
	needed, _ := file.ImportedLibraries()
	for _, name := range needed {
		if strings.HasPrefix(name, "libbehaviortree_cpp_v3.") {
			return 3, nil
		} else if strings.HasPrefix(name, "libbehaviortree_cpp.") {
			return 4, nil
		}
	}
	return 0, nil
}

// describe asks a host about the libraries. If one of them kills it, another is asked about the rest.
func (l *Libraries) describe(problems map[string]error) error {
	for remaining := slices.Clone(l.paths); len(remaining) > 0; {
		messages, ending := describe(l.program, remaining)
		if len(messages) == 0 {
			return fmt.Errorf("the host of C++ plugins, %s, does not run: it %w", l.program, ending)
		}
		hello, _ := messages[0].(*wire.Hello)
		if hello == nil {
			hello = &wire.Hello{}
		}
		if err := checkVersion(hello); err != nil {
			return fmt.Errorf("the host of C++ plugins, %s: %w", l.program, err)
		}
		l.described = nil
		for _, m := range messages[1:] {
			if library, ok := m.(*wire.Library); ok && len(l.described) < len(remaining) {
				if library.Error != "" {
					problems[remaining[len(l.described)]] = errors.New(diag.Printable(library.Error))
				}
				l.described = append(l.described, library)
			}
		}
		culprit := len(l.described)
		if culprit == len(remaining) {
			break
		}
		problems[remaining[culprit]] = fmt.Errorf("while it was loaded, the host %w", ending)
		remaining = slices.Delete(remaining, culprit, culprit+1)
	}
	return nil
}

// Live returns the set of the libraries' nodes. rosArgs are the navigator's, for the host.
func (l *Libraries) Live(rosArgs []string) rosaction.NodeSet {
	return l.nodeSet(launch(l.program, rosArgs))
}

func (l *Libraries) nodeSet(launch launcher) rosaction.NodeSet {
	return func(r *bt.Registry, env *rosaction.Env) error {
		s, err := rosaction.Shared(env, "", func(node *ros.Node) (*session, error) { return newSession(env, node, launch, l.paths) })
		// A new host takes a while to discover the graph. Most missions use no plugin, so theirs starts when it is needed.
		if err == nil && !s.env.RunsMissions() {
			_, err = s.running()
		}
		if err != nil {
			return err
		}
		return l.register(r, func(n *bt.Node) bt.Behavior {
			if n.Kind() == bt.KindAction {
				return bt.Async(action{behavior{s.newNode(n)}})
			}
			return bt.Composite(composite{behavior{s.newNode(n)}})
		})
	}
}

// Offline is the set of the libraries' nodes for trees that are checked, or run in virtual time. No host runs them.
func (l *Libraries) Offline(r *bt.Registry, env *rosaction.Env) error {
	return l.register(r, func(n *bt.Node) bt.Behavior { return bt.Composite(absent{n, env}) })
}

type absent struct {
	node *bt.Node
	env  *rosaction.Env
}

func (a absent) Init() error { return checkTypes(a.node, a.env.Distro()) }
func (absent) Halt()         {}

func (a absent) Tick() (bt.Status, error) {
	return bt.Idle, fmt.Errorf("a C++ node cannot run in virtual time: script %s under mocks", a.node.ID())
}

func (l *Libraries) register(r *bt.Registry, construct func(*bt.Node) bt.Behavior) error {
	var errs []error
	for i, library := range l.described {
		note := func(err error) {
			if err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", l.paths[i], err))
			}
		}
		for _, described := range library.Nodes {
			m := bt.Manifest{ID: described.ID, Kind: described.Kind, Help: described.Help}
			for _, port := range described.Ports {
				port.Direction = min(port.Direction, bt.InputOutput)
				m.Ports = append(m.Ports, portInfo(port))
			}
			note(r.RegisterManifest(m, func(n *bt.Node) (bt.Behavior, error) { return construct(n), nil }))
		}
		for _, enum := range library.Enums {
			note(r.RegisterEnum(enum.Name, int(int32(enum.Value))))
		}
	}
	return errors.Join(errs...)
}
