package rosaction

import (
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/goalstate"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/waiting"
)

// maxTracked bounds the goals that an owner remembers when their end is never confirmed.
const maxTracked = 256

// An owner keeps our goals on one server until they have ended. It needs no action type for that.
type owner struct {
	env          *Env
	loop         *loop.Loop
	server       waiting.Server
	isController bool
	wasReady     bool
	lostAt       time.Time // when it last ceased to be ready

	endpoints     endpoints
	status        *ros.Subscription
	cancel        *cancelClient
	services      []server
	drainFeedback func()
	ask           func(onAnswer func()) (forget func(), err error) // a harmless question
	questions     openCalls
	check         *loop.Timer

	nextGoal           time.Time
	goals              []*goal                // not Ended, oldest first
	halted             waiting.Wait           // of the last holder that was halted as it waited
	ended, endedBefore map[rosidl.GoalID]bool // anyone's goals, in the last two statuses
}

// open makes the endpoints that every action has in common.
func (o *owner) open(env *Env, name, cancelService, statusTopic string) (err error) {
	o.env, o.loop, o.server.Name = env, env.node.Loop(), name
	o.check, o.ended, o.endedBefore = o.loop.NewTimer(o.checkLiveness), map[rosidl.GoalID]bool{}, map[rosidl.GoalID]bool{}
	o.status, err = ros.Subscribe(env.node, action_msgs.GoalStatusArrayType(), statusTopic, statusQoS(), o.onStatus)
	if o.endpoints.keep(o.status, err) != nil {
		return err
	}
	o.cancel, err = dial(o, action_msgs.CancelGoalService(), cancelService)
	return err
}

func dial[Req, Resp any](o *owner, service rosidl.Service[Req, Resp], name string) (*ros.Client[Req, Resp], error) {
	client, err := ros.NewClient(o.env.node, service, name, o.discovered)
	o.services = append(o.services, client)
	return client, o.endpoints.keep(client, err)
}

// Name returns the server's full name.
func (o *owner) Name() string { return o.server.Name }

// Ready reports whether the server is there and has shown that it hears us.
func (o *owner) Ready() bool { return o.server.Presence == waiting.Ready }

// Close is called by the Env. It sends a last cancel for each goal that may be running.
func (o *owner) Close() error {
	o.apply(o.server.Discovered(0, 1)) // which fails the handles
	for len(o.goals) > 0 {
		o.goals[0].sendCancel()
		o.goals[0].forget()
	}
	o.check.Stop()
	if o.env.controller == o {
		o.env.controller = nil
	}
	o.env.owners = without(o.env.owners, o)
	return o.endpoints.Close()
}

func (o *owner) ownsGoals() bool { return len(o.goals) > 0 }

func (o *owner) discovered() {
	known := slices.DeleteFunc(slices.Clone(o.services), func(s server) bool { return !s.Ready() })
	o.apply(o.server.Discovered(len(known), len(o.services)))
}

func (o *owner) checkLiveness() {
	o.drainFeedback()
	o.apply(o.server.Due(slices.ContainsFunc(o.goals, (*goal).awaited), o.env.Settings().StopTimeout()))
}

func (o *owner) apply(effects waiting.Effects) {
	if o.wasReady && !o.Ready() {
		o.lostAt = o.loop.Now()
	}
	o.wasReady = o.Ready()
	if effects&waiting.Forget != 0 {
		o.questions.forgetAll()
	}
	if effects&waiting.Ask != 0 {
		o.questions.add(o.ask(func() { o.apply(o.server.Answered()) }))
	}
	if effects&waiting.Arm != 0 {
		o.check.Reset(o.server.Delay)
	}
	for _, g := range slices.Clone(o.goals) {
		switch {
		case effects&waiting.Left != 0:
			g.step(goalstate.ServerLeft)
		case effects&waiting.Returned != 0:
			g.step(goalstate.ServerBack)
		case effects&waiting.Silent != 0 && g.awaited():
			g.holder.fail(&Error{Cause: ServerLost})
		}
	}
	if o.isController && o.env.controller == nil && o.Ready() {
		o.env.controller = o
	}
	if effects&(waiting.Left|waiting.Returned) != 0 {
		o.env.goalsChanged()
	}
}

func (o *owner) onStatus(statuses *action_msgs.GoalStatusArray) {
	o.ended, o.endedBefore = o.endedBefore, o.ended
	clear(o.ended)
	news := false
	for _, s := range statuses.StatusList {
		id := s.GoalInfo.GoalID.UUID
		if _, terminal := finalStage(s.Status); terminal {
			o.ended[id], news = true, news || !o.endedBefore[id]
		}
		if g := o.find(id); g != nil {
			g.onStatus(s.Status)
		}
	}
	if news {
		o.noticeEnd()
	}
}

func (o *owner) find(id rosidl.GoalID) *goal {
	if i := slices.IndexFunc(o.goals, func(g *goal) bool { return g.id == id }); i >= 0 {
		return o.goals[i]
	}
	return nil
}

// track takes ownership of g. When the list is full, the goal least likely to be running makes room.
func (o *owner) track(g *goal) {
	for _, phase := range [...]goalstate.Phase{goalstate.Sent, goalstate.Live} {
		i := slices.IndexFunc(o.goals, func(g *goal) bool { return g.Claim == goalstate.GivenUp && g.Phase == phase })
		if len(o.goals) >= maxTracked && i >= 0 {
			o.goals[i].forget()
		}
	}
	o.goals = append(o.goals, g)
}

// maxOpenCalls is how many repeats of one request still count if answered late.
const maxOpenCalls = 16

// openCalls are requests whose replies we would still take.
type openCalls []func()

// add takes what Call returned. A request that could not be sent is like one that was lost.
func (calls *openCalls) add(forget func(), err error) {
	if err != nil {
		return
	}
	if len(*calls) == maxOpenCalls {
		(*calls)[0]()
		*calls = (*calls)[1:]
	}
	*calls = append(*calls, forget)
}

func (calls *openCalls) forgetAll() {
	for _, forget := range *calls {
		forget()
	}
	*calls = nil
}
