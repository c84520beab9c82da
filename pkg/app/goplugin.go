package app

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// A program that can load Go plugins must keep and export all its code, which costs memory whether or not it loads one.
// So only a build with the tag goplugins can. That build is installed beside the usual one, as its twin.
const twinSuffix = "-goplugins"

const linkInstead = "or link its Register function into your own main, with app.Config.NodeSets"

// prepareForGoPlugins starts the command anew in the twin, in this same process, if the flags or the parameters name
// a Go plugin. So call it before the command has any effect. Where there is no twin, loading the plugin says what to do.
func (a *app) prepareForGoPlugins(parameters []param.Override) error {
	if loadsGoPlugins || !a.ownsProcess {
		return nil
	}
	names := slices.Clone(a.flags.plugins)
	for _, p := range parameters {
		if !namesNoPlugins(p) {
			names = append(names, p.Value.StringArrayValue...)
		}
	}
	slices.Sort(names)
	if !slices.ContainsFunc(slices.Compact(names), a.isGoPlugin) {
		return nil
	}
	if twin, found := findTwin(); found {
		return fmt.Errorf("cannot start %s to load Go plugins: %w", twin, syscall.Exec(twin, os.Args, os.Environ())) //nolint:gosec // it is installed with this program
	}
	return nil
}

func namesNoPlugins(p param.Override) bool { return p.Name != "plugin_lib_names" }

func (a *app) isGoPlugin(name string) bool {
	if nav2.IsStockLibrary(name) {
		return false
	}
	path, err := a.findPlugin(name)
	if err == nil {
		_, err = buildinfo.ReadFile(path)
	}
	return err == nil
}

// findTwin does not take a link to this program, which would start itself for ever.
func findTwin() (path string, found bool) {
	self, err := os.Executable()
	path = self + twinSuffix
	_, absent := os.Stat(path)
	return path, err == nil && absent == nil && realPath(path) != realPath(self)
}

// keepProcessName lets ps and killall know the twin by the name that it was started under.
func keepProcessName() {
	if self, _ := os.Executable(); strings.HasSuffix(self, twinSuffix) {
		_ = os.WriteFile("/proc/self/comm", []byte(filepath.Base(os.Args[0])), 0) // only Linux has it
	}
}

func (a *app) openGoPlugin(path string, info *debug.BuildInfo) (rosaction.NodeSet, error) {
	// Opening a library that is not a Go plugin would end the process.
	if err := checkBuild(path, info, runtime.Version()); err != nil {
		return nil, err
	}
	if !loadsGoPlugins {
		return nil, fmt.Errorf("%s is a Go plugin, %s, %s", path, a.whyNotInTwin(), linkInstead)
	}
	symbol, err := lookUp(path, "Register")
	if err != nil {
		own, _ := debug.ReadBuildInfo()
		return nil, fmt.Errorf("%w: %s, %s", err, mismatchRemedy(info, own), linkInstead)
	}
	register, ok := symbol.(func(*bt.Registry, *rosaction.Env) error)
	if !ok {
		return nil, fmt.Errorf("plugin %s must export func Register(*bt.Registry, *rosaction.Env) error", path)
	}
	return register, nil
}

func (a *app) whyNotInTwin() string {
	twin, found := findTwin()
	switch {
	case found && a.ownsProcess:
		return "which was not there or not named when this process started: restart with it in --plugin or the parameter file, or start " + twin
	case a.ownsProcess:
		return fmt.Sprintf("and %s is missing: install that too, or build this program with cgo and -tags goplugins", twin)
	default:
		return "and this program loads none: build it with cgo and -tags goplugins"
	}
}

func checkBuild(path string, info *debug.BuildInfo, toolchain string) error {
	switch {
	case !hasSetting(info, "-buildmode", "plugin"):
		return fmt.Errorf("%s is Go, but not a plugin: build it with go build -buildmode=plugin", path)
	case info.GoVersion != toolchain:
		return fmt.Errorf("plugin %s was built with %s and this program with %s: rebuild it with %[3]s, %s",
			path, info.GoVersion, toolchain, linkInstead)
	}
	return nil
}

// mismatchRemedy is for a plugin that Go refuses. GOFLAGS can hold -trimpath without the user knowing.
func mismatchRemedy(plugin, program *debug.BuildInfo) string {
	switch {
	case hasSetting(program, "-trimpath", "true"):
		return "this program was built with -trimpath: build it and the plugin with -trimpath=false"
	case hasSetting(plugin, "-trimpath", "true"):
		return "the plugin was built with -trimpath: build it with -trimpath=false"
	default:
		return "build the plugin and this program from the same sources with the same flags"
	}
}

func hasSetting(info *debug.BuildInfo, key, value string) bool {
	return info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: key, Value: value})
}
