package scenario

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
)

// servedGoal reads what "send" gives. rival is a goal of another kind beside it, or nil.
func (r *reader) servedGoal(n, rival *yaml.Node) *goal {
	pairs := withoutSlashes(r.wordOrPairs(n, "a served action, with the fields of its goal"))
	switch {
	case len(pairs) == 0:
		return nil
	case len(pairs) > 1:
		r.Errorf(pairs[1].Key, `"send" takes one action, with the fields of its goal under it`)
	case rival != nil:
		r.Errorf(rival, `give "send" or a navigation goal, not both`)
	}
	return &goal{served: &pairs[0]}
}

func (g *goal) String() string {
	switch {
	case g.served == nil:
		return fmt.Sprint(g.poses)
	case yamlnode.IsNull(g.served.Value):
		return g.served.Name
	default:
		return flow(g.served.Value)
	}
}

func (n *navigation) beginServed(pair yamlnode.Pair) error {
	service, offered := n.offered[pair.Name+sendGoalSuffix]
	if !offered {
		n.problems.Errorf(pair.Key, `no action %q is served: list the file with its serve entry under "nodes"`, pair.Name)
		return nil
	}
	action, err := n.types.Action(strings.TrimSuffix(service, "_SendGoal"))
	if err != nil {
		return n.missingType(pair.Name, err)
	}
	return sendGoal(n, action, pair.Name, n.fill(action.Goal.New(), pair.Value), func(result dynamic.Value) (end ending) {
		if field, err := result.Field("error_code"); err == nil && field.Reflect().CanUint() {
			end.code = int(field.Reflect().Uint())
		} else if err == nil && field.Reflect().CanInt() {
			end.code = int(field.Reflect().Int())
		}
		if field, err := result.Field("error_msg"); err == nil {
			end.reason = fmt.Sprint(field.Interface())
		}
		return end
	})
}
