package app

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bt-navigator/bt_navigator/internal/monitor"
	"github.com/bt-navigator/bt_navigator/internal/monitor/groot"
	"github.com/bt-navigator/bt_navigator/internal/monitor/record"
	"github.com/bt-navigator/bt_navigator/internal/monitor/web"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// Nav2's ports for Groot2.
const (
	toPoseGrootPort       = 1667
	throughPosesGrootPort = 1669
)

// servedGrootPort is the default of every served action, so a second one that Groot2 monitors must name its own.
const servedGrootPort = 1671

// monitorFlags ask for ways to watch a tree. A flag wins over the parameter that does the same.
type monitorFlags struct {
	web, groot  address
	recordDir   string
	recordLimit mebibytes

	history web.History      // outlives a cleanup
	monitor *monitor.Monitor // the navigators' at the latest configure, which the missions share
}

// mebibytes are a flag's size. The flag refuses 0, which people write to mean no limit.
type mebibytes int

func (m *mebibytes) Set(text string) error {
	size, err := strconv.ParseInt(text, 10, 32)
	if err != nil || size < 1 {
		return fmt.Errorf("write a number of MiB from 1 to %d", math.MaxInt32)
	}
	*m = mebibytes(size)
	return nil
}

func (m *mebibytes) String() string { return strconv.Itoa(int(*m)) }

func (*mebibytes) Type() string { return "MiB" }

func (f *monitorFlags) add(cmd *cobra.Command) {
	cmd.Flags().Var(&f.web, "web", "serve the live view on `[HOST:]PORT`; on loopback without a host")
	cmd.Flags().StringVar(&f.recordDir, "record", "", "keep a recording of each goal in `FOLDER`")
	cmd.Flags().Var(&f.recordLimit, "record-limit",
		fmt.Sprintf("delete the oldest recordings beyond this many `MIB` (default %d)", record.DefaultLimit>>20))
}

func (f *monitorFlags) forNavigator() []navigator.WatcherFactory {
	return []navigator.WatcherFactory{f.openForNavigator, openGrootToPose, openGrootThroughPoses, openGrootServed}
}

func (f *monitorFlags) forRun() []navigator.WatcherFactory {
	return []navigator.WatcherFactory{f.openForRun, f.openGroot}
}

// An owningWatcher closes its Monitor and the server.
type owningWatcher struct {
	monitor.Watcher
	monitor *monitor.Monitor
	server  *web.Server // may be nil
}

func (w owningWatcher) Close() error {
	w.monitor.Close()
	return closeServer(w.server)
}

func closeServer(server *web.Server) error {
	if server == nil {
		return nil
	}
	return server.Close()
}

func (f *monitorFlags) openForNavigator(host navigator.Host) (runner.Watcher, error) {
	switch {
	case !host.Missions:
		transforms, _ := host.Env.TF() // the navigator needs it too, and reports the error
		return f.open(host, transforms)
	case f.monitor != nil:
		return f.monitor.Watch(host.Env, true), nil
	default:
		return nil, nil
	}
}

// openForRun leaves the tree's TF listener alone, since a tree that has one waits for the robot's pose.
func (f *monitorFlags) openForRun(host navigator.Host) (runner.Watcher, error) {
	return f.open(host, nil)
}

func (f *monitorFlags) open(host navigator.Host, transforms *tf.Listener) (_ runner.Watcher, err error) {
	f.monitor = nil
	p := monitorParameters{node: host.Node}
	at := address{
		host: p.host("web_address", "address that the web view listens on"),
		port: p.number("web_port", 0, 0, math.MaxUint16, "port of the web view; 0 for none"),
	}
	dir := cmp.Or(f.recordDir, declare(&p, "record_directory", "", "folder that keeps a recording of each goal; empty for none"))
	limit := p.number("record_limit_mib", record.DefaultLimit>>20, 1, math.MaxInt32, "size beyond which the oldest recordings are deleted")
	serves := f.web.isSet() || at.port != 0
	if p.err != nil || !serves && dir == "" {
		return nil, p.err
	}
	config := monitor.Config{
		Loop: host.Loop, Log: host.Log, Node: host.Node, Settings: host.Env.Settings(), TF: transforms,
		RecordLimit: cmp.Or(int64(f.recordLimit), int64(limit)) << 20,
	}
	if config.RecordDir, err = expandHome(dir); err != nil {
		return nil, err
	}
	if at = cmp.Or(f.web, at); serves {
		if config.Web, err = web.Listen(at.String(), &f.history); err != nil {
			return nil, err
		}
		host.Log.Info("The web view is at " + config.Web.URL())
	}
	if f.monitor, err = monitor.Open(config); err != nil {
		return nil, errors.Join(err, closeServer(config.Web))
	}
	return owningWatcher{f.monitor.Watch(host.Env, false), f.monitor, config.Web}, nil
}

