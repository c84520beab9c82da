//go:build cgo

package fastdds

import (
	"net/netip"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds/internal/dds"
)

// settingsOf reads words of the form NAME=value. It joins no graph.
func settingsOf(environment string) (s settings, warnings string, err error) {
	values := map[string]string{}
	for _, word := range strings.Fields(environment) {
		name, value, _ := strings.Cut(word, "=")
		values[name] = value
	}
	s, err = readSettings(ros.Participant{
		Getenv: func(name string) string { return values[name] },
		Warn:   func(message string) { warnings += message },
	})
	return s, warnings, err
}

func TestSettingsThatAreRefused(t *testing.T) {
	for environment, want := range map[string]string{
		"RMW_IMPLEMENTATION=rmw_zenoh_cpp":    `"rmw_zenoh_cpp".*use the rclgo build`,
		"ROS_SECURITY_ENABLE=true":            "no ROS security: use the rclgo build",
		"ROS_DOMAIN_ID=233":                   "from 0 to 232",
		"ROS_DOMAIN_ID=robot":                 `ROS_DOMAIN_ID is "robot"`,
		"ROS_AUTOMATIC_DISCOVERY_RANGE=local": "use SUBNET, LOCALHOST, OFF or SYSTEM_DEFAULT",
		"ROS_STATIC_PEERS=::1":                `"::1", which has no IPv4 address`,
	} {
		_, _, err := settingsOf(environment)
		require.Error(t, err, environment)
		assert.Regexp(t, want, err.Error())
	}
}

func TestSettingsThatAreIgnoredAreNamed(t *testing.T) {
	for environment, want := range map[string]string{
		"ROS_SECURITY_ENABLE=false": "^$",
		"CYCLONEDDS_URI=dds.xml":    "does not read CYCLONEDDS_URI",
		"ROS_LOCALHOST_ONLY=true":   "only 1 keeps traffic on this machine",

		"ROS_LOCALHOST_ONLY=1 ROS_STATIC_PEERS=192.0.2.1":           "ROS_STATIC_PEERS is ignored",
		"ROS_LOCALHOST_ONLY=1 ROS_DISCOVERY_SERVER=192.0.2.1:11811": "ROS_DISCOVERY_SERVER is ignored",
		"ROS_LOCALHOST_ONLY=1 ROS_DISCOVERY_SERVER=127.0.0.1:11811": "^$",
	} {
		_, warnings, err := settingsOf(environment)
		require.NoError(t, err, environment)
		assert.Regexp(t, want, warnings, environment)
	}
}

func TestReach(t *testing.T) {
	for environment, want := range map[string]dds.Reach{
		"":                                  dds.Subnet,
		"ROS_AUTOMATIC_DISCOVERY_RANGE=OFF": dds.Off,
		"ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST":                   dds.Localhost,
		"ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET ROS_LOCALHOST_ONLY=1": dds.Loopback,
	} {
		s, _, err := settingsOf(environment)
		require.NoError(t, err)
		assert.Equal(t, want, s.Reach, environment)
	}
}

func TestStaticPeersAreAList(t *testing.T) {
	s, _, err := settingsOf("ROS_STATIC_PEERS=192.0.2.1;192.0.2.2;")
	require.NoError(t, err)
	assert.Equal(t, []netip.Addr{netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("192.0.2.2")}, s.Peers)
}

func TestAMissingProfilesFileIsNamed(t *testing.T) {
	r, path := newRig(t, fastDialect), filepath.Join(t.TempDir(), "missing.xml")
	r.Env["FASTRTPS_DEFAULT_PROFILES_FILE"] = path
	_, err := r.Driver.Open(r.Participant("node"))
	assert.ErrorContains(t, err, path)
}
