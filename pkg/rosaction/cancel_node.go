package rosaction

import (
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// cancelMargin spares a goal that the tree sends right after the cancel, should the two cross on the way.
const cancelMargin = 10 * time.Millisecond

type (
	cancelRequest  = action_msgs.CancelGoalRequest
	cancelResponse = action_msgs.CancelGoalResponse
	cancelClient   = ros.Client[cancelRequest, cancelResponse]
)

// RegisterCancel registers a node that cancels every goal of an action server,
// whoever sent it, and succeeds on any reply within the same tick. Nothing else
// in this package touches another client's goal.
func RegisterCancel[G, F, R any](r *bt.Registry, env *Env, spec ActionSpec[G, F, R], options ...bt.Option) error {
	service := action_msgs.CancelGoalService()
	manifest := bt.Manifest{ID: spec.ID, Kind: bt.KindAction, Help: spec.Help, Ports: linkPorts(serverNamePort, spec.Server)}
	return r.RegisterManifest(manifest, func(n *bt.Node) (bt.Behavior, error) {
		node := &ServiceNode[cancelRequest, cancelResponse]{
			typ: service, withinTick: true, node: n,
			link: link[*cancelClient]{
				env: env, node: n, namePort: serverNamePort, defaultName: spec.Server,
				dial: func(name string) (*cancelClient, error) { return serviceClient(env, service, name, cancelSuffix) },
			},
		}
		node.hooks = cancelHooks(&node.link)
		return bt.Async(node), nil
	}, ifAvailable(env, spec.Type.Info, options)...)
}

// cancelHooks count a cancel of the goals that are there as the request goes out as
// our own, and not another client's, unless the reply shows that the request spared them.
func cancelHooks(l *link[*cancelClient]) ServiceHooks[cancelRequest, cancelResponse] {
	var goals []*goal
	return ServiceHooks[cancelRequest, cancelResponse]{
		OnTick: func(request *cancelRequest) error {
			// Simulated time starts at zero, and a stamp of zero names every goal.
			if cutoff := l.env.node.Clock().Now().Add(-cancelMargin); cutoff.Unix() >= 0 {
				request.GoalInfo.Stamp = builtin_interfaces.TimeOf(cutoff)
			}
			goals = nil
			for _, o := range l.env.owners {
				if o.cancel.Name() == l.client.Name() {
					goals = append(goals, o.goals...)
				}
			}
			for _, g := range goals {
				g.treeCancels++
			}
			return nil
		},
		OnResponse: func(reply *cancelResponse) bt.Status {
			for _, g := range goals {
				if !slices.ContainsFunc(reply.GoalsCanceling, func(hit action_msgs.GoalInfo) bool { return hit.GoalID.UUID == g.id }) {
					g.treeCancels--
				}
			}
			return bt.Success
		},
	}
}
