//go:build !linux

package watchdog

import (
	"errors"
	"os"
	"time"
)

// Only Linux has a transport, so elsewhere no goal is ever sent.

func newLink() (link, *os.File, error) { return link{}, nil, errors.ErrUnsupported }

func (link) setTimer(time.Duration) {}
