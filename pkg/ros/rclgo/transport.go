// Package rclgo joins a ROS 2 graph through github.com/tiiuae/rclgo, and so
// through any RMW, with ROS security.
//
// It is a module of its own because it needs a ROS 2 installation to build.
// At run time, the package of each type must be in a sourced workspace. rcl
// reads the process's environment itself, so Participant.Getenv is not used.
package rclgo

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tiiuae/rclgo/pkg/rclgo"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rclgo/internal/rcl"
)

// Driver is the ros.Driver of this package.
type Driver struct{}

// String implements ros.Driver.
func (Driver) String() string { return "rclgo (" + rcl.Implementation() + ")" }

// Open implements ros.Driver.
func (Driver) Open(p ros.Participant) (ros.Transport, error) {
	t := &transport{participant: p}
	if err := withLeanProfiles(p.Distro, t.join); err != nil {
		return nil, errors.Join(fmt.Errorf("joining the ROS graph: %w", err), t.Close())
	}
	return t, nil
}

// A transport is an rcl context with one node.
//
// It has no wait set for its endpoints, which would cost a thread's wake-up for
// each message. The RMW counts arrivals instead, and the loop takes them.
type transport struct {
	participant ros.Participant
	context     *rclgo.Context
	node        *rclgo.Node
	bell        *loop.Bell
	servers     *serverWatch
	closed      bool

	endpoints []*endpoint // oldest first, including closed ones that still linger
	buffers   []*rcl.Buffer

	rescan       func()
	rescanPosted bool
}

func (t *transport) join() error {
	p := t.participant
	t.rescan = func() {
		t.rescanPosted = false
		t.deliver()
	}
	// Names arrive already remapped, and the node above publishes /rosout itself.
	args, _, err := rclgo.ParseArgs([]string{
		"--ros-args", "--enclave", cmp.Or(p.Enclave, "/"), "--disable-rosout-logs", "--disable-external-lib-logs",
	})
	if err != nil {
		return err
	}
	if t.context, err = rclgo.NewContextWithOpts(args, nil); err != nil {
		return err
	}
	if t.node, err = t.context.NewNode(p.Name, p.Namespace); err != nil {
		return err
	}
	if t.bell, err = p.Loop.NewBell(t.deliver); err != nil {
		return err
	}
	t.servers, err = watchServers(t)
	return err
}

// deliver gives one turn to each endpoint that has rung the bell.
func (t *transport) deliver() {
	// Callbacks may add or remove endpoints. One that is skipped as a result is found by the rescan.
	for i := 0; i < len(t.endpoints); i++ {
		e := t.endpoints[i]
		e.warnOfMismatch()
		if e.due() {
			e.drain()
		}
	}
}

// postRescan lets the loop reach other arrivals, in case the running callback Awaits one of them.
func (t *transport) postRescan() {
	if !t.rescanPosted {
		t.rescanPosted = true
		t.participant.Loop.Post(t.rescan)
	}
}

// keptBytes is the largest buffer that is kept between messages.
const keptBytes = 1 << 20

// borrowBuffer returns a buffer that no callback on the stack is reading.
func (t *transport) borrowBuffer() *rcl.Buffer {
	last := len(t.buffers) - 1
	if last < 0 {
		return &rcl.Buffer{}
	}
	b := t.buffers[last]
	t.buffers = t.buffers[:last]
	return b
}

func (t *transport) returnBuffer(b *rcl.Buffer) {
	if t.closed || len(b.Bytes()) > keptBytes {
		b.Free()
	}
	t.buffers = append(t.buffers, b)
}

func (t *transport) Close() error {
	if t.closed {
		return nil
	}
	t.closed = true
	if t.servers != nil {
		t.servers.close()
	}
	err := t.closeEndpoints()
	if t.context != nil {
		err = errors.Join(err, t.context.Close())
	}
	if t.bell != nil {
		err = errors.Join(err, t.bell.Close())
	}
	for _, b := range t.buffers {
		b.Free()
	}
	return err
}
