package declared_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/declared"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

func newRig(t *testing.T) *actiontest.Rig {
	return actiontest.New(t, distro.Jazzy, declared.LoadWith(nil, "testdata/nodes.yaml"))
}

func get[T any](t *testing.T, rig *actiontest.Rig, key string) T {
	t.Helper()
	value, err := bt.Get[T](rig.Blackboard, key)
	require.NoError(t, err)
	return value
}

// register loads a file of the given text with no ROS graph.
func register(t *testing.T, d distro.Distro, text string) error {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("n.yaml", []byte(text), 0o644))
	return declared.LoadWith(nil, "n.yaml")(bt.NewRegistry(), rosaction.NewHost(rosaction.HostConfig{Distro: d}).Env)
}

func TestProblemsHaveTheirLine(t *testing.T) {
	const (
		battery = "N:|topic: b|type: sensor_msgs/BatteryState|"
		spin    = "N:|action: spin|type: nav2_msgs/Spin|"
	)
	for text, want := range map[string]string{
		"N: 3":                                    `1:4: expected the declaration of N, found "3"`,
		"N:|type: a/B":                            "1:1: N needs one of the keys action, service, publish, topic",
		"N:|topic: a|action: b":                   "3:3: N has both topic and action",
		"N:|topic: a":                             "1:1: N needs a type",
		"N:|topic: a b|type: std_msgs/Empty":      `2:10: `,
		"N:|action: a|type: nav2_msgs/Spinn":      "3:9: unknown type nav2_msgs/action/Spinn; did you mean nav2_msgs/action/Spin?",
		"N:|action: a|type: my_msgs/Dock":         "3:9: unknown type my_msgs/action/Dock: found no package my_msgs",
		"Sequence:|topic: a|type: std_msgs/Empty": `1:1: register node "Sequence": that ID is taken`,
		"interfaces: [nowhere]":                   "1:14: nowhere: no such file or directory",

		spin + "input: []":                                              `4:3: unknown key "input"; did you mean "inputs"?`,
		spin + "inputs: {yaw: target_yow}":                              `4:17: nav2_msgs/action/Spin_Goal has no field "target_yow"; did you mean "target_yaw"?`,
		spin + "inputs: [time_allowance.sec]":                           `4:12: "time_allowance.sec" cannot be the name of a port`,
		spin + "inputs: {name: target_yaw}":                             "4:12: name already means something on this node",
		spin + "inputs: {target_yaw: {default: a}}":                     `4:34: "a" is not a valid float32`,
		spin + "inputs: {target_yaw: angle}":                            "The port comes first, as in angle: target_yaw",
		battery + "condition: present and voltage > 1":                  `4:14: write && for "and"`,
		battery + "condition: percentage > 0.2|  present":               "4:14: there are several expressions here",
		spin + "goal: {target_yaw: left}":                               `4:22: "left" is not a valid float32`,
		spin + "result: {error_code: {default: 1}}":                     "4:34: the default of an output is a blackboard key",
		spin + "resend: maybe":                                          "4:11: expected true or false",
		spin + "inputs: {a: target_yaw}|result: {a: error_code}":        "5:12: N already has a port named a",
		"N:|publish: a|type: std_msgs/String|message: {data: '{text}'}": "4:19: these values are fixed",
		"N:|publish: a|type: nav_msgs/Path|inputs: {p: 'poses[0]'}":     "4:11: input p cannot fill poses[0]",

		spin + "rename_ports: {server_nam: a}":                                                     `4:18: N has no port "server_nam"; did you mean "server_name"?`,
		spin + "rename_ports: {server_name: server_timeout}":                                       `1:1: register node "N": two ports are named "server_timeout"`,
		"N:|alias: Sequense":                                                                       "2:10: there is no node Sequense; did you mean Sequence?",
		"N:|queue: a|type: std_msgs/Empty|depth: 0":                                                "4:10: depth is a whole number from 1 to 10000",
		"N:|publish: a|type: std_msgs/Empty|rate: .nan":                                            "4:9: rate is messages a second",
		"N:|publish: a|type: std_msgs/Bool|stop_message: {dat: 1}":                                 `4:18: std_msgs/msg/Bool has no field "dat"`,
		"N:|publish: a|type: geometry_msgs/Polygon|inputs: {points: {from: geometry_msgs/Pose2D}}": "4:27: z of geometry_msgs/msg/Point32 has no source",

		battery + "condition: percentge > 0.2":                   `4:14: sensor_msgs/msg/BatteryState has no field "percentge"; did you mean "percentage"?`,
		battery + "condition: voltage > POWER_SUPPLY_STATUS_FUL": `did you mean "POWER_SUPPLY_STATUS_FULL"?`,
		battery + "condition: percentage >":                      "4:14: ",
		battery + "condition: present = true":                    "4:14: the expression assigns to present",
		battery + "condition: header > 1":                        "4:14: header is a std_msgs/msg/Header",
		battery + "condition: location":                          "4:14: the expression does not give true or false",
		battery + "condition: voltage > 'high'":                  "4:14: the expression does not give true or false",
		battery + "condition: !present && voltage > 1":           "n.yaml:4:",
		battery + "condition: ! present":                         "4:14: YAML reads a leading ! as a tag",
		battery + "condition: !present":                          "4:14: YAML reads a leading ! as a tag",
		battery + "condition:":                                   "expected an expression, found nothing",
		battery + "arguments: {voltage: 1}":                      "4:15: voltage is also a field",
		battery + "qos: latchd":                                  `4:8: unknown qos "latchd"; did you mean "latched"?`,
		battery + "max_age: -1":                                  `4:12: "-1" is not a duration`,
	} {
		err := register(t, distro.Jazzy, strings.ReplaceAll(text, "|", "\n  "))
		var problems diag.Diagnostics
		if assert.ErrorAs(t, err, &problems, text) {
			assert.Len(t, problems, 1, text)
			assert.ErrorContains(t, problems, want, text)
		}
	}
}

