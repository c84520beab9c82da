//go:build cgo

package fastdds

import (
	"fmt"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/cdr"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds/internal/dds"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

const (
	entitiesInfoType = "rmw_dds_common/msg/ParticipantEntitiesInfo"
	entitiesInfoHash = "RIHS01_91a0593bacdcc50ea9bdcf849a938b128412cc1ea821245c663bcd26f83c295e"

	humbleGIDPadding = 8
	maxNameLength    = 256
)

// A graphAnnouncer tells ROS tools which node owns the participant's endpoints.
type graphAnnouncer struct {
	transport *transport
	writer    *dds.Writer
	due       *loop.Timer // so that many changes make one announcement
}

func newGraphAnnouncer(t *transport) (*graphAnnouncer, error) {
	wire := ros.WireType{Name: entitiesInfoType}
	if t.node.Distro >= distro.Jazzy {
		wire.Hash = entitiesInfoHash
	}
	config := describe("ros_discovery_info", wire)
	config.Depth, config.TransientLocal, config.Heartbeat, config.Piggyback = 1, true, streamHeartbeat, true
	writer, err := t.participant.NewWriter(config)
	if err != nil {
		return nil, fmt.Errorf("announcing the node: %w", err)
	}
	g := &graphAnnouncer{transport: t, writer: writer}
	g.due = t.node.Loop.After(0, g.announce)
	return g, nil
}

func (g *graphAnnouncer) changed() { g.due.Reset(0) }

func (g *graphAnnouncer) announce() {
	t := g.transport
	var readers, writers []dds.GUID
	for _, e := range t.sortedEndpoints() {
		if e.reader != nil {
			readers = append(readers, e.reader.GUID)
		}
		if e.writer != nil {
			writers = append(writers, e.writer.GUID)
		}
	}
	payload, err := encodeEntitiesInfo(t.node, t.participant.GUID, readers, writers)
	if err == nil {
		_, err = g.writer.Write(payload, nil)
	}
	if err != nil {
		t.node.Warn("the node cannot be announced to ROS tools: " + err.Error())
	}
}

func (g *graphAnnouncer) close() {
	g.due.Stop()
	g.writer.Close()
}

func encodeEntitiesInfo(node ros.Participant, participant dds.GUID, readers, writers []dds.GUID) ([]byte, error) {
	var e cdr.Encoder
	e.Reset(node.Distro)
	gid := func(guid dds.GUID) {
		e.Raw(guid[:])
		if node.Distro == distro.Humble {
			e.Raw(make([]byte, humbleGIDPadding))
		}
	}
	gid(participant)
	e.Uint32(1) // node
	e.String(node.Namespace, maxNameLength)
	e.String(node.Name, maxNameLength)
	for _, guids := range [][]dds.GUID{readers, writers} {
		e.Uint32(uint32(len(guids)))
		for _, guid := range guids {
			gid(guid)
		}
	}
	return e.Bytes(), e.Err()
}
