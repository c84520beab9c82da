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
	return nil, errors.New("this program was built without cgo and cannot join a ROS graph: " +
		"install g++ and libfastrtps-dev, and build it with CGO_ENABLED=1")
}
