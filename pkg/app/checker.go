package app

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/btlint"
	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// A checker loads trees as the navigator does, constructors included, on a ROS node that is alone in a graph of its own.
// That, and no list of rules, is why the two agree.
type checker struct {
	*toolkit
	node *ros.Node
}

func (a *app) checker(flags checkFlags) (*checker, error) {
	d, err := a.distro()
	if err != nil {
		return nil, err
	}
	l := loop.NewVirtual(time.Unix(0, 0))
	node, err := ros.NewNode(ros.Config{
		Name: "bt_navigator", Distro: cmp.Or(d, slices.Max(distro.All())), Args: a.rosArgs,
		Driver: inproc.NewGraph(l), Loop: l, Getenv: a.getenv, Bare: true,
	})
	if err != nil {
		return nil, err
	}
	host := rosaction.NewHost(rosaction.HostConfig{Distro: d, Connect: func() (*ros.Node, error) { return node, nil }})
	kit, err := a.toolkit(host.Env, node, false)
	if err != nil {
		return nil, err
	}
	kit.Options.Main = flags.tree
	for _, file := range flags.models {
		models, err := btxml.ReadModels(file, kit.Files)
		if err != nil {
			return nil, fmt.Errorf("--models: %w", err)
		}
		kit.Registry.Model(models, func(*bt.Node) (bt.Behavior, error) { return bt.Sync(standIn{}), nil })
	}
	return &checker{toolkit: kit, node: node}, nil
}

// read returns a file with the subtrees that the navigator would find for it, or nil.
func (c *checker) read(file string, others []string) (*btxml.Document, diag.Diagnostics) {
	doc, err := navigator.Config{Node: c.node, Files: c.Files}.ReadTree(file, others)
	return doc, diag.Located(err, file)
}

// draft returns as much of a file's plan as can be made out, or nil. It takes any model for the node itself.
func (c *checker) draft(file string, others ...string) (*bt.Plan, diag.Diagnostics) {
	doc, unread := c.read(file, others)
	if doc == nil {
		return nil, unread
	}
	plan, problems := c.Registry.Check(doc, c.Options)
	return plan, append(unread, problems...)
}

// validate returns the problems of all files. One in a file that several include is there once.
func (c *checker) validate(files, extraKeys []string, standalone bool) (diag.Diagnostics, error) {
	var all diag.Diagnostics
	for _, file := range c.withoutLibraries(files) {
		plan, problems := c.draft(file, files...)
		if all = append(all, problems...); plan == nil {
			continue
		}
		blackboard := bt.NewBlackboard()
		if !standalone {
			var err error
			if blackboard, err = navigator.SampleBlackboard(c.Distro); err != nil {
				return nil, err
			}
		}
		hostKeys := slices.Concat(blackboard.Keys(), extraKeys)
		for _, action := range (&rosaction.Host{Env: c.Env}).Served() {
			for _, key := range action.Keys {
				hostKeys = append(hostKeys, key.Key)
				blackboard.Unset(key.Key) // it need not have the type that Nav2's navigators give it
			}
		}
		all = append(all, btlint.Check(plan, btlint.Options{HostKeys: hostKeys})...)
		if problems.HasErrors() {
			blackboard = bt.NewBlackboard() // a clash with its keys may only follow from those errors
		}
		all = append(all, c.refusals(plan, blackboard)...)
	}
	if !standalone {
		all = append(all, navigator.Config{Node: c.node, Files: c.Files}.CheckServed(&rosaction.Host{Env: c.Env}, c.Registry, c.Options)...)
	}
	return all.Sorted(), nil
}

// refusals builds a tree on the keys of the action that it is written for, and returns why that fails.
func (c *checker) refusals(plan *bt.Plan, blackboard *bt.Blackboard) diag.Diagnostics {
	if btlint.GoalKey(plan) == nav2.KeyGoals {
		blackboard.Unset(nav2.KeyGoal)
	} else {
		blackboard.Unset(nav2.KeyGoals)
		blackboard.Unset(nav2.KeyWaypointStatuses)
	}
	options := c.Options
	options.Blackboard = blackboard
	tree, err := c.Registry.Build(plan.Document, options)
	if err == nil {
		tree.Close()
	}
	problems, _ := errors.AsType[diag.Diagnostics](err)
	return problems
}

// A standIn lets a tree load with a node that --models vouches for.
type standIn struct{}

func (standIn) Tick() (bt.Status, error) { return bt.Idle, errors.New("it is only a model") }

// withoutLibraries leaves out the files that name no main tree and that another of them includes, or takes a subtree from.
// Those are checked as part of it: on their own they would lack its keys, its other trees and a main tree.
func (c *checker) withoutLibraries(files []string) []string {
	if len(files) == 1 {
		return files
	}
	reads := map[string][]string{} // each file, and then what it includes
	namesMain := map[string]bool{}
	for _, file := range files {
		doc, _ := c.read(file, files) // validate reports the error
		if doc == nil || len(doc.Trees) == 0 {
			continue
		}
		path := realPath(file)
		namesMain[path] = doc.Root.Value("main_tree_to_execute") != ""
		for _, read := range doc.Files {
			reads[path] = append(reads[path], realPath(read.Path))
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		path := realPath(file)
		for other, paths := range reads {
			// Of files that include each other, none may be left out.
			if !namesMain[path] && slices.Contains(paths, path) && !slices.Contains(reads[path], other) && other != path {
				return true
			}
		}
		return false
	})
}

// realPath gives all names of a file one spelling, as far as that can be done.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}
