package nav2_test

import (
	"testing"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func eachDistro(t *testing.T, test func(*testing.T, distro.Distro)) {
	for _, d := range distro.All() {
		t.Run(d.String(), func(t *testing.T) { test(t, d) })
	}
}
