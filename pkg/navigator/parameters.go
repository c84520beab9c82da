package navigator

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// The two actions, whose names also prefix their parameters.
const (
	toPose       = "navigate_to_pose"
	throughPoses = "navigate_through_poses"
)

// minServerTimeout overrides the stock 20 ms, which fails goals at random on a
// busy robot. Waiting longer costs no tick time here.
const minServerTimeout = time.Second

// parameters are the node's parameters, as read at configure.
type parameters struct {
	settings      rosaction.Settings
	serverWait    time.Duration
	resultTimeout time.Duration
	bondPeriod    time.Duration
	reportPeriod  time.Duration
	autostart     bool
	extraNodes    extraNodes
	navigators    []navigatorParameters
	errorKeys     []errorKey

	foreignNavigators []foreignNavigator

	alwaysReload bool
	pinTrees     bool
	searchDirs   []string // empty: Nav2's own folder

	treePreemption      bool
	navigatorPreemption bool

	names  []string // of all that were read
	advice []string // what to tell the user about values that are not taken as written
}

// navigatorParameters are the parameters of one of the two actions.
type navigatorParameters struct {
	action       string
	defaultTree  string // empty: the built-in tree
	goalKey      string
	pathKey      string
	statusesKey  string  // empty where there are no waypoint statuses
	trackingKey  string  // empty before Lyrical
	searchWindow float64 // in metres; 0 before Lyrical, which searches the whole path

	optionalServers []string // by their full names
}

// A foreignNavigator is an entry of navigators that is neither of Nav2's. A served action must stand in for it.
type foreignNavigator struct {
	id      string
	refusal error // if none does
}

// An errorKey is a pair of blackboard keys that a result's error may come from.
type errorKey struct{ code, message string }

// A reader declares parameters, and gathers every error instead of stopping at the first.
type reader struct {
	node   *ros.Node
	distro distro.Distro
	names  []string
	errs   []error
	advice []string

	installedTree     func(action string) string
	foreignNavigators []foreignNavigator
}

func read[T param.Type](r *reader, name string, fallback T, help string) T {
	r.names = append(r.names, name)
	value, err := ros.Declare(r.node.Parameters(), name, fallback, help)
	if err != nil {
		r.errs = append(r.errs, err)
	}
	return value
}

// maxDuration is far above any sensible setting, and far below an overflow.
const maxDuration = 365 * 24 * time.Hour

func (r *reader) require(ok bool, name, rule string) {
	if !ok {
		r.errs = append(r.errs, r.violation(name, rule))
	}
}

func (r *reader) violation(name, rule string) error {
	return fmt.Errorf("%s: parameter %s must be %s", cmp.Or(r.node.Parameters().Source(name), "unset"), name, rule)
}

func (r *reader) milliseconds(name string, fallback time.Duration, help string) time.Duration {
	ms := read(r, name, fallback.Milliseconds(), help+", in ms")
	r.require(ms >= 0 && ms <= maxDuration.Milliseconds(), name, "between 0 and a year, in milliseconds")
	return time.Duration(ms) * time.Millisecond
}

func (r *reader) seconds(name string, fallback time.Duration, help string) time.Duration {
	s := read(r, name, fallback.Seconds(), help+", in seconds")
	r.require(s >= 0 && s <= maxDuration.Seconds(), name, "between 0 and a year, in seconds")
	return time.Duration(s * float64(time.Second))
}

func (r *reader) name(name, fallback, help string) string {
	value := read(r, name, fallback, help)
	r.require(value != "", name, "a name, not empty")
	return value
}

// list reads names, of which there are none by default. ROS cannot write an empty list, so people write [""].
func (r *reader) list(name, help string) []string {
	return slices.DeleteFunc(slices.Clone(read(r, name, []string{}, help)), func(item string) bool { return item == "" })
}

// ReadSettings declares and reads the parameters that tree nodes depend on.
func ReadSettings(node *ros.Node) (rosaction.Settings, error) {
	r := &reader{node: node, distro: node.Distro()}
	settings := r.settings()
	return settings, errors.Join(r.errs...)
}

