package navigator

import (
	"errors"
	"fmt"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// NewRegistry returns the built-in nodes together with those of the given sets.
func NewRegistry(env *rosaction.Env, sets []rosaction.NodeSet) (*bt.Registry, error) {
	registry := bt.NewRegistry()
	for _, register := range sets {
		err := register(registry, env)
		if _, located := errors.AsType[btxml.Diagnostics](err); located {
			return nil, err // editors look for file:line first
		}
		if err != nil {
			return nil, fmt.Errorf("register nodes: %w", err)
		}
	}
	return registry, nil
}

// DefaultFormat returns the format of a tree file that names none.
func DefaultFormat(d distro.Distro) bt.Format {
	if d == distro.Humble {
		return bt.Format3
	}
	return bt.Format4
}
