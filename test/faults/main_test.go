//go:build cgo

package faults

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/bt-navigator/bt_navigator/pkg/app"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// roleVariable makes the test binary play a navigator or a robot instead of running tests.
const roleVariable = "FAULTS_ROLE"

const (
	navigatorRole = "navigator"
	robotRole     = "robot"
)

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case navigatorRole:
		app.Main(app.Config{Driver: fastdds.Driver{}, NodeSets: []rosaction.NodeSet{nav2.Register, registerBugs}})
	case robotRole:
		if err := playRobot(os.Args[1:]); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
	default:
		m.Run()
	}
}

type panicNode struct{}

func (*panicNode) Tick() (bt.Status, error) { panic("a bug in a user's node") }

type panicElsewhere struct{}

func (*panicElsewhere) Tick() (bt.Status, error) {
	go panic("a bug in a user's goroutine")
	return bt.Success, nil
}

// readFile blocks the tick for as long as its file does.
type readFile struct {
	File bt.In[string] `port:"file"`
}

func (n *readFile) Tick() (bt.Status, error) {
	file, err := n.File.Get()
	if _, failure := os.ReadFile(file); failure != nil {
		return bt.Failure, err
	}
	return bt.Success, err
}

func registerBugs(r *bt.Registry, _ *rosaction.Env) error {
	return errors.Join(
		bt.RegisterAction(r, "Panic", "Panics.", bt.Zero[panicNode]),
		bt.RegisterAction(r, "PanicElsewhere", "Panics on another goroutine.", bt.Zero[panicElsewhere]),
		bt.RegisterAction(r, "ReadFile", "Succeeds once it has read the file.", bt.Zero[readFile]),
	)
}

// runTogether runs all the tests at once, since they mostly wait. t.Parallel would run one for each core.
func runTogether(t *testing.T, tests map[string]func(*testing.T)) {
	var running sync.WaitGroup
	for name, test := range tests {
		running.Go(func() { t.Run(name, test) })
	}
	running.Wait()
}
