package app

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bt-navigator/bt_navigator/internal/hosted"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// plugins are those of one list of names.
type plugins struct {
	inGo  []rosaction.NodeSet
	inCpp *hosted.Libraries // nil if there are none
}

// livePlugins is a navigator.Config.LoadPlugins for trees that run on a ROS graph.
func (a *app) livePlugins(names []string) ([]rosaction.NodeSet, error) {
	p, err := a.openPlugins(names)
	if err != nil || p.inCpp == nil {
		return p.inGo, err
	}
	return append(p.inGo, p.inCpp.Live(a.rosArgs.Words)), nil
}

// offlinePlugins returns a navigator.Config.LoadPlugins for trees that are checked or tested. It opens each list once.
func (a *app) offlinePlugins() func(names []string) ([]rosaction.NodeSet, error) {
	var opened sync.Map
	return func(names []string) ([]rosaction.NodeSet, error) {
		open, _ := opened.LoadOrStore(strings.Join(names, "\x00"), sync.OnceValues(func() (plugins, error) { return a.openPlugins(names) }))
		p, err := open.(func() (plugins, error))()
		if err != nil || p.inCpp == nil {
			return p.inGo, err
		}
		return append(slices.Clip(p.inGo), p.inCpp.Offline), nil
	}
}

// openPlugins tries every one, so that the error names all that do not load.
func (a *app) openPlugins(names []string) (p plugins, _ error) {
	var errs []error
	var seen, libraries []string
	for _, name := range names {
		path, err := a.findPlugin(name)
		if err != nil || slices.Contains(seen, realPath(path)) {
			errs = append(errs, err)
			continue
		}
		seen = append(seen, realPath(path))
		if info, err := buildinfo.ReadFile(path); err != nil {
			libraries = append(libraries, path)
		} else {
			set, err := a.openGoPlugin(path, info)
			p.inGo, errs = append(p.inGo, set), append(errs, err)
		}
	}
	if len(libraries) > 0 {
		var err error
		p.inCpp, err = hosted.Open(libraries, filepath.SplitList(a.getenv("AMENT_PREFIX_PATH")))
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return plugins{}, fmt.Errorf("these plugins cannot be loaded:\n%w", err)
	}
	return p, nil
}

// findPlugin takes a path, the name of a library's file, or its name as Nav2's parameter files hold them.
func (a *app) findPlugin(name string) (string, error) {
	file := name
	if !strings.HasSuffix(name, ".so") {
		file = "lib" + name + ".so"
	}
	if info, err := os.Stat(name); strings.Contains(name, "/") || file == name && err == nil {
		switch {
		case err != nil:
			return "", fmt.Errorf("%s: %w", name, errors.Unwrap(err))
		case !info.Mode().IsRegular():
			return "", fmt.Errorf("%s is not a regular file", name)
		}
		return filepath.Abs(name)
	}
	dirs := filepath.SplitList(a.getenv("LD_LIBRARY_PATH"))
	for _, prefix := range filepath.SplitList(a.getenv("AMENT_PREFIX_PATH")) {
		dirs = append(dirs, filepath.Join(prefix, "lib"))
	}
	for _, dir := range dirs {
		path := filepath.Join(dir, file)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && filepath.IsAbs(dir) { // a stray colon must not load from the working folder
			return path, nil
		}
	}
	return "", fmt.Errorf("%s: there is no %s in LD_LIBRARY_PATH or AMENT_PREFIX_PATH: source the workspace that has it", name, file)
}
