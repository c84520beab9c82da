//go:build !cgo

package fastdds

import (
	"errors"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// String implements ros.Driver.
func (Driver) String() string { return "none (built without cgo)" }

// Open always fails: a program built without cgo can only work offline.
func (Driver) Open(ros.Participant) (ros.Transport, error) {
	return nil, errors.New("this is the static program, built without cgo, and it cannot join a ROS graph: " +
		"on Linux, install the package bt-navigator or ros-<distro>-bt-navigator, or run `make build` in a clone")
}
