package navigator

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/missionnodes"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/declared"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// newRegistry returns the built-in nodes together with those of the given sets.
func newRegistry(env *rosaction.Env, sets []rosaction.NodeSet) (*bt.Registry, error) {
	registry := bt.NewRegistry()
	registry.AdviseOnUnknownNodes("name its C++ or Go library in plugin_lib_names or --plugin, or its YAML file in node_files or --nodes")
	for _, register := range sets {
		err := register(registry, env)
		if _, located := errors.AsType[diag.Diagnostics](err); located {
			return nil, err // editors look for file:line first
		}
		if err != nil {
			return nil, fmt.Errorf("register nodes: %w", err)
		}
	}
	return registry, nil
}

// DefaultFormat returns the format of a tree file that names none.
func DefaultFormat(d distro.Distro) bt.Format {
	if d == distro.Humble {
		return bt.Format3
	}
	return bt.Format4
}

// TreeFiles returns c.Files as a distribution reads them. Nav2 Humble hands its engine the
// text of a tree and not its path, so there an include is relative to the working folder.
func (c Config) TreeFiles(d distro.Distro) btxml.Options {
	c.Files.IncludeFromWorkingFolder = c.Files.IncludeFromWorkingFolder || d == distro.Humble
	return c.Files
}

// extraNodes are those that parameters name.
type extraNodes struct{ plugins, files []string }

// Registry returns the nodes that a Navigator would have, for a program that runs trees without one.
// If c.Node is nil, no parameters add to them.
func (c Config) Registry(env *rosaction.Env) (*bt.Registry, error) {
	if c.Node == nil {
		return c.registryWith(env, extraNodes{})
	}
	r := &reader{node: c.Node, distro: c.Node.Distro()}
	extra := r.extraNodes()
	if err := errors.Join(r.errs...); err != nil {
		return nil, err
	}
	return c.registryWith(env, extra)
}

func (c Config) registryWith(env *rosaction.Env, extra extraNodes) (*bt.Registry, error) {
	sets, files := slices.Concat([]rosaction.NodeSet{missionnodes.Register}, c.NodeSets), slices.Concat(c.NodeFiles, extra.files)
	replaced := declared.Replaced(files...)
	plugins := slices.DeleteFunc(slices.Clone(extra.plugins), func(name string) bool {
		return nav2.IsStockLibrary(name) || slices.Contains(replaced, name)
	})
	if plugins = slices.Concat(c.Plugins, plugins); len(plugins) > 0 {
		if c.LoadPlugins == nil {
			return nil, fmt.Errorf("plugin_lib_names: this program loads no plugins, so link %q into it as a node set", plugins[0])
		}
		loaded, err := c.LoadPlugins(plugins)
		if err != nil {
			return nil, err
		}
		sets = append(sets, loaded...)
	}
	return newRegistry(env, append(sets, declared.LoadWith(c.Getenv, files...)))
}
