//go:build cgo

package faults

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDiscoverySettings(t *testing.T) {
	runTogether(t, map[string]func(*testing.T){
		"static peers need no multicast":        staticPeers,
		"a profile's peers need no multicast":   profilePeers,
		"a discovery server needs no multicast": discoveryServer,
		"a range of LOCALHOST hides a host":     hiddenBy("ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST"),
		"a range of OFF hides a node":           rangeOff,
		"ROS_LOCALHOST_ONLY hides a host":       hiddenBy("ROS_LOCALHOST_ONLY=1"),
	})
}

func withoutMulticast(t *testing.T) *network {
	n := newNetwork(t)
	n.noMulticast.Store(true)
	return n
}

func staticPeers(t *testing.T) {
	n := withoutMulticast(t)
	n.near.env = append(n.near.env, "ROS_STATIC_PEERS="+n.far.address, "ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST")
	newStack(n.near, n.far).startAll().requireNextGoalWorks()
}

// useProfile returns the variable that gives a participant these builtin settings.
func useProfile(t *testing.T, prefix, builtin string) string {
	return "FASTRTPS_DEFAULT_PROFILES_FILE=" + writeFile(t, "profiles.xml", `<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
		<participant profile_name="test" is_default_profile="true"><rtps>`+prefix+`<builtin>`+builtin+`</builtin></rtps></participant></profiles>`)
}

func locator(address string, port int) string {
	return fmt.Sprintf("<locator><udpv4><address>%s</address><port>%d</port></udpv4></locator>", address, port)
}

func profilePeers(t *testing.T) {
	const everyPort = 0
	n := withoutMulticast(t)
	peers := locator(n.near.address, everyPort) + locator(n.far.address, everyPort)
	n.near.env = append(n.near.env, useProfile(t, "", "<initialPeersList>"+peers+"</initialPeersList>"))
	newStack(n.near, n.far).startAll().requireNextGoalWorks()
}

func discoveryServer(t *testing.T) {
	const port, firstServerPrefix = 11811, "<prefix>44.53.00.5f.45.50.52.4f.53.49.4d.41</prefix>"
	n := withoutMulticast(t)
	n.far.start(robotRole, []string{useProfile(t, firstServerPrefix,
		"<discovery_config><discoveryProtocol>SERVER</discoveryProtocol></discovery_config>"+
			"<metatrafficUnicastLocatorList>"+locator(n.far.address, port)+"</metatrafficUnicastLocatorList>")}).await("^ready")
	for _, h := range []*host{n.near, n.far} {
		h.env = append(h.env, fmt.Sprintf("ROS_DISCOVERY_SERVER=%s:%d", n.far.address, port))
	}
	newStack(n.near, n.far).startAll().requireNextGoalWorks()
}

// hiddenBy checks that the navigator drives the controller of its own host, and
// never the one that was there first on the other.
func hiddenBy(setting string) func(*testing.T) {
	return func(t *testing.T) {
		n := newNetwork(t)
		n.near.env = append(n.near.env, setting)
		s := newStack(n.near, n.near)
		stranger := s.startRobot(n.far, "controller")
		stranger.await("^ready")
		s.startAll().driveAWhile()
		s.arrive()
		s.requireNextGoalWorks()
		assert.Equal(t, "ready", stranger.output())
	}
}

func rangeOff(t *testing.T) {
	h := newNetwork(t).near
	s := newStack(h, h)
	stranger := h.start(robotRole, []string{"ROS_AUTOMATIC_DISCOVERY_RANGE=OFF"}, append([]string{"controller"}, s.rosArgs...)...)
	stranger.await("^ready")
	s.startAll().driveAWhile()
	s.arrive()
	assert.NotContains(t, stranger.output(), "driving")
}
