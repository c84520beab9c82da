package ros

import (
	"fmt"
	"io"

	"github.com/bt-navigator/bt_navigator/internal/ros/names"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// endpoint is what publishers, subscriptions, clients and servers have in common.
type endpoint struct {
	node   *Node
	name   string
	closer io.Closer // nil once closed
}

// newEndpoint checks that an endpoint can be made, and resolves its name.
func (n *Node) newEndpoint(kind names.Kind, name string, info rosidl.Info) (endpoint, error) {
	if n.closed {
		return endpoint{}, fmt.Errorf("%s: %w", name, ErrClosed)
	}
	if !info.Distros.Has(n.distro) {
		return endpoint{}, fmt.Errorf("%s: ROS 2 %s has no type %s", name, n.distro, info.Name)
	}
	resolved, err := n.remaps.Resolve(n.id, kind, name)
	return endpoint{node: n, name: resolved}, err
}

// Name returns the absolute name, after remapping.
func (e *endpoint) Name() string { return e.name }

// Close removes the endpoint from the graph. No callback of it runs afterwards.
func (e *endpoint) Close() error {
	if !e.isOpen() {
		return nil
	}
	closer := e.closer
	e.closer = nil
	return closer.Close()
}

func (e *endpoint) isOpen() bool { return e.closer != nil && !e.node.closed }

// wrap names the endpoint in err, unless that is nil.
func (e *endpoint) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", e.name, err)
}
