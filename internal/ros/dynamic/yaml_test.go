package dynamic

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
)

func setYAML(t *testing.T, v Value, text string) diag.Diagnostics {
	var node yaml.Node
	require.NoError(t, yaml.Unmarshal([]byte(text), &node))
	return v.SetYAML("f.yaml", &node)
}

func TestSetYAML(t *testing.T) {
	v := everything(t).New()
	require.Empty(t, setYAML(t, v, `
flag: no
mode: MODE_FAST
limit: .inf
text: 007
pair: [1, 2]
words: []
patience: 1.5
pose: {header.stamp: 250ms, pose.position: {x: 2}}
parts: [&first {label: a}, {<<: *first, weight: 6}]
`))
	for path, want := range map[string]any{
		"flag": false, "mode": uint8(16), "limit": math.Inf(1), "text": "007", "pair": [2]uint8{1, 2},
		"words": []string(nil), "port": uint16(8080),
		"patience":             builtin_interfaces.Duration{Sec: 1, Nanosec: 5e8},
		"pose.header.stamp":    builtin_interfaces.Time{Nanosec: 25e7},
		"pose.pose.position.x": 2.0, "pose.pose.orientation.w": 1.0,
		"parts[0].weight": int32(5), "parts[1].weight": int32(6), "parts[1].label": "a",
	} {
		assert.Equal(t, want, get(t, v, path), path)
	}
}

func TestSetYAMLReportsEveryProblemWithItsPosition(t *testing.T) {
	problems := setYAML(t, everything(t).New(), `flagg: true
tiny: 200
mode: MODE_FASTT
code: abcde
triple: [1]
few: 3
patience: soon
pose: 4
count:
pose.pose.position.q: 1
twins[2]: {}
parts[0]: {}
text.length: 1
`)
	assert.Equal(t, `f.yaml:1:1: sample_msgs/msg/Everything has no field "flagg"; did you mean "flag"?
f.yaml:2:7: "200" is not a valid int8
f.yaml:3:7: "MODE_FASTT" is not a valid uint8; did you mean MODE_FAST?
f.yaml:4:7: "abcde" does not fit a string<=4
f.yaml:5:9: 1 values do not fit a float64[3]
f.yaml:6:6: expected a list for int16[<=2], found "3"
f.yaml:7:11: "soon" is not a valid Duration: give seconds, or a unit as in 250ms
f.yaml:8:7: expected the fields of a geometry_msgs/msg/PoseStamped, found "4"
f.yaml:9:7: expected a uint32, found nothing
f.yaml:10:1: geometry_msgs/msg/Point has no field "q"; the choices are x, y, z
f.yaml:11:1: twins is a sample_msgs/Part[2], which has no element 2
f.yaml:12:1: there is no parts[0]: the list has 0 elements
f.yaml:13:1: a string has no field "length": only a message has fields`, problems.Error())
}
