package main

import (
	"errors"
	"fmt"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
)

// newProfile returns the nodes and the format that a case was recorded with.
func newProfile(profile string, events *bttest.Recorder) (*bt.Registry, bt.Format, error) {
	format, known := map[string]bt.Format{"v3": bt.Format3, "v4": bt.Format4}[profile]
	if !known {
		return nil, 0, fmt.Errorf("unknown profile %q", profile)
	}
	r := bt.NewRegistry()
	return r, format, errors.Join(bttest.RegisterLeaves(r, events), bttest.RegisterProbes(r, events), bttest.RegisterEnums(r))
}