// expandHome does what no shell has done for a parameter file. A folder named "~" would be dangerous to remove.
func expandHome(path string) (string, error) {
	first, rest, _ := strings.Cut(path, "/")
	if first != "~" {
		return path, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot record in %s: %w", path, err)
	}
	return filepath.Join(home, rest), nil
}

func (f *monitorFlags) openGroot(host navigator.Host) (runner.Watcher, error) {
	if !f.groot.isSet() {
		return nil, nil
	}
	if f.groot.port == 0 || f.groot.port == math.MaxUint16 {
		return nil, fmt.Errorf("--groot needs a port from 1 to %d, since it takes the next one too", math.MaxUint16-1)
	}
	return listenForGroot(host, "", f.groot)
}

func openGrootToPose(host navigator.Host) (runner.Watcher, error) {
	if host.Missions {
		return nil, nil
	}
	p := monitorParameters{node: host.Node}
	port := toPoseGrootPort
	// Lyrical gives both actions one default, which is followed unless they would clash.
	if host.Node.Distro() >= distro.Lyrical && !p.grootEnabled("navigate_through_poses") {
		port = throughPosesGrootPort
	}
	return p.openGroot(host, "navigate_to_pose", port)
}

func openGrootThroughPoses(host navigator.Host) (runner.Watcher, error) {
	if host.Missions {
		return nil, nil
	}
	p := monitorParameters{node: host.Node}
	return p.openGroot(host, "navigate_through_poses", throughPosesGrootPort)
}

func openGrootServed(host navigator.Host) (runner.Watcher, error) {
	var factories []navigator.WatcherFactory
	for _, action := range host.Served {
		if action == "navigate_to_pose" || action == "navigate_through_poses" {
			continue
		}
		factories = append(factories, func(navigator.Host) (runner.Watcher, error) {
			p := monitorParameters{node: host.Node}
			return p.openGroot(host, action, servedGrootPort)
		})
	}
	all, err := navigator.OpenWatchers(host, factories)
	if len(all) == 0 {
		return nil, err
	}
	return all, nil
}

func listenForGroot(host navigator.Host, action string, at address) (runner.Watcher, error) {
	publisher, err := groot.Listen(groot.Config{Host: at.host, Port: at.port, Navigator: action, Loop: host.Loop})
	if err != nil {
		return nil, err
	}
	host.Log.Info(fmt.Sprintf("Groot2 can monitor %s at %s", cmp.Or(action, "the tree"), &at))
	return publisher, nil
}

// monitorParameters reads parameters and gathers the errors. Without a node, each has its default.
type monitorParameters struct {
	node *ros.Node
	err  error
}

func declare[T param.Type](p *monitorParameters, name string, fallback T, help string) T {
	if p.node == nil {
		return fallback
	}
	value, err := ros.Declare(p.node.Parameters(), name, fallback, help)
	p.err = errors.Join(p.err, err)
	return value
}

func (p *monitorParameters) host(name, help string) string {
	return cmp.Or(declare(p, name, loopback, help), loopback)
}

func (p *monitorParameters) number(name string, fallback, low, high int, help string) int {
	value := declare(p, name, int64(fallback), help)
	if value < int64(low) || value > int64(high) {
		p.err = errors.Join(p.err, fmt.Errorf("%s: parameter %s must be between %d and %d", p.node.Parameters().Source(name), name, low, high))
	}
	return int(value)
}

func (p *monitorParameters) grootEnabled(action string) bool {
	return declare(p, navigator.ParameterPrefix(action)+".enable_groot_monitoring", false, "let Groot2 monitor this action's tree")
}

func (p *monitorParameters) openGroot(host navigator.Host, action string, defaultPort int) (runner.Watcher, error) {
	at := address{
		host: p.host("groot_address", "address that Groot2 monitoring listens on"),
		port: p.number(navigator.ParameterPrefix(action)+".groot_server_port", defaultPort, 1, math.MaxUint16-1, "port for Groot2, which takes the next one too"),
	}
	if !p.grootEnabled(action) || p.err != nil {
		return nil, p.err
	}
	return listenForGroot(host, action, at)
}