func TestFieldsFollowTheDistribution(t *testing.T) {
	const oldField = "N: {action: a, type: nav2_msgs/FollowPath, feedback: [speed]}"
	assert.NoError(t, register(t, distro.Kilted, oldField))
	assert.ErrorContains(t, register(t, distro.Lyrical, oldField), `no field "speed"`)
	assert.NoError(t, register(t, 0, oldField), "with none named, any distribution will do")
}

func TestAFileThatIsNamedTwiceIsReadOnce(t *testing.T) {
	rig := actiontest.New(t, distro.Jazzy, declared.LoadWith(nil, "testdata/nodes.yaml", "./testdata/nodes.yaml"))
	assert.Equal(t, "Turn", rig.Load(`<Turn target_yaw="1"/>`).Root().ID())
}

func TestManifest(t *testing.T) {
	ports := map[string]string{}
	for _, m := range newRig(t).Registry.Manifests() {
		for _, p := range m.Ports {
			ports[m.ID+"."+p.Name] = p.Direction.String() + " " + p.Type + " " + p.Default
		}
	}
	for port, want := range map[string]string{
		"Pick.grip": "input uint8_t 2", "Pick.seconds": "input double 0.25",
		"Pick.item": `input arm_msgs::msg::Item json:{"name":"cup","weight":1}`, "Pick.error_code_id": "output uint16_t ",
		"IsCharging.min_cell": "input double 3.3", "IsCharging.topic_name": "input std::string battery_status",
	} {
		assert.Equal(t, want, ports[port], port)
	}
}

func TestTreesAreCheckedAgainstThePorts(t *testing.T) {
	rig := newRig(t)
	_, err := rig.TryLoad(`<Sequence><Turn/><Turn target_yaw="left"/></Sequence>`)
	assert.ErrorContains(t, err, "Turn needs the port target_yaw")
	assert.ErrorContains(t, err, `"left" is not a number`)
}
