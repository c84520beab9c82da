package hosted

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/msgs/rcl_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// TimeoutParameter bounds one tick or halt of a plugin. It is declared only where plugins are hosted.
const TimeoutParameter = "plugin_timeout"

const (
	defaultTimeout = 5 * time.Second
	maxTimeout     = 24 * time.Hour
	// cancelTimeout is Nav2's. A plugin's halt blocks for that long, and the wait for the stop is ours anyway.
	cancelTimeout = 50 * time.Millisecond
)

// settings are read once, so that every host of a session is the same.
type settings struct {
	limit, serverWait time.Duration
	start             wire.Start
}

func readSettings(env *rosaction.Host, node *ros.Node, libraries []string) (settings, error) {
	params, given := node.Parameters(), env.Settings()
	limit, limitErr := ros.Declare(params, TimeoutParameter, defaultTimeout.Seconds(), "how long a C++ plugin may block, in seconds")
	if !(limit > 0 && limit <= maxTimeout.Seconds()) {
		limitErr = fmt.Errorf("%s: parameter %s must be above 0 and at most a day, in seconds", params.Source(TimeoutParameter), TimeoutParameter)
	}
	wait, waitErr := ros.Declare(params, "wait_for_service_timeout", int64(1000), "wait for a tree's servers, in ms")
	s := settings{limit: time.Duration(limit * float64(time.Second)), serverWait: time.Duration(max(wait, 0)) * time.Millisecond}
	milliseconds := func(d time.Duration) uint64 { return uint64(d.Milliseconds()) }
	s.start = wire.Start{
		// Nav2's name, so that the sections and remappings that users have for it apply.
		Node: node.Name() + "_navigate_to_pose_rclcpp_node", Listener: node.Name() + "_plugin_host", Namespace: node.Namespace(),
		Libraries: libraries, LoopDuration: milliseconds(given.LoopDuration), ServerTimeout: milliseconds(given.ServerTimeout),
		CancelTimeout: milliseconds(cmp.Or(given.CancelTimeout, cancelTimeout)), ServerWait: milliseconds(s.serverWait),
		FilterDuration: milliseconds(given.FilterDuration),
	}
	if env.RunsMissions() {
		s.start.Node, s.start.Listener = node.Name()+"_missions_rclcpp_node", node.Name()+"_missions_plugin_host"
	}
	errs := []error{limitErr, waitErr}
	for name, topic := range map[*string]string{&s.start.TF: "/tf", &s.start.StaticTF: "/tf_static", &s.start.Odometry: given.OdomTopic} {
		var err error
		*name, err = node.ResolveName(topic)
		errs = append(errs, err)
	}
	for _, p := range parametersToCopy(params, given, s.start.Node) {
		payload, err := rcl_interfaces.ParameterMsgType().Marshal(node.Distro(), &p)
		s.start.Parameters, errs = append(s.start.Parameters, payload), append(errs, err)
	}
	return s, errors.Join(errs...)
}

// parametersToCopy returns those that Nav2 declares on the plugins' node: all of the navigator's own. Of two with one
// name the first counts. What is addressed to that node alone is left for the plugins to declare.
func parametersToCopy(params *ros.Parameters, given rosaction.Settings, pluginsNode string) (all []rcl_interfaces.Parameter) {
	theirs := params.MeantFor(pluginsNode)
	for _, name := range slices.Concat(params.Declared(), params.Undeclared()) {
		if !slices.ContainsFunc(theirs, func(o param.Override) bool { return o.Name == name && o.Source == params.Source(name) }) {
			all = append(all, rcl_interfaces.Parameter{Name: name, Value: params.Value(name)})
		}
	}
	return append(all,
		rcl_interfaces.Parameter{Name: "global_frame", Value: param.Of(given.GlobalFrame)},
		rcl_interfaces.Parameter{Name: "robot_base_frame", Value: param.Of(given.RobotBaseFrame)},
		rcl_interfaces.Parameter{Name: "transform_tolerance", Value: param.Of(given.TransformTolerance.Seconds())},
		rcl_interfaces.Parameter{Name: "odom_topic", Value: param.Of(given.OdomTopic)},
	)
}
