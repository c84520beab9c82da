package declared

import (
	"errors"
	"reflect"
	"slices"
	"strconv"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// The fields in which, by convention, a result or a response says how it went.
const (
	successField = "success"
	codeField    = "error_code"
	messageField = "error_msg"
)

// A reply says what to make of an action's result or a service's response.
type reply struct {
	typ     *dynamic.Type
	outputs []mapping
	success *expression // nil: any reply is a success
}

func (e *entry) readReply(section string, typ *dynamic.Type) reply {
	r := reply{typ: typ, outputs: e.readMappings(section, typ, bt.Output)}
	if node := e.values["success_if"]; node != nil {
		r.success = e.readExpression(node, scope{message: typ, outputs: r.outputs})
	} else if path, err := typ.Path(successField); err == nil && path.Type().GoType().Kind() == reflect.Bool {
		r.success, _ = compile(successField, scope{message: typ}, e.Pos(e.key)) // the name of a bool compiles
	}
	return r
}

// A receiver is a reply for one node of a tree.
type receiver struct {
	node  *bt.Node
	typ   *dynamic.Type
	ports outputs
	judge *judge
}

func (r reply) bind(n *bt.Node) (*receiver, error) {
	ports, portsErr := bindOutputs(n, r.outputs)
	judge, err := r.success.bind(n)
	return &receiver{n, r.typ, ports, judge}, errors.Join(portsErr, err)
}

func (r *receiver) onReply(message *dynamic.Value) bt.Status {
	if err := r.ports.write(*message); err != nil {
		return r.node.Fail(err)
	}
	if r.judge.verdict(*message) == bt.Success {
		return bt.Success
	}
	return r.node.Fail(rosaction.Explain(r.node.Reason(), message))
}

func (r *receiver) onAborted(result *dynamic.Value) bt.Status {
	_ = r.ports.write(*result) // an aborted goal's lists are often empty, and the abort is the better reason
	return bt.Failure
}

// onCancelled gives the result that on_cancel names. With none, the cancel was the tree's own, and is a reply like any other.
func (r *receiver) onCancelled(result bt.Status) func(*dynamic.Value) bt.Status {
	if result == bt.Idle {
		return r.onReply
	}
	return func(message *dynamic.Value) bt.Status {
		_ = r.ports.write(*message) // as for an abort
		if result == bt.Failure {
			return r.node.Fail(errors.New("the goal was cancelled"))
		}
		return result
	}
}

// onError fills the ports that tell how it went, which would otherwise still
// tell of an earlier goal, or of no error.
func (r *receiver) onError(cause *rosaction.Error) bt.Status {
	codes := []string{"UNKNOWN", "-1", "65535", "255"}
	if cause.Code != 0 {
		codes = slices.Insert(codes, 0, strconv.Itoa(int(cause.Code)))
	} else if cause.Cause == rosaction.NotAcknowledged {
		codes = slices.Insert(codes, 0, "TIMEOUT") // of a service
	}
	candidates := map[string][]string{successField: {"false"}, codeField: codes, messageField: {cause.Error()}}
	for _, out := range r.ports {
		value := out.path.Type().New()
		if slices.ContainsFunc(candidates[out.path.String()], func(text string) bool { return value.SetText(text) == nil }) {
			out.Set(toPort(value))
		}
	}
	return bt.Failure
}
