package rosaction

import (
	"fmt"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/goalstate"
)

// The endpoints of an action, after its name.
const (
	sendGoalSuffix  = "/_action/send_goal"
	cancelSuffix    = "/_action/cancel_goal"
	getResultSuffix = "/_action/get_result"
	feedbackSuffix  = "/_action/feedback"
	statusSuffix    = "/_action/status"
)

const (
	feedbackDepth = 64
	// maxTracked bounds the goals that a client remembers when their end is never confirmed.
	maxTracked = 256
)

func statusQoS() ros.QoS { return ros.QoS{Depth: 1, TransientLocal: true} }

// A Client owns the goals that we send to one action server.
type Client[G, F, R any] struct {
	env    *Env
	node   *ros.Node
	loop   *loop.Loop
	action rosidl.Action[G, F, R]
	name   string

	sendGoal  *ros.Client[rosidl.SendGoalRequest[G], rosidl.SendGoalResponse]
	cancel    *ros.Client[action_msgs.CancelGoalRequest, action_msgs.CancelGoalResponse]
	getResult *ros.Client[rosidl.GetResultRequest, rosidl.GetResultResponse[R]]
	feedback  *ros.Subscription
	endpoints endpoints

	probe   *probe
	pace    *pace
	goals   []*goal[G, F, R]   // sent and not Ended, oldest first
	handles []*Handle[G, F, R] // with no outcome yet
	// brokenWait is how long halted goals have waited for the absent server. The next goal carries it
	// on, or a tree that keeps switching between nodes would never learn that their server is gone.
	brokenWait time.Duration

	ended, endedBefore goalSet // anyone's goals, in the last two statuses
	givesFeedback      bool

	answersWhileBusy bool // see pulse
}

// pace keeps a goal from reaching a Nav2 server just as its worker exits, which
// would strand it, and keeps a tree from sending in a hot loop.
type pace struct{ nextGoal time.Time }

// ClientOf returns the Env's one client for the named server.
func ClientOf[G, F, R any](env *Env, action rosidl.Action[G, F, R], server string) (*Client[G, F, R], error) {
	name, err := env.resolveName(server)
	if err != nil {
		return nil, err
	}
	return Shared(env, action.Name+" "+name, func(node *ros.Node) (*Client[G, F, R], error) {
		c := &Client[G, F, R]{env: env, node: node, loop: node.Loop(), action: action, name: name}
		c.ended, c.endedBefore = goalSet{}, goalSet{}
		c.probe = newProbe(c.loop, c.askHarmlessly, c.serverAnswered)
		if err := c.connect(); err != nil {
			_ = c.endpoints.Close() // the first error says more
			return nil, fmt.Errorf("action client %s: %w", name, err)
		}
		env.clients = append(env.clients, c)
		c.serversChanged()
		return c, nil
	})
}

// connect makes get_result last. Endpoints are announced in order, so a server
// that answers there has heard of the others.
func (c *Client[G, F, R]) connect() (err error) {
	if c.pace, err = Shared(c.env, c.name, func(*ros.Node) (*pace, error) { return new(pace), nil }); err != nil {
		return err
	}
	status, err := ros.Subscribe(c.node, action_msgs.GoalStatusArrayType(), c.name+statusSuffix, statusQoS(), c.onStatus)
	if err != nil {
		return err
	}
	c.endpoints = append(c.endpoints, status)
	c.feedback, err = ros.SubscribeBatched(c.node, c.action.FeedbackMessage(), c.name+feedbackSuffix,
		ros.QoS{Depth: feedbackDepth}, c.onFeedback)
	if err != nil {
		return err
	}
	c.endpoints = append(c.endpoints, c.feedback)
	if c.cancel, err = ros.NewClient(c.node, action_msgs.CancelGoalService(), c.name+cancelSuffix, c.serversChanged); err != nil {
		return err
	}
	c.endpoints = append(c.endpoints, c.cancel)
	if c.sendGoal, err = ros.NewClient(c.node, c.action.SendGoal(), c.name+sendGoalSuffix, c.serversChanged); err != nil {
		return err
	}
	c.endpoints = append(c.endpoints, c.sendGoal)
	if c.getResult, err = ros.NewClient(c.node, c.action.GetResult(), c.name+getResultSuffix, c.serversChanged); err != nil {
		return err
	}
	c.endpoints = append(c.endpoints, c.getResult)
	return nil
}

// Name returns the server's full name.
func (c *Client[G, F, R]) Name() string { return c.name }

// Ready reports whether the server is there and has shown that it hears us.
func (c *Client[G, F, R]) Ready() bool { return c.probe.answered }

// Close is called by the Env. It sends a last cancel for each goal that may be running.
func (c *Client[G, F, R]) Close() error {
	for len(c.handles) > 0 {
		c.handles[0].fail(&Error{Cause: ServerLost})
	}
	for len(c.goals) > 0 {
		if g := c.goals[0]; g.MayBeRunning() {
			g.sendCancel()
		}
		c.goals[0].forget()
	}
	c.probe.stop()
	return c.endpoints.Close()
}

