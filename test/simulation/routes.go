package simulation

import "fmt"

// The names of a route's steps, by which the judge knows them.
const (
	firstStep = "first" // before the tree reads its goal; a number follows
	lastStep  = "last"  // after it has arrived
)

// home is where some routes go once they have been to the goal.
const home = -1.0

// A route is a tree as a user would write it, which succeeds only by way of its goal.
// Its other fields say what that user may expect, and come from how it was put together.
type route struct {
	xml string

	firstSteps map[string]int // how many goals each sends
	goesHome   bool
	hasLast    bool
	recovers   bool // from one failed drive
	replans    bool // while it drives
	seesGoal   bool // each replan reads the navigation goal, and not a copy made earlier
	updates    bool // its follower takes a new path without stopping
}

// builtInRoute describes the default trees.
func builtInRoute() route { return route{recovers: true, replans: true, seesGoal: true, updates: true} }

func (g *grower) route() route {
	r := route{firstSteps: map[string]int{}}
	var steps []string
	for i := range pick(g.dice, 0, 0, 1, 1, 2) {
		steps = append(steps, g.firstStep(&r, fmt.Sprint(firstStep, i)))
	}
	approach := func(key string, copied bool) string {
		r.seesGoal = !copied
		return g.approach(&r, key)
	}
	if g.chance(0.1) { // with no remapping, the subtree has a path of its own
		steps = append(steps, g.subtree("", g.withGoal("@"+g.goalKey(), approach)))
	} else {
		steps = append(steps, g.withGoal(g.goalKey(), approach))
	}
	if r.goesHome = g.chance(0.15); r.goesHome {
		plan := element("ComputePathToPose", fmt.Sprintf(` goal="0;map;%v;0;0;0;0;0;1" path="{path}"`, home))
		steps = append(steps, g.drive(g.chance(0.5), plan, `<FollowPath path="{path}"/>`))
	}
	if r.hasLast = g.chance(0.2); r.hasLast {
		steps = append(steps, element(pick(g.dice, g.manoeuvre(), "Wait"), named(lastStep)))
	}
	r.xml = element(pick(g.dice, "Sequence", "Sequence", "SequenceWithMemory"), "", steps...)
	return r
}

func (g *grower) firstStep(r *route, name string) string {
	step := element(pick(g.dice, g.manoeuvre(), g.manoeuvre(), "Wait"), named(name))
	r.firstSteps[name] = 1
	switch g.IntN(8) {
	case 0:
		r.firstSteps[name] = 2
		return element("Repeat", ` num_cycles="2"`, step)
	case 1:
		return g.subtree("", step)
	case 2:
		return element("Fallback", "", element("ForceFailure", "", step), "<AlwaysSuccess/>")
	default:
		return step
	}
}

// approach takes the robot to the goal under key.
func (g *grower) approach(r *route, key string) string {
	docks := g.action == toPose && g.docking && g.chance(0.25)
	if docks && g.chance(0.5) {
		return dock(key)
	}
	plan := g.planTo(key, "")
	if g.chance(0.15) {
		plan = g.withGoal(key, func(key string, _ bool) string { return g.planTo(key, "") })
	}
	follower := g.follower()
	r.replans, r.updates = g.chance(0.65), follower != "MyFollow"
	body := g.drive(r.replans, plan, element(follower, ` path="{path}"`))
	if r.recovers = g.chance(0.5); r.recovers {
		body = g.withRecovery(body)
	}
	if docks {
		return element("Sequence", "", body, dock(key))
	}
	return body
}

func (g *grower) drive(replans bool, plan, follow string) string {
	if !replans {
		return element("Sequence", "", plan, follow)
	}
	return element("PipelineSequence", "", element("RateController", fmt.Sprintf(` hz="%v"`, pick(g.dice, 0.2, 1, 3, 10)), plan), follow)
}

func (g *grower) withRecovery(body string) string {
	remedy := element(pick(g.dice, "Spin", "BackUp", "Wait"), "")
	switch g.IntN(4) {
	case 0:
		return element("RetryUntilSuccessful", ` num_attempts="2"`, body)
	case 1:
		remedy = element("ReactiveFallback", "", "<GoalUpdated/>", remedy)
	}
	return element("RecoveryNode", ` number_of_retries="1"`, body, remedy)
}

// withGoal hands the goal under key to what use returns, in one of the ways that a tree can.
// use is told under which key it finds the goal, and whether that holds a copy.
func (g *grower) withGoal(key string, use func(key string, copied bool) string) string {
	other := g.newName("target")
	switch g.IntN(12) {
	case 0, 1:
		return element("Sequence", "", fmt.Sprintf(`<SetBlackboard output_key="%s" value="{%s}"/>`, other, key), use(other, true))
	case 2:
		return element("Sequence", "", fmt.Sprintf(`<Script code="%s := %s"/>`, other, key), use(other, true))
	case 3:
		copier := g.subtree(fmt.Sprintf(` from="{%s}" to="{%s}"`, key, other), `<SetBlackboard output_key="to" value="{from}"/>`)
		return element("Sequence", "", copier, use(other, true))
	case 4:
		return g.subtree(fmt.Sprintf(` %s="{%s}" path="{path}"`, other, key), use(other, false))
	case 5:
		return g.subtree(` _autoremap="true"`, use(key, false))
	default:
		return use(key, false)
	}
}

func dock(key string) string {
	return fmt.Sprintf(`<DockRobot use_dock_id="false" dock_pose="{%s}"/>`, key)
}

func named(name string) string { return ` name="` + name + `"` }
