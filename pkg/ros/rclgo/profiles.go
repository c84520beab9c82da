package rclgo

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rclgo/internal/rcl"
)

// leanProfiles change how much Fast DDS allocates in advance, and no limit. Its pools grow as they are needed.
const leanProfiles = `<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="bt_navigator_participant" is_default_profile="true">
    <rtps><allocation><send_buffers>
      <preallocated_number>1</preallocated_number><dynamic>true</dynamic>
    </send_buffers></allocation></rtps>
  </participant>
  <data_writer profile_name="bt_navigator_writer" is_default_profile="true">
    <topic><resourceLimitsQos><allocated_samples>1</allocated_samples></resourceLimitsQos></topic>
  </data_writer>
  <data_reader profile_name="bt_navigator_reader" is_default_profile="true">
    <topic><resourceLimitsQos><allocated_samples>1</allocated_samples></resourceLimitsQos></topic>
  </data_reader>
</profiles>`

// The variables that name a profiles file.
const sinceKilted, untilJazzy = "FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE"

var firstJoin sync.Once

// withLeanProfiles calls join. Fast DDS reads profiles once, when the process makes its first node, so others wait for that.
func withLeanProfiles(d distro.Distro, join func() error) (err error) {
	first := false
	firstJoin.Do(func() {
		defer offerLeanProfiles(d)()
		first, err = true, join()
	})
	if first {
		return err
	}
	return join()
}

// offerLeanProfiles keeps Fast DDS from reserving 100 samples for each of a navigator's 120 readers and writers.
// The RMW has no setting for that but a profiles file, so this does nothing if the user has one, or none can be written.
func offerLeanProfiles(d distro.Distro) (withdraw func()) {
	if !strings.HasPrefix(rcl.Implementation(), "rmw_fastrtps") || userHasProfiles() {
		return func() {}
	}
	file, err := os.CreateTemp("", "bt_navigator_*.xml") // Fast DDS resolves the path, so a memfd will not do
	if err != nil {
		return func() {}
	}
	variable := sinceKilted
	if d < distro.Kilted {
		variable = untilJazzy
	}
	if _, err := file.WriteString(leanProfiles); errors.Join(err, file.Close()) == nil {
		_ = os.Setenv(variable, file.Name()) // both are valid
	}
	return func() { _, _ = os.Unsetenv(variable), os.Remove(file.Name()) }
}

// userHasProfiles looks where Fast DDS does. It would refuse a profile of the user's that had the name of one of ours.
func userHasProfiles() bool {
	inWorkingFolder := []string{"DEFAULT_FASTDDS_PROFILES.xml", "DEFAULT_FASTRTPS_PROFILES.xml"}
	return os.Getenv(sinceKilted)+os.Getenv(untilJazzy) != "" || slices.ContainsFunc(inWorkingFolder, func(name string) bool {
		_, err := os.Stat(name)
		return err == nil
	})
}
