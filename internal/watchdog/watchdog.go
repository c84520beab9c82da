package watchdog

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/internal/monitor/terminal"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

const (
	// patience is how long the watchdog cancels a goal whose end is not confirmed.
	patience = 8 * time.Second
	// exitGrace is then left for leaving the graph, and for a console that is slow to take the log.
	exitGrace = 2 * time.Second
	// discoveryTime is what finding a server and cancelling take when nothing is lost.
	discoveryTime = 100 * time.Millisecond
	// recheckPeriod is how often a watchdog at work looks at the navigator, which may wake, send more goals and die.
	recheckPeriod = 50 * time.Millisecond
)

// woken is set only in the watchdog's process.
var woken *watchdog

// The watchdog sleeps here, so that whatever a program's main does first, it does not do twice at once.
func init() {
	var orders orders
	if json.Unmarshal([]byte(os.Getenv(ordersVariable)), &orders) != nil {
		return
	}
	// systemd sends SIGTERM to all that is left of a service whose main process has died.
	signal.Ignore(syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGPIPE, syscall.SIGTTOU)
	_ = os.WriteFile("/proc/self/comm", []byte(processName), 0) // for ps
	link, found := inheritedLink(), healthy
	for found == healthy {
		found = link.condition(forever)
	}
	if found == dead && len(readLedger(link.ledger)) == 0 {
		_ = os.Remove(orders.Ledger) // the next navigator may have done so
		os.Exit(0)
	}
	os.Args = orders.Args
	woken = &watchdog{
		orders: orders, link: link, ended: map[rosidl.GoalID]bool{}, unconfirmed: goalSet{},
		limit: time.AfterFunc(patience+exitGrace, func() { os.Exit(1) }),
	}
}

// Main returns at once, unless this process is a watchdog that has woken. Then it stops the robot, and never returns.
func Main(driver ros.Driver) {
	if woken == nil {
		return
	}
	screen := terminal.NewScreen(os.Stderr, os.Getenv)
	err := woken.run(ros.Config{Driver: driver, Loop: loop.New(), Log: ros.NewConsoleLog(screen)})
	if err != nil {
		fmt.Fprintf(screen, "%s: cannot stop the robot: %v\n", processName, err)
	}
	screen.Drain()
	if err == nil && woken.found == dead {
		os.Exit(0)
	} else if err == nil {
		sleepAgain()
	}
	os.Exit(1)
}

// sleepAgain starts the program afresh in this process, and returns only if it cannot.
// Were the watchdog to exit instead, a navigator that stalled again could not replace it.
func sleepAgain() {
	_ = syscall.Exec(ownProgram, []string{processName}, os.Environ()) // the supervisor replaces one that fails
}

// A watchdog is the second process, once it has woken.
type watchdog struct {
	orders orders
	link   link
	host   *rosaction.Host
	log    *zap.Logger
	limit  *time.Timer // ends the process, whatever holds it up

	found    condition
	deadline time.Time
	ended    map[rosidl.GoalID]bool // has every adopted goal
	// unconfirmed leaves out those that their server denies, which were most likely listed but never sent.
	unconfirmed goalSet
}

// A goalSet is a rosaction.Ledger in memory.
type goalSet map[rosidl.GoalID]rosaction.SentGoal

func (s goalSet) Add(goal rosaction.SentGoal) { s[goal.ID] = goal }
func (s goalSet) Remove(id rosidl.GoalID)     { delete(s, id) }

func (w *watchdog) run(config ros.Config) error {
	// The ledger's names are remapped already, so only the namespace and the enclave carry over.
	args, _, err := ros.ParseArgs([]string{"--ros-args", "-r", "__ns:=" + w.orders.Namespace})
	if err != nil {
		return err
	}
	args.Enclave = w.orders.Enclave
	config.Name, config.Distro, config.Args, config.Bare = w.orders.Name+"_watchdog", w.orders.Distro, args, true
	node, err := ros.NewNode(config)
	if err != nil {
		return err
	}
	w.log = node.Logger()
	w.host = rosaction.NewHost(rosaction.HostConfig{Distro: config.Distro, Connect: func() (*ros.Node, error) { return node, nil }})
	w.host.SetLedger(w.unconfirmed)
	w.host.WatchGoals(func(e rosaction.GoalEvent) { w.ended[e.ID] = e.Stage.Final() })
	config.Loop.After(discoveryTime, func() { go promptPeers(config) })
	for w.adoptListed(); !w.allEnded() && time.Now().Before(w.deadline); w.adoptListed() {
		config.Loop.Await(recheckPeriod, w.allEnded)
	}
	w.conclude()
	return errors.Join(w.host.Close(), node.Close())
}

func (w *watchdog) allEnded() bool {
	return !slices.Contains(slices.Collect(maps.Values(w.ended)), false)
}

// promptPeers joins the graph once more and leaves at once, which has every peer announce itself again.
// Fast DDS starts to listen only after its own first announcement, so it can miss a quick
// answer to that. A peer answers only once, and its next announcement can be 3 s away.
func promptPeers(config ros.Config) {
	config.Loop, config.Log = loop.New(), nil
	if node, err := ros.NewNode(config); err == nil {
		_ = node.Close() // it has done its job
	}
}

func (w *watchdog) adoptListed() {
	found := w.link.condition(0)
	goals := readLedger(w.link.ledger)
	// A navigator that has woken meanwhile may have listed a goal that it wants.
	if found == healthy || w.link.condition(0) != found {
		w.found = healthy
		return
	}
	if found != w.found && found == dead {
		w.log.Error("The navigator is gone, so its goals are cancelled")
	} else if found != w.found {
		w.log.Error(fmt.Sprintf("The navigator has stalled for %v%s, so its goals are cancelled", stallLimit, during(w.link.tickingNode())))
	}
	w.found = found
	for _, goal := range goals {
		if _, adopted := w.ended[goal.ID]; adopted {
			continue
		}
		w.ended[goal.ID], w.deadline = false, time.Now().Add(patience)
		w.limit.Reset(patience + exitGrace)
		if err := w.host.Adopt(goal); err != nil {
			w.unconfirmed.Add(goal)
			w.log.Error("Cannot cancel a goal", zap.Error(err))
		}
	}
}

// conclude leaves unconfirmed goals for the next waking if the navigator has stalled, or else to the next navigator.
func (w *watchdog) conclude() {
	for _, goal := range w.unconfirmed {
		w.log.Error(fmt.Sprintf("%s has not confirmed in %v that its goal has stopped", goal.Server, patience))
	}
	if len(w.unconfirmed) > 0 || w.found == healthy {
		return
	}
	w.log.Info("Its goals have stopped")
	if w.found == dead {
		_ = os.Remove(w.orders.Ledger) // the next navigator may have done so
	} else if w.link.condition(0) == stalled {
		w.link.setTimer(0) // or it would wake again for the same stall
	}
}
