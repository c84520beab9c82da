//go:build cgo

package fastdds

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds/internal/dds"
)

const (
	useRclgo = "use the rclgo build of bt_navigator, which colcon build produces"

	// maxDomain is the last domain whose ports fit in 16 bits.
	maxDomain = 232

	lookupTimeout = 5 * time.Second
)

// settings is what the environment asks of a participant.
type settings struct {
	dds.ParticipantConfig
	dialect dialect
	// hidden names the variables that Fast DDS reads by itself, and must not see.
	hidden []string
}

func readSettings(p ros.Participant) (settings, error) {
	s := settings{ParticipantConfig: dds.ParticipantConfig{
		Name:              cmp.Or(p.Enclave, "/"),
		Profiles:          cmp.Or(p.Getenv("FASTDDS_DEFAULT_PROFILES_FILE"), p.Getenv("FASTRTPS_DEFAULT_PROFILES_FILE")),
		BuiltinTransports: p.Getenv("FASTDDS_BUILTIN_TRANSPORTS") != "",
	}}
	s.UserData = "enclave=" + s.Name + ";"
	if strings.EqualFold(p.Getenv("ROS_SECURITY_ENABLE"), "true") {
		return s, fmt.Errorf("ROS_SECURITY_ENABLE is true, but this build has no ROS security: %s", useRclgo)
	}
	for _, read := range []func(ros.Participant) error{s.readDialect, s.readDomain, s.readReach, s.readPeers} {
		if err := read(p); err != nil {
			return s, err
		}
	}
	if p.Getenv("CYCLONEDDS_URI") != "" {
		p.Warn("this build speaks through Fast DDS and does not read CYCLONEDDS_URI: if peers are not found, " + useRclgo)
	}
	if s.Reach == dds.Loopback {
		s.hideRemoteDiscovery(p)
	}
	return s, nil
}

func (s *settings) readDialect(p ros.Participant) error {
	switch rmw := p.Getenv("RMW_IMPLEMENTATION"); rmw {
	case "", string(fastDialect), "rmw_fastrtps_dynamic_cpp":
		s.dialect = fastDialect
	case string(cycloneDialect):
		s.dialect = cycloneDialect
	default:
		return fmt.Errorf("RMW_IMPLEMENTATION is %q, but this build can join only %s and %s: %s", rmw, fastDialect, cycloneDialect, useRclgo)
	}
	return nil
}

func (s *settings) readDomain(p ros.Participant) error {
	text := p.Getenv("ROS_DOMAIN_ID")
	// Base 0, as rcl's strtoul: 010 must be the same domain for every node.
	domain, err := strconv.ParseUint(cmp.Or(strings.TrimSpace(text), "0"), 0, 32)
	if err != nil || domain > maxDomain {
		return fmt.Errorf("ROS_DOMAIN_ID is %q: use a whole number from 0 to %d", text, maxDomain)
	}
	s.Domain = uint32(domain)
	return nil
}

func (s *settings) readReach(p ros.Participant) error {
	switch only := p.Getenv("ROS_LOCALHOST_ONLY"); {
	case strings.HasPrefix(only, "1"):
		s.Reach = dds.Loopback
		return nil
	case only != "" && only != "0":
		p.Warn(fmt.Sprintf("ROS_LOCALHOST_ONLY is %q, which ROS ignores: only 1 keeps traffic on this machine", only))
	}
	switch text := p.Getenv("ROS_AUTOMATIC_DISCOVERY_RANGE"); text {
	case "", "SUBNET", "SYSTEM_DEFAULT":
		s.Reach = dds.Subnet
	case "LOCALHOST":
		s.Reach = dds.Localhost
	case "OFF":
		s.Reach = dds.Off
	default:
		return fmt.Errorf("ROS_AUTOMATIC_DISCOVERY_RANGE is %q: use SUBNET, LOCALHOST, OFF or SYSTEM_DEFAULT", text)
	}
	return nil
}

func (s *settings) readPeers(p ros.Participant) error {
	hosts := splitList(p.Getenv("ROS_STATIC_PEERS"))
	if len(hosts) > 0 && (s.Reach == dds.Loopback || s.Reach == dds.Off) {
		p.Warn("ROS_STATIC_PEERS is ignored, because ROS_LOCALHOST_ONLY is 1 or ROS_AUTOMATIC_DISCOVERY_RANGE is OFF")
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	defer cancel()
	for _, host := range hosts {
		addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip4", host)
		if err != nil {
			return fmt.Errorf("ROS_STATIC_PEERS names %q, which has no IPv4 address: %w", host, err)
		}
		s.Peers = append(s.Peers, addresses[0].Unmap())
	}
	return nil
}

// hideRemoteDiscovery keeps Fast DDS from adding transports of its own, which are not bound to loopback.
func (s *settings) hideRemoteDiscovery(p ros.Participant) {
	for _, name := range []string{"ROS_DISCOVERY_SERVER", "ROS2_EASY_MODE", "FASTDDS_ENVIRONMENT_FILE"} {
		value := p.Getenv(name)
		if value == "" || name == "ROS_DISCOVERY_SERVER" && allOnLoopback(splitList(value)) {
			continue
		}
		s.hidden = append(s.hidden, name)
		p.Warn(name + " is ignored, because ROS_LOCALHOST_ONLY is 1")
	}
}

func allOnLoopback(servers []string) bool {
	for _, server := range servers {
		host, _, _ := strings.Cut(server, ":")
		if address, _ := netip.ParseAddr(host); host != "localhost" && !address.IsLoopback() {
			return false
		}
	}
	return true
}

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ';' || r == ' ' })
}

// join creates the participant, with the hidden variables unset meanwhile.
func (s *settings) join(wake int) (*dds.Participant, error) {
	for _, name := range s.hidden {
		if value, set := os.LookupEnv(name); set {
			os.Unsetenv(name)
			defer os.Setenv(name, value)
		}
	}
	participant, err := dds.NewParticipant(s.ParticipantConfig, wake)
	switch {
	case err == nil:
		return participant, nil
	case s.Profiles != "":
		return nil, fmt.Errorf("joining ROS domain %d with the profiles of %q: %w", s.Domain, s.Profiles, err)
	default:
		return nil, fmt.Errorf("joining ROS domain %d: %w", s.Domain, err)
	}
}
