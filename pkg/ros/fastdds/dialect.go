//go:build cgo

package fastdds

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds/internal/dds"
)

// A dialect is one RMW's way to tie a reply to its request. rmw_fastrtps puts
// the tie in a sample's related identity; rmw_cyclonedds puts it in the payload.
type dialect string

const (
	fastDialect    dialect = "rmw_fastrtps_cpp"
	cycloneDialect dialect = "rmw_cyclonedds_cpp"
)

// rmw_cyclonedds marks both endpoints of a client or a server with one of these keys.
const (
	clientKey = "clientid="
	serverKey = "serviceid="
)

func (d dialect) other() dialect {
	if d == fastDialect {
		return cycloneDialect
	}
	return fastDialect
}

// cycloneMark is how this transport says that it speaks as Cyclone DDS, which its vendor id does not.
const cycloneMark = "rmw=" + string(cycloneDialect) + ";"

// ruledOutBy reports whether the user data of a peer's service endpoint proves that
// it does not speak d. Cyclone's keys prove nothing against rmw_fastrtps, which ignores them.
func (d dialect) ruledOutBy(userData []byte) bool {
	if d == fastDialect {
		return bytes.Contains(userData, []byte(cycloneMark))
	}
	return !bytes.Contains(userData, []byte(clientKey)) && !bytes.Contains(userData, []byte(serverKey))
}

func isCycloneVendor(peer dds.Prefix) bool { return peer[0] == 0x01 && peer[1] == 0x10 }

const encapsulationSize = 4

// A cycloneHeader follows the encapsulation of a request, and is echoed in its reply.
type cycloneHeader struct {
	client   uint64
	sequence int64
}

const cycloneHeaderSize = 16

// wrap returns payload with the header inserted.
func (h cycloneHeader) wrap(payload []byte) []byte {
	var header [cycloneHeaderSize]byte
	binary.LittleEndian.PutUint64(header[:], h.client)
	binary.LittleEndian.PutUint64(header[8:], uint64(h.sequence))
	at := min(encapsulationSize, len(payload))
	return slices.Concat(payload[:at], header[:], payload[at:])
}

// unwrapCyclone removes the header from sample, in place. It fails if sample is too short to have one.
func unwrapCyclone(sample []byte) (h cycloneHeader, payload []byte, ok bool) {
	if len(sample) < encapsulationSize+cycloneHeaderSize {
		return h, nil, false
	}
	var order binary.ByteOrder = binary.LittleEndian
	if sample[1]&1 == 0 {
		order = binary.BigEndian
	}
	header := sample[encapsulationSize:]
	h = cycloneHeader{client: order.Uint64(header), sequence: int64(order.Uint64(header[8:]))}
	payload = sample[cycloneHeaderSize:]
	copy(payload, sample[:encapsulationSize])
	return h, payload, true
}
