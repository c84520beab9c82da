// Package modules checks the nested Go modules, which `go test ./...` does not enter.
package modules

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// colcon builds the rclgo module, whose go.mod and go.sum must follow the root's dependencies.
// Listing the root's packages from there shows that they do, and needs neither rclgo nor ROS.
func TestRclgoModuleHasTheRootsDependencies(t *testing.T) {
	const root, folder = "github.com/bt-navigator/bt_navigator", "../../pkg/ros/rclgo"
	for _, file := range []string{"../../go.mod", folder + "/go.mod", folder + "/go.sum"} {
		require.FileExists(t, file) // which also tells the test cache that they matter
	}
	list := exec.CommandContext(t.Context(), "go", "list", "-C", folder, "-mod=readonly", "-deps", "-f={{/**/}}",
		root+"/pkg/app", root+"/pkg/nodes/nav2")
	list.Env = append(os.Environ(), "GOWORK=off", "GOPROXY=off")
	output, err := list.CombinedOutput()
	assert.NoError(t, err, "run `go mod tidy` in pkg/ros/rclgo, or copy the missing lines from the root's go.mod and go.sum:\n%s", output)
}
