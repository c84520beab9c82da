package ros_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap/zapcore"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

func TestParseArgsTakesOutEverySection(t *testing.T) {
	args, rest, err := ros.ParseArgs(strings.Fields(`run --ros-args -r a:=b --disable-rosout-logs --disable-stdout-logs --
		tree.xml -p -- --ros-args --remap c:=d -e /secure --ros-args --param x:=1 --enable-stdout-logs
		--disable-external-lib-logs --log-config-file f --log-level WARN,nav:=debug,b:=info --log-level b:=unset`))
	require.NoError(t, err)
	assert.Equal(t, []string{"run", "tree.xml", "-p", "--"}, rest)
	assert.Len(t, args.Remaps, 2)
	assert.Len(t, args.Overrides, 1)
	assert.Equal(t, "/secure", args.Enclave)
	assert.Equal(t, ros.LogLevels{"": zapcore.WarnLevel, "nav": zapcore.DebugLevel}, args.LogLevels)
	assert.True(t, args.NoRosoutLogs)
	assert.False(t, args.NoStdoutLogs)
}

func TestParseArgsSaysWhatIsWrong(t *testing.T) {
	for words, want := range map[string]string{
		"-r":                      "-r needs a value",
		"-r a":                    `-r "a": a remapping is written FROM:=TO`,
		"-p a=1":                  `-p "a=1": a parameter is written NAME:=VALUE`,
		"a:=1":                    "put -p before a parameter",
		"--rate 5":                "end --ros-args with --",
		"--log-level loud":        "the level must be",
		"--enclave x":             "must start with /",
		"--params-file none.yaml": "none.yaml: no such file",
	} {
		_, _, err := ros.ParseArgs(strings.Fields("--ros-args " + words))
		assert.ErrorContains(t, err, want)
	}
}
