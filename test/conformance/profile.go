package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// newProfile returns the nodes and the format that a case was recorded with.
func newProfile(profile string, events *bttest.Recorder) (*bt.Registry, bt.Format, error) {
	engine, nav2Distro, withNav2 := strings.Cut(profile, "+nav2-")
	format, known := map[string]bt.Format{"v3": bt.Format3, "v4": bt.Format4}[engine]
	if !known {
		return nil, 0, fmt.Errorf("unknown profile %q", profile)
	}
	r := bt.NewRegistry()
	if withNav2 {
		d, err := distro.Parse(nav2Distro)
		if err := errors.Join(err, nav2.RegisterControls(r, d)); err != nil {
			return nil, 0, err
		}
	}
	return r, format, errors.Join(bttest.RegisterLeaves(r, events), bttest.RegisterProbes(r, events), bttest.RegisterEnums(r))
}
