// Package trees holds the behavior trees that are built into the binary.
package trees

import (
	"embed"
	"io/fs"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

//go:embed */*.xml
var files embed.FS

// FS returns the trees: a folder of defaults for each distribution, and examples.
func FS() fs.FS { return files }

// Default returns the tree that a navigator runs when a goal names none, and its
// name within FS. The navigator is "navigate_to_pose" or "navigate_through_poses";
// for another, or a distribution that is not named, there is no XML.
func Default(d distro.Distro, navigator string) (name string, xml []byte) {
	name = d.String() + "/" + navigator + "_w_replanning_and_recovery.xml"
	xml, err := files.ReadFile(name)
	if err != nil {
		return name, nil
	}
	return name, xml
}
