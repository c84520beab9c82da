// Package dds is the little of Fast DDS that a ROS node needs, over raw bytes.
// It knows nothing of ROS. A participant and its endpoints belong to one goroutine.
package dds

/*
#cgo CXXFLAGS: -std=c++17
#cgo !fastdds3 LDFLAGS: -lfastrtps -lfastcdr
#cgo fastdds3 CPPFLAGS: -DSHIM_FASTDDS3
#cgo fastdds3 LDFLAGS: -lfastdds -lfastcdr
#cgo nocallback shim_read_streams
#include <stdlib.h>
#include "shim.h"
*/
import "C"

import (
	"errors"
	"net/netip"
	"strings"
	"unsafe"
)

// Version returns the version of Fast DDS that was compiled against.
func Version() string { return C.GoString(C.shim_version()) }

// Reach says how far discovery goes.
type Reach uint8

// The reaches of a participant.
const (
	Subnet    Reach = C.SHIM_SUBNET    // multicast, and the peers
	Localhost Reach = C.SHIM_LOCALHOST // this host and the peers, by unicast
	Off       Reach = C.SHIM_OFF       // nobody
	Loopback  Reach = C.SHIM_LOOPBACK  // sockets are bound to 127.0.0.1, whatever a profile says
)

// ParticipantConfig describes a participant. A default profile supplies the rest.
type ParticipantConfig struct {
	Domain            uint32
	Reach             Reach
	Peers             []netip.Addr // IPv4
	Profiles          string       // an XML file, or ""
	BuiltinTransports bool         // leave the choice of transports to Fast DDS
	Name, UserData    string
}

// A Participant is a member of a DDS domain.
type Participant struct {
	GUID GUID
	// Inbox holds the events of all its endpoints, except batched samples.
	Inbox  Inbox
	handle *C.shim_participant
}

// NewParticipant joins a domain. The eventfd wake is signalled whenever Inbox
// stops being empty, and must stay open until Close.
func NewParticipant(config ParticipantConfig, wake int) (*Participant, error) {
	var peers strings.Builder
	for _, peer := range config.Peers {
		peers.WriteString(peer.String() + " ")
	}
	var strs cStrings
	defer strs.free()
	c := C.shim_participant_config{
		domain:             C.uint32_t(config.Domain),
		reach:              C.shim_reach(config.Reach),
		builtin_transports: C.bool(config.BuiltinTransports),
		name:               strs.add(config.Name),
		user_data:          strs.add(config.UserData),
		profiles:           strs.add(config.Profiles),
		peers:              strs.add(peers.String()),
		wake_fd:            C.int(wake),
	}
	var guid C.shim_guid
	var failure *C.char
	handle := C.shim_participant_new(&c, &guid, &failure) //nolint:gocritic // in the code that cgo generates
	if handle == nil {
		return nil, errors.New(C.GoString(failure))
	}
	return &Participant{GUID: guidOf(guid), Inbox: inboxOf(C.shim_participant_inbox(handle)), handle: handle}, nil
}

// ReadStreams moves what has arrived for the readers of streams into their inboxes.
func (p *Participant) ReadStreams() { C.shim_read_streams(p.handle) }

// Close leaves the domain. Close every reader and writer first.
func (p *Participant) Close() {
	p.Inbox.close()
	C.shim_participant_delete(p.handle)
}

type cStrings []*C.char

func (s *cStrings) add(text string) *C.char {
	c := C.CString(text)
	*s = append(*s, c)
	return c
}

func (s *cStrings) free() {
	for _, c := range *s {
		C.free(unsafe.Pointer(c))
	}
}