func readParameters(config Config) (parameters, error) {
	r := &reader{node: config.Node, distro: config.Node.Distro(), installedTree: config.installedTree}
	p := parameters{
		settings:       r.settings(),
		serverWait:     r.milliseconds("wait_for_service_timeout", time.Second, "wait for a tree's servers"),
		resultTimeout:  r.resultTimeout(),
		bondPeriod:     r.bondPeriod(),
		autostart:      read(r, "autostart_node", false, "configure and activate without a lifecycle manager"),
		extraNodes:     r.extraNodes(),
		navigators:     r.navigators(),
		errorKeys:      r.errorKeys(),
		alwaysReload:   read(r, "always_reload_bt_xml", false, "rebuild the tree for each goal, even if its files are unchanged"),
		pinTrees:       read(r, "pin_trees", false, "keep each tree as it first loaded, until the next activation"),
		reportPeriod:   r.seconds("diagnostic_updater.period", time.Second, "time between reports on /diagnostics; 0 for none"),
		treePreemption: read(r, "allow_tree_preemption", false, "let a goal with another tree replace the running goal"),
	}
	if r.distro >= distro.Lyrical {
		p.navigatorPreemption = read(r, "allow_navigator_preemption", false, "let a goal of one action replace a goal of the other")
	}
	if r.distro >= distro.Kilted {
		p.searchDirs = r.list("bt_search_directories", "folders of trees that goals and subtrees may name by ID")
	}
	r.require(p.reportPeriod == 0 || p.reportPeriod >= 10*time.Millisecond, "diagnostic_updater.period", "at least 0.01 s, or 0")
	r.unsupported()
	p.names, p.advice, p.foreignNavigators = r.names, r.advice, r.foreignNavigators
	return p, errors.Join(r.errs...)
}

func (r *reader) extraNodes() extraNodes {
	return extraNodes{
		plugins: r.list("plugin_lib_names", "C++ and Go plugins to load; Nav2's own libraries are built in"),
		files:   r.list("node_files", "YAML files that declare tree nodes"),
	}
}

func (r *reader) settings() rosaction.Settings {
	s := rosaction.DefaultSettings()
	s.GlobalFrame = r.name("global_frame", s.GlobalFrame, "frame of goals and feedback")
	s.RobotBaseFrame = r.name("robot_base_frame", s.RobotBaseFrame, "frame of the robot")
	s.OdomTopic = r.name("odom_topic", s.OdomTopic, "odometry, for the robot's speed")
	s.TransformTolerance = r.seconds("transform_tolerance", s.TransformTolerance, "wait for a goal's transform")
	s.LoopDuration = r.milliseconds("bt_loop_duration", s.LoopDuration, "period of ticks and feedback")
	r.require(s.LoopDuration != 0, "bt_loop_duration", "at least 1 ms")
	s.ServerTimeout = r.milliseconds("default_server_timeout", minServerTimeout, "wait for an acknowledgement or reply")
	if s.ServerTimeout < minServerTimeout {
		r.advice = append(r.advice, fmt.Sprintf(
			"default_server_timeout is raised from %v to %v, so that a busy server does not fail goals; waiting blocks no tick",
			s.ServerTimeout, minServerTimeout))
		s.ServerTimeout = minServerTimeout
	}
	s.CancelTimeout = r.milliseconds("default_cancel_timeout", s.StopTimeout(), "wait for a canceled goal to end; never less than the default")
	if r.distro >= distro.Kilted {
		s.FilterDuration = r.seconds("filter_duration", s.FilterDuration, "window that odometry is averaged over")
	}
	return s
}

func (r *reader) resultTimeout() time.Duration {
	switch r.distro {
	case distro.Humble:
		return 15 * time.Minute
	case distro.Jazzy:
		return r.seconds("action_server_result_timeout", 15*time.Minute, "how long a result is kept")
	default:
		return 10 * time.Second
	}
}

func (r *reader) bondPeriod() time.Duration {
	period := 0.1
	if r.distro >= distro.Lyrical {
		period = 0.25
	}
	period = read(r, "bond_heartbeat_period", period, "seconds between heartbeats to the lifecycle manager; 0 or less for no bond")
	r.require(period <= 0 || period >= 0.001 && period <= maxDuration.Seconds(), "bond_heartbeat_period", "between 1 ms and a year, or 0 for no bond")
	return time.Duration(max(period, 0) * float64(time.Second))
}

func (r *reader) navigators() []navigatorParameters {
	// Both are declared, so that those of a navigator that is left out do not pass for misspelt.
	all := map[string]navigatorParameters{toPose: r.navigator(toPose), throughPoses: r.navigator(throughPoses)}
	if r.distro == distro.Humble && !r.node.Parameters().Overridden("navigators") {
		return []navigatorParameters{all[toPose], all[throughPoses]}
	}
	r.classOf(toPose)
	r.classOf(throughPoses)
	var navigators []navigatorParameters
	for _, id := range read(r, "navigators", []string{toPose, throughPoses}, "navigators to start; each has a .plugin parameter") {
		if id == "" { // as in [""], the list of none
			continue
		}
		if action, ok := r.actionOf(id); ok {
			repeated := slices.ContainsFunc(navigators, func(l navigatorParameters) bool { return l.action == action })
			r.require(!repeated, "navigators", "a list that serves "+action+" only once")
			navigators = append(navigators, all[action])
		}
	}
	return navigators
}

