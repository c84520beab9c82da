package app

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"plugin"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

const linkInstead = "or link its Register function into your own main, with app.Config.NodeSets"

// loadPlugin returns the Register function of a Go plugin.
func (a *app) loadPlugin(name string) (rosaction.NodeSet, error) {
	path, err := a.findPlugin(name)
	if err != nil {
		return nil, err
	}
	if err := checkPlugin(path); err != nil {
		return nil, err
	}
	opened, err := plugin.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w: build the plugin and this program from the same sources with the same flags, %s", err, linkInstead)
	}
	symbol, err := opened.Lookup("Register")
	register, ok := symbol.(func(*bt.Registry, *rosaction.Env) error)
	if err != nil || !ok {
		return nil, fmt.Errorf("plugin %s must export func Register(*bt.Registry, *rosaction.Env) error", path)
	}
	return register, nil
}

// findPlugin takes a path, or a library name as Nav2's parameter files hold them.
func (a *app) findPlugin(name string) (string, error) {
	if strings.Contains(name, "/") || strings.HasSuffix(name, ".so") {
		if _, err := os.Stat(name); err != nil {
			return "", fmt.Errorf("plugin: %w", err)
		}
		return name, nil
	}
	dirs := filepath.SplitList(a.getenv("LD_LIBRARY_PATH"))
	for _, prefix := range filepath.SplitList(a.getenv("AMENT_PREFIX_PATH")) {
		dirs = append(dirs, filepath.Join(prefix, "lib"))
	}
	for _, dir := range dirs {
		path := filepath.Join(dir, "lib"+name+".so")
		if _, err := os.Stat(path); err == nil && filepath.IsAbs(dir) { // a stray colon must not load from the working folder
			return path, nil
		}
	}
	return "", fmt.Errorf("plugin %q: there is no lib%s.so in LD_LIBRARY_PATH or AMENT_PREFIX_PATH. "+
		"Give the path of a Go plugin; a C++ plugin cannot be loaded, and needs porting to a Go node set", name, name)
}

// checkPlugin looks before plugin.Open does, because that ends the process on a library that is not a Go plugin.
func checkPlugin(path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("plugin %s is not a regular file", path)
	}
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return fmt.Errorf("%s is not a Go plugin (%w). A C++ plugin cannot be loaded: "+
			"port its nodes to a Go node set, or leave it out if no tree uses them", path, err)
	}
	return checkBuild(path, info, runtime.Version())
}

func checkBuild(path string, info *debug.BuildInfo, toolchain string) error {
	switch {
	case !slices.Contains(info.Settings, debug.BuildSetting{Key: "-buildmode", Value: "plugin"}):
		return fmt.Errorf("%s is Go, but not a plugin: build it with go build -buildmode=plugin", path)
	case info.GoVersion != toolchain:
		return fmt.Errorf("plugin %s was built with %s and this program with %s: rebuild it with %[3]s, %s",
			path, info.GoVersion, toolchain, linkInstead)
	}
	return nil
}
