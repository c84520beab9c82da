//go:build cgo

package fastdds

import (
	"fmt"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds/internal/dds"
)

// repairPromptly has a lost request, reply or status sent again within about 60 ms. A cancel is among them.
func repairPromptly(writer *dds.EndpointConfig) {
	writer.InFlight, writer.Heartbeat, writer.Piggyback = 10*time.Millisecond, 50*time.Millisecond, true
}

// describeService returns the two DDS topics of a service. key marks them as a pair, for rmw_cyclonedds.
func (t *transport) describeService(service ros.Service, key string) (requests, replies *dds.EndpointConfig) {
	var mark string
	if t.dialect == cycloneDialect {
		mark = fmt.Sprintf("%s%x.%x;", key, t.participant.GUID.Prefix(), t.lastID) + cycloneMark
	}
	side := func(topic string, wire ros.WireType) *dds.EndpointConfig {
		config := describe(topic, wire)
		config.UserData = mark + config.UserData
		repairPromptly(&config)
		return &config
	}
	return side("rq"+service.Name+"Request", service.Request), side("rr"+service.Name+"Reply", service.Response)
}