// navigatorClasses maps each action to the plugin class that serves it in Nav2.
func navigatorClasses() map[string]string {
	return map[string]string{
		toPose:       "nav2_bt_navigator::NavigateToPoseNavigator",
		throughPoses: "nav2_bt_navigator::NavigateThroughPosesNavigator",
	}
}

func (r *reader) classOf(id string) string {
	return read(r, id+".plugin", navigatorClasses()[id], "which of Nav2's two navigators this is")
}

// actionOf returns the action of the plugin class that an entry of navigators names.
func (r *reader) actionOf(id string) (action string, ok bool) {
	classes, class := navigatorClasses(), r.classOf(id)
	for action, known := range classes {
		if strings.Replace(class, "/", "::", 1) == known { // pluginlib takes both spellings
			return action, true
		}
	}
	r.foreignNavigators = append(r.foreignNavigators, foreignNavigator{id, r.violation(id+".plugin", fmt.Sprintf(
		"%s or %s, not %q: other C++ navigators cannot be loaded, but a serve entry named %s in node_files can stand in",
		classes[toPose], classes[throughPoses], class, id))})
	return "", false
}

func (r *reader) navigator(action string) navigatorParameters {
	key := func(name, fallback string) string {
		if r.distro >= distro.Lyrical {
			name = action + "." + name
		}
		return r.name(name, fallback, "blackboard key")
	}
	const treeHelp = "tree for goals that name none; empty for the built-in tree"
	l := navigatorParameters{action: action, pathKey: key("path_blackboard_id", nav2.KeyPath)}
	if action == toPose {
		l.defaultTree = read(r, "default_nav_to_pose_bt_xml", r.installedTree(action), treeHelp)
		l.goalKey = key("goal_blackboard_id", nav2.KeyGoal)
	} else {
		l.defaultTree = read(r, "default_nav_through_poses_bt_xml", r.installedTree(action), treeHelp)
		l.goalKey = key("goals_blackboard_id", nav2.KeyGoals)
	}
	if action == throughPoses && r.distro >= distro.Kilted {
		l.statusesKey = key("waypoint_statuses_blackboard_id", nav2.KeyWaypointStatuses)
	}
	if r.distro >= distro.Lyrical {
		l.trackingKey = key("tracking_feedback_blackboard_id", nav2.KeyTrackingFeedback)
		l.searchWindow = read(r, action+".search_window", 2.0, "metres of path searched for the robot's place on it")
		r.require(l.searchWindow > 0, action+".search_window", "positive")
	}
	return l
}

func (r *reader) errorKeys() (keys []errorKey) {
	switch r.distro {
	case distro.Humble:
	case distro.Jazzy:
		fallback := []string{"follow_path_error_code", "compute_path_error_code"}
		for _, name := range read(r, "error_code_names", fallback, "blackboard keys that a result's error code comes from") {
			keys = append(keys, errorKey{code: name})
		}
	default:
		for _, prefix := range r.errorPrefixes() {
			keys = append(keys, errorKey{code: prefix + "_error_code", message: prefix + "_error_msg"})
		}
	}
	return keys
}

func (r *reader) errorPrefixes() []string {
	fallback := []string{
		"assisted_teleop", "backup", "compute_path", "compute_route", "dock_robot", "drive_on_heading",
		"follow_path", "nav_thru_poses", "nav_to_pose", "spin", "undock_robot", "wait",
	}
	if r.distro >= distro.Lyrical {
		fallback = append(fallback, "follow_object")
	}
	prefixes := read(r, "error_code_name_prefixes", fallback, "prefixes of the blackboard keys that a result's error comes from")
	if slices.Contains(prefixes, "route") {
		// Stock parameter files say route, but stock trees write compute_route_error_code.
		return append(slices.Clone(prefixes), "compute_route")
	}
	return prefixes
}

// unsupported declares the parameters of Nav2 that have no effect here, and notes any that is switched on.
func (r *reader) unsupported() {
	const help = "accepted for Nav2's sake, without effect"
	introspection := map[distro.Distro]string{distro.Kilted: "service_introspection_mode", distro.Lyrical: "introspection_mode"}[r.distro]
	if introspection != "" && read(r, introspection, "disabled", help) != "disabled" {
		r.advice = append(r.advice, introspection+" has no effect: service introspection is not supported")
	}
	if r.distro < distro.Lyrical {
		return
	}
	if !read(r, "enable_lifecycle_services", true, help) {
		r.advice = append(r.advice, "enable_lifecycle_services has no effect: the lifecycle services are always offered")
	}
	read(r, "allow_parameter_qos_overrides", true, help)
	r.milliseconds("navigator_preemption_timeout", 500*time.Millisecond, help) // halting a tree takes no time
}
