//go:build cgo

package fastdds

import (
	"fmt"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds/internal/dds"
)

// serviceHeartbeat is how soon a lost request, reply or status is sent again. A cancel is among them.
const serviceHeartbeat = 50 * time.Millisecond

// describeService returns the two DDS topics of a service. key marks them as a pair, for rmw_cyclonedds.
func (t *transport) describeService(service ros.Service, key string) (requests, replies *dds.EndpointConfig) {
	var mark string
	if t.dialect == cycloneDialect {
		mark = fmt.Sprintf("%s%x.%x;", key, t.participant.GUID.Prefix(), t.lastID) + cycloneMark
	}
	side := func(topic string, wire ros.WireType) *dds.EndpointConfig {
		config := describe(topic, wire)
		config.UserData = mark + config.UserData
		config.Heartbeat, config.Piggyback = serviceHeartbeat, true
		return &config
	}
	return side("rq"+service.Name+"Request", service.Request), side("rr"+service.Name+"Reply", service.Response)
}
