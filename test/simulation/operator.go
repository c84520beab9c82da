package simulation

import (
	"fmt"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

const (
	toPose       = "navigate_to_pose"
	throughPoses = "navigate_through_poses"
	witnessName  = "witness"
)

// A treeChoice is the tree that a goal names, with "" for the action's default.
type treeChoice struct{ action, tree string }

// A request is what the operator asked for. No two have the same destination, so that tells whom any work is for.
type request struct {
	treeChoice
	destination float64
}

// A mission is a navigation goal that the navigator has accepted.
type mission struct {
	id         rosidl.GoalID
	request    *request // nil if the navigator sent it to itself
	accepted   time.Time
	ended      time.Time
	status     int8 // on the status topic
	result     int8 // in the reply to get_result
	hadCompany bool // another mission was open at some time during this one
}

func (m *mission) String() string { return fmt.Sprintf("mission %x", m.id[:2]) }
func (m *mission) open() bool     { return m.result == unknown || m.status < succeeded }

// An operator sends navigation goals and cancels over the bad network. It follows
// what becomes of them through a second node, the witness, whose link is perfect.
type operator struct {
	w             *world
	node, witness *ros.Node
	desks         map[string]*desk
	goalPose      *ros.Publisher[geometry_msgs.PoseStamped]

	requests   map[rosidl.GoalID]*request
	clicks     []float64 // the destinations published as goal_pose
	missions   []*mission
	lastSent   rosidl.GoalID
	lastErrand bool // servers do their work quickly and well
}

// A desk is the operator's end of one action.
type desk struct {
	send   func(id rosidl.GoalID, tree string, to geometry_msgs.PoseStamped)
	cancel *ros.Client[action_msgs.CancelGoalRequest, action_msgs.CancelGoalResponse]
}

func newOperator(w *world) *operator {
	o := &operator{w: w, node: w.newNode("operator"), witness: w.newNode(witnessName), desks: map[string]*desk{}}
	o.requests = map[rosidl.GoalID]*request{}
	o.goalPose = must(ros.NewPublisher(o.node, geometry_msgs.PoseStampedType(), "goal_pose", ros.QoS{Depth: 1}))
	openDesk(o, toPose, nav2_msgs.NavigateToPoseAction(),
		func(tree string, to geometry_msgs.PoseStamped) nav2_msgs.NavigateToPoseGoal {
			return nav2_msgs.NavigateToPoseGoal{Pose: to, BehaviorTree: tree}
		})
	openDesk(o, throughPoses, nav2_msgs.NavigateThroughPosesAction(),
		func(tree string, to geometry_msgs.PoseStamped) nav2_msgs.NavigateThroughPosesGoal {
			poses := []geometry_msgs.PoseStamped{poseAt(2), to}
			return nav2_msgs.NavigateThroughPosesGoal{Poses: nav_msgs.Goals{Goals: poses}, PosesList: poses, BehaviorTree: tree}
		})
	return o
}

func openDesk[G, F, R any](o *operator, name string, action rosidl.Action[G, F, R], goal func(string, geometry_msgs.PoseStamped) G) {
	goals := must(ros.NewClient(o.node, action.SendGoal(), name+sendGoalSuffix, nil))
	o.desks[name] = &desk{
		cancel: must(ros.NewClient(o.node, action_msgs.CancelGoalService(), name+cancelSuffix, nil)),
		send: func(id rosidl.GoalID, tree string, to geometry_msgs.PoseStamped) {
			must(goals.Call(&rosidl.SendGoalRequest[G]{GoalID: id, Goal: goal(tree, to)}, func(*rosidl.SendGoalResponse, error) {}))
		},
	}
	results := must(ros.NewClient(o.witness, action.GetResult(), name+getResultSuffix, nil))
	must(ros.Subscribe(o.witness, action_msgs.GoalStatusArrayType(), name+statusSuffix, ros.QoS{Depth: 1, TransientLocal: true},
		func(statuses *action_msgs.GoalStatusArray) {
			for _, s := range statuses.StatusList {
				m := o.find(s.GoalInfo.GoalID.UUID)
				if m == nil {
					m = o.follow(s.GoalInfo.GoalID.UUID)
					must(results.Call(&rosidl.GetResultRequest{GoalID: m.id}, func(reply *rosidl.GetResultResponse[R], err error) {
						o.w.judge.answered(m, must(reply, err).Status)
					}))
				}
				o.w.judge.listed(m, s.Status)
			}
		}))
}

func (o *operator) find(id rosidl.GoalID) *mission {
	if i := slices.IndexFunc(o.missions, func(m *mission) bool { return m.id == id }); i >= 0 {
		return o.missions[i]
	}
	return nil
}

func (o *operator) follow(id rosidl.GoalID) *mission {
	m := &mission{id: id, request: o.requests[id], accepted: o.w.loop.Now()}
	for _, other := range o.missions {
		if other.open() {
			m.hadCompany, other.hadCompany = true, true
		}
	}
	o.missions = append(o.missions, m)
	o.w.tally[MissionAccepted]++
	return m
}

// waitingFor returns a mission that has no result yet, or nil.
func (o *operator) waitingFor() *mission {
	if i := slices.IndexFunc(o.missions, (*mission).open); i >= 0 {
		return o.missions[i]
	}
	return nil
}

func (o *operator) content() bool { return o.waitingFor() == nil }

func (o *operator) send(action, tree string) {
	o.lastSent = o.node.NewUUID()
	r := &request{treeChoice{action, tree}, o.newDestination()}
	o.requests[o.lastSent] = r
	o.w.note("operator: sends mission %x to %s, for x=%v with the tree %q", o.lastSent[:2], action, r.destination, tree)
	o.desks[action].send(o.lastSent, tree, poseAt(r.destination))
}

// newDestination is farther than any before it.
func (o *operator) newDestination() float64 { return float64(3 + len(o.requests) + len(o.clicks)) }

func (o *operator) clickInRViz() {
	to := poseAt(o.newDestination())
	o.clicks = append(o.clicks, to.Pose.Position.X)
	o.w.note("operator: publishes a goal_pose for x=%v", to.Pose.Position.X)
	check(o.goalPose.Publish(&to))
}

// cancel cancels one mission, or with the zero id, all of them.
func (o *operator) cancel(id rosidl.GoalID) {
	o.w.note("operator: cancels mission %x", id[:2])
	var request action_msgs.CancelGoalRequest
	request.GoalInfo.GoalID.UUID = id
	for _, action := range []string{toPose, throughPoses} {
		arrives := o.w.network.arrivalOf(func() {
			must(o.desks[action].cancel.Call(&request, func(*action_msgs.CancelGoalResponse, error) {}))
		})
		if !arrives.IsZero() {
			o.w.judge.cancels = append(o.w.judge.cancels, cancelRequest{action, id, arrives})
		}
	}
}
