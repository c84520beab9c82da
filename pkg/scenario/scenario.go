// Package scenario tests behavior trees in virtual time, with no ROS.
//
// A scenario scripts the world around a tree and states what must happen:
//
//	goal: [4, 0]
//	scenarios:
//	  gives up on a goal outside the map:
//	    servers:
//	      compute_path_to_pose: {abort: GOAL_OUTSIDE_MAP}
//	    expect:
//	      result: failure
//	      counts: {follow_path: 0}
//
// The navigator, the nodes and their action clients are the real ones. See
// docs/testing-trees.md for the format.
package scenario

import (
	"fmt"
	"io/fs"
	"iter"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// Config is what scenarios do not say themselves.
type Config struct {
	NodeSets  []rosaction.NodeSet
	NodeFiles []string // of declared nodes, beside those that a scenario names
	// Distro, unless zero, replaces the distributions that scenarios name.
	Distro distro.Distro
	// Parameters override those of a scenario's params_file.
	Parameters []param.Override
	// Plugins and LoadPlugins are as in navigator.Config.
	Plugins     []string
	LoadPlugins func(names []string) ([]rosaction.NodeSet, error)
	// OnCall, if set, sees each call of a tree, named as under "calls", with its goal, request or message.
	OnCall func(name string, message Message)
	// ShowSent puts the goal, request or message of each call in the timeline.
	ShowSent bool
	// FS, if set, is where trees are read in place of the machine's files.
	FS fs.FS
	// Getenv gives ROS_DISTRO and AMENT_PREFIX_PATH. If it is nil, neither is set.
	Getenv func(name string) string

	everyTick bool // for the test that leaving ticks out changes nothing
}

// A Message is a ROS message whose type is known only at run time.
type Message = dynamic.Value

func (c Config) getenv(name string) string {
	if c.Getenv == nil {
		return ""
	}
	return c.Getenv(name)
}

func (c Config) files() btxml.Options {
	return btxml.Options{FS: c.FS, PackageDir: btxml.AmentPackageDir(c.getenv("AMENT_PREFIX_PATH"))}
}

// A Scenario is one test of one tree on one distribution.
type Scenario struct {
	Name   string
	Pos    diag.Pos
	Distro distro.Distro
	// Tree is the path of the tree. It is empty for the navigator's default.
	Tree string

	config     Config
	typeCache  *typeCache
	treeID     string
	nodeFiles  []string
	interfaces []string
	models     []btxml.Model
	fromFile   []param.Override
	unresolved diag.Diagnostics // substitutions of the params_file, which matter only if the tree does not load
	parameters []parameter
	timeout    time.Duration
	events     []event // in order of time; the first is the set-up
	rules      []rule
	except     []exception
	pinned     []forcing // which no event undoes
	derived    bool      // by With, from one whose names have been checked
	expect     expectation
}

// String names the scenario and its distribution.
func (s *Scenario) String() string {
	if s.Distro == 0 {
		return s.Name
	}
	return fmt.Sprintf("%s (%s)", s.Name, s.Distro)
}

// navigates reports whether the tree runs in the navigator, rather than on its own.
func (s *Scenario) navigates() bool { return s.events[0].goal != nil }

// An event is what changes at one moment. Its messages stay YAML until the tree shows their types.
type event struct {
	at         time.Duration
	source     *yaml.Node
	robot      *pose
	servers    []script
	mocks      []script
	conditions []forcing
	topics     []yamlnode.Pair
	publish    []yamlnode.Pair // once
	blackboard []yamlnode.Pair
	calls      []yamlnode.Pair // of services that the tree offers
	goal       *goal
	cancel     bool
}

// A goal is for navigate_to_pose, for navigate_through_poses or for a served action.
type goal struct {
	poses   []pose
	through bool
	served  *yamlnode.Pair // the action, and the goal's fields
}

type parameter struct {
	param.Override
	key *yaml.Node
}

// Cases yields the name of each scenario of a file, and a function that runs it.
// It makes a Config a bttest.Suite.
func (c Config) Cases(file string) (iter.Seq2[string, func() error], error) {
	scenarios, err := c.Load(file)
	return func(yield func(string, func() error) bool) {
		for _, s := range scenarios {
			if !yield(s.String(), func() error { return s.Run().Err() }) {
				return
			}
		}
	}, err
}
