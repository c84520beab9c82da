package rosaction

import (
	"fmt"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/goalstate"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/waiting"
)

// The endpoints of an action, after its name.
const (
	sendGoalSuffix  = "/_action/send_goal"
	cancelSuffix    = "/_action/cancel_goal"
	getResultSuffix = "/_action/get_result"
	feedbackSuffix  = "/_action/feedback"
	statusSuffix    = "/_action/status"
)

const feedbackDepth = 64

func statusQoS() ros.QoS { return ros.QoS{Depth: 1, TransientLocal: true} }

// A Client sends goals to one action server, and owns them until they have ended.
type Client[G, F, R any] struct {
	owner
	action    rosidl.Action[G, F, R]
	sendGoal  *ros.Client[rosidl.SendGoalRequest[G], rosidl.SendGoalResponse]
	getResult *ros.Client[rosidl.GetResultRequest, rosidl.GetResultResponse[R]]
}

// ClientOf returns the Env's one client for the named server.
func ClientOf[G, F, R any](env *Env, action rosidl.Action[G, F, R], server string) (*Client[G, F, R], error) {
	name, err := env.resolveName(server)
	if err != nil {
		return nil, err
	}
	return Shared(env, action.Name+" "+name, func(*ros.Node) (*Client[G, F, R], error) {
		c := &Client[G, F, R]{action: action}
		c.isController = action.Name == controllerAction
		if err := c.connect(env, name); err != nil {
			_ = c.endpoints.Close() // the first error says more
			return nil, fmt.Errorf("action client %s: %w", name, err)
		}
		env.owners = append(env.owners, &c.owner)
		c.discovered()
		return c, nil
	})
}

// connect makes get_result last. Endpoints are announced in order, so a server
// that answers there has heard of the others.
func (c *Client[G, F, R]) connect(env *Env, name string) error {
	if err := c.open(env, name, name+cancelSuffix, name+statusSuffix); err != nil {
		return err
	}
	feedback, err := ros.SubscribeBatched(env.node, c.action.FeedbackMessage(), name+feedbackSuffix, ros.QoS{Depth: feedbackDepth}, c.onFeedback)
	if c.endpoints.keep(feedback, err) != nil {
		return err
	}
	c.drainFeedback, c.ask = feedback.Drain, c.askHarmlessly
	if c.sendGoal, err = dial(&c.owner, c.action.SendGoal(), name+sendGoalSuffix); err != nil {
		return err
	}
	c.getResult, err = dial(&c.owner, c.action.GetResult(), name+getResultSuffix)
	return err
}

// askHarmlessly asks for the result of a goal that does not exist, which a server denies at once.
func (c *Client[G, F, R]) askHarmlessly(onAnswer func()) (forget func(), err error) {
	return c.getResult.Call(&rosidl.GetResultRequest{GoalID: c.env.node.NewUUID()},
		func(*rosidl.GetResultResponse[R], error) { onAnswer() })
}

func (c *Client[G, F, R]) onFeedback(m *rosidl.FeedbackMessage[F]) {
	c.server.GivesFeedback = true
	g := c.find(m.GoalID)
	if g == nil {
		return
	}
	g.Facts |= waiting.GaveFeedback
	c.server.Heard()
	g.step(goalstate.Alive)
	if h, ok := g.holder.codec.(*Handle[G, F, R]); ok && g.Claim == goalstate.Held {
		// The subscription reuses m, so the handle takes what it holds.
		h.feedback, h.feedbackIsNew, m.Feedback = m.Feedback, true, c.action.Feedback.New()
		h.hasFeedback = true
	}
}
