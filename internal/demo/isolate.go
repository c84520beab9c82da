package demo

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// The ROS domains whose ports lie above Linux's ephemeral range. Robots rarely use them.
const firstDomain, lastDomain = 215, 231

// DDS gives each domain a block of UDP ports, of which it never uses the sixth.
const (
	firstPort      = 7400
	portsPerDomain = 250
	claimOffset    = 5
)

// claimDomain finds a domain that is not the user's and that no process on this
// computer is on: loopback alone would not keep us from a robot's own computer.
// Other simulators leave the domain alone until the claim is closed.
func claimDomain(usersDomain string) (domain int, claim io.Closer, err error) {
	users, _ := strconv.ParseInt(strings.TrimSpace(usersDomain), 0, 0) // what does not parse is no domain of ours
	for domain := firstDomain; domain <= lastDomain; domain++ {
		if domain == int(users) {
			continue
		}
		if claim, err = claimPorts(firstPort + portsPerDomain*domain); err == nil {
			return domain, claim, nil
		}
	}
	return 0, nil, fmt.Errorf("no ROS domain from %d to %d is free: %w", firstDomain, lastDomain, err)
}

func claimPorts(first int) (io.Closer, error) {
	claim, err := bindLoopback(first + claimOffset)
	if err != nil {
		return nil, err
	}
	for offset := range portsPerDomain {
		if offset == claimOffset {
			continue
		}
		probe, err := bindLoopback(first + offset)
		if err != nil {
			claim.Close()
			return nil, err
		}
		probe.Close()
	}
	return claim, nil
}

func bindLoopback(port int) (*net.UDPConn, error) {
	return net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
}

// graphSettings returns the variables, as NAME=value, that put a process on the simulator's graph.
func graphSettings(d distro.Distro, domain int) []string {
	return []string{
		"ROS_DISTRO=" + d.String(), "ROS_DOMAIN_ID=" + strconv.Itoa(domain), "ROS_LOCALHOST_ONLY=1", "RMW_IMPLEMENTATION=rmw_fastrtps_cpp",
	}
}

// isolate replaces all that the environment says about ROS and DDS, for this
// process and its children. A Getenv would not do: Fast DDS reads it by itself.
func isolate(d distro.Distro, domain int) error {
	var errs []error
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); configuresROS(name) {
			errs = append(errs, os.Unsetenv(name))
		}
	}
	const skipProfilesInWorkingFolder = "SKIP_DEFAULT_XML_FILE=1"
	for _, variable := range append(graphSettings(d, domain), skipProfilesInWorkingFolder) {
		name, value, _ := strings.Cut(variable, "=")
		errs = append(errs, os.Setenv(name, value))
	}
	return errors.Join(errs...)
}

func configuresROS(name string) bool {
	family, _, _ := strings.Cut(name, "_")
	return slices.Contains([]string{"ROS", "ROS2", "RMW", "FASTDDS", "FASTRTPS", "CYCLONEDDS"}, family)
}
