//go:build !linux

package hosted

import (
	"errors"

	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

var errNotLinux = errors.New("runs only on Linux")

func describe(string, []string) ([]wire.Message, error) { return nil, errNotLinux }

func launch(string, []string) launcher {
	return func(*loop.Loop, listener) (link, error) { return nil, errNotLinux }
}