func (c *Client[G, F, R]) serverPresent() bool {
	return c.sendGoal.Ready() && c.cancel.Ready() && c.getResult.Ready()
}

// serverGone is more than the opposite of serverPresent: while the endpoints of
// a restarted server are being discovered, it may already be running our goal.
func (c *Client[G, F, R]) serverGone() bool {
	return !c.sendGoal.Ready() && !c.cancel.Ready() && !c.getResult.Ready()
}

func (c *Client[G, F, R]) serversChanged() {
	c.answersWhileBusy = false
	for _, g := range c.goals {
		g.awaitedSince = time.Time{} // a server that has returned gets the whole time to answer for it
	}
	if c.serverPresent() {
		c.probe.start()
		return
	}
	c.probe.stop()
	c.stepAll(goalstate.ServerLeft)
}

func (c *Client[G, F, R]) serverAnswered() {
	c.brokenWait = 0
	c.stepAll(goalstate.ServerBack)
}

func (c *Client[G, F, R]) stepAll(event goalstate.Event) {
	for _, g := range slices.Clone(c.goals) {
		g.step(event)
	}
	c.env.goalsChanged()
}

// askHarmlessly asks for the result of a goal that does not exist, which a server denies at once.
func (c *Client[G, F, R]) askHarmlessly(onAnswer func()) (forget func(), err error) {
	return c.getResult.Call(&rosidl.GetResultRequest{GoalID: c.node.NewUUID()},
		func(*rosidl.GetResultResponse[R], error) { onAnswer() })
}

func (c *Client[G, F, R]) onStatus(statuses *action_msgs.GoalStatusArray) {
	for _, s := range statuses.StatusList {
		g := c.find(s.GoalInfo.GoalID.UUID)
		if g == nil || s.Status == action_msgs.GoalStatusStatusUnknown {
			continue
		}
		if s.Status == action_msgs.GoalStatusStatusCanceling || s.Status == action_msgs.GoalStatusStatusCanceled {
			g.noticeCancel()
		}
		if stage, terminal := finalStage(s.Status); terminal {
			g.stop(stage, goalstate.Stopped)
		} else {
			g.cancelHeard = g.cancelHeard || s.Status == action_msgs.GoalStatusStatusCanceling
			g.step(goalstate.Alive)
		}
	}
	c.noticeEnds(statuses.StatusList)
}

func (c *Client[G, F, R]) onFeedback(m *rosidl.FeedbackMessage[F]) {
	c.givesFeedback = true
	g := c.find(m.GoalID)
	if g == nil {
		return
	}
	g.gaveFeedback = true
	g.pulse.heard()
	g.step(goalstate.Alive)
	if g.Claim == goalstate.Held {
		// The subscription reuses m, so the handle takes what it holds.
		g.handle.feedback, g.handle.feedbackIsNew = m.Feedback, true
		m.Feedback = c.action.Feedback.New()
	}
}

func (c *Client[G, F, R]) find(id rosidl.GoalID) *goal[G, F, R] {
	for _, g := range c.goals {
		if g.id == id {
			return g
		}
	}
	return nil
}

// track takes ownership of g. When the list is full, the goal least likely to be running makes room.
func (c *Client[G, F, R]) track(g *goal[G, F, R]) {
	if len(c.goals) >= maxTracked {
		i := slices.IndexFunc(c.goals, func(g *goal[G, F, R]) bool { return g.Claim == goalstate.GivenUp && g.Phase == goalstate.Sent })
		if i < 0 {
			i = slices.IndexFunc(c.goals, func(g *goal[G, F, R]) bool { return g.Claim == goalstate.GivenUp })
		}
		if i >= 0 {
			c.goals[i].forget()
		}
	}
	c.goals = append(c.goals, g)
}

func (c *Client[G, F, R]) holdBackNextGoal() {
	c.pace.nextGoal = c.loop.Now().Add(c.env.Settings().LoopDuration)
}

func (c *Client[G, F, R]) stopping(to []*record) []*record {
	for _, g := range c.goals {
		if g.Claim == goalstate.GivenUp && g.MayBeRunning() && !c.serverGone() && !g.strandedForGood() {
			to = append(to, &g.record)
		}
	}
	return to
}

func (c *Client[G, F, R]) resume() {
	for _, h := range c.handles {
		h.resume()
	}
}

func (c *Client[G, F, R]) expectCancel(service string) (replied func(*cancelResponse)) {
	var goals []*goal[G, F, R]
	if service == c.cancel.Name() {
		goals = slices.Clone(c.goals)
	}
	for _, g := range goals {
		g.treeCancels++
	}
	return func(reply *cancelResponse) {
		for _, g := range goals {
			if !slices.ContainsFunc(reply.GoalsCanceling, func(hit action_msgs.GoalInfo) bool { return hit.GoalID.UUID == g.id }) {
				g.treeCancels--
			}
		}
	}
}

func (c *Client[G, F, R]) ownsGoals() bool { return len(c.goals) > 0 }
