package rcl

/*
#include <stdlib.h>
#include "bridge.h"
*/
import "C"

import (
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/tiiuae/rclgo/pkg/rclgo"
)

func nodeHandle(node *rclgo.Node) *C.rcl_node_t { return handleOf[C.rcl_node_t](node, "rcl_node_t") }

// Available reports whether the RMW knows of a server.
func (c *Client) Available() bool { return bool(C.bridge_server_available(c.node, c.handle)) }

// Servers returns the sorted identities of the service's servers, by which a replacement is told from the server before it.
//
// On DDS a server is the writer of a topic of replies. Under any other RMW, rcl names servers from Lyrical on. Before
// that, an action's server is known as the publisher of its status, and that of a plain service is not known.
func (c *Client) Servers(service string) []string {
	if ids := c.writersOf("rr"+service+"Reply", true); len(ids) > 0 {
		return ids
	}
	ids := c.serversOf(service)
	if action, _, isAction := strings.Cut(service, "/_action/"); isAction && len(ids) == 0 {
		return c.writersOf(action+"/_action/status", false)
	}
	return ids
}

func (c *Client) serversOf(service string) []string {
	name := C.CString(service)
	defer C.free(unsafe.Pointer(name))
	return takeIdentities(C.bridge_servers_of(c.node, name))
}

func (c *Client) writersOf(topic string, ddsName bool) []string {
	name := C.CString(topic)
	defer C.free(unsafe.Pointer(name))
	return takeIdentities(C.bridge_writers_of(c.node, name, C.bool(ddsName)))
}

// takeIdentities frees endpoints, and returns their sorted GIDs.
func takeIdentities(endpoints C.rcl_topic_endpoint_info_array_t) []string {
	allocator := C.rcutils_get_default_allocator()
	defer C.rmw_topic_endpoint_info_array_fini(&endpoints, &allocator)

	var ids []string
	for _, endpoint := range unsafe.Slice(endpoints.info_array, endpoints.size) {
		ids = append(ids, string(unsafe.Slice((*byte)(&endpoint.endpoint_gid[0]), len(endpoint.endpoint_gid))))
	}
	slices.Sort(ids)
	return ids
}

// WatchGraph calls onChange, from another goroutine, after each change to the graph. Call stop before closing node.
func WatchGraph(node *rclgo.Node, onChange func()) (stop func(), err error) {
	watch := (*C.bridge_watch)(C.malloc(C.sizeof_bridge_watch))
	free := func() {
		C.rcl_wait_set_fini(&watch.set)
		C.rcl_guard_condition_fini(&watch.stop)
		C.free(unsafe.Pointer(watch))
	}
	if err := errorOf(C.bridge_watch_init(watch, nodeHandle(node))); err != nil {
		free()
		return nil, err
	}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for C.bridge_watch_wait(watch) {
			onChange()
		}
	}()
	return func() {
		// An RMW can lose a trigger that comes just as another wakes it.
		for {
			C.rcl_trigger_guard_condition(&watch.stop)
			select {
			case <-stopped:
				free()
				return
			case <-time.After(stopRetry):
			}
		}
	}, nil
}

const stopRetry = 10 * time.Millisecond
