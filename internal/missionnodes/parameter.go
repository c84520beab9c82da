package missionnodes

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/rcl_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// A remote is the parameter services of another ROS node.
type remote struct {
	env        *rosaction.Env
	node       *ros.Node
	get        *ros.Client[rcl_interfaces.GetParametersRequest, rcl_interfaces.GetParametersResponse]
	set        *ros.Client[rcl_interfaces.SetParametersRequest, rcl_interfaces.SetParametersResponse]
	parameters map[string]*parameter
}

func remoteOf(env *rosaction.Env, name string) (*remote, error) {
	node, err := env.Node()
	if err != nil {
		return nil, err
	}
	if name, err = node.ResolveName(name); err != nil {
		return nil, err
	}
	return rosaction.Shared(env, name, func(*ros.Node) (_ *remote, err error) {
		r := &remote{env: env, node: node, parameters: map[string]*parameter{}}
		if r.get, err = ros.NewClient(node, rcl_interfaces.GetParametersService(), name+"/get_parameters", nil); err != nil {
			return nil, err
		}
		if r.set, err = ros.NewClient(node, rcl_interfaces.SetParametersService(), name+"/set_parameters", nil); err != nil {
			return nil, errors.Join(err, r.get.Close())
		}
		return r, nil
	})
}

func (r *remote) Name() string { return r.set.Name() }

func (r *remote) Ready() bool { return r.get.Ready() && r.set.Ready() }

func (r *remote) Close() error { return errors.Join(r.get.Close(), r.set.Close()) }

func (r *remote) parameter(name string) *parameter {
	if r.parameters[name] == nil {
		r.parameters[name] = &parameter{remote: r, name: name}
	}
	return r.parameters[name]
}

// call sends a request, and gives done the reply or the reason why there is none.
func call[Req, Resp any](r *remote, client *ros.Client[Req, Resp], request Req, done func(*Resp, error)) {
	if !client.Ready() {
		done(nil, fmt.Errorf("server %s is not available", client.Name()))
		return
	}
	var overdue *loop.Timer
	forget, err := client.Call(&request, func(response *Resp, err error) {
		overdue.Stop()
		done(response, err)
	})
	if err != nil {
		done(nil, err)
		return
	}
	overdue = r.node.Loop().After(r.timeout(), func() {
		forget()
		done(nil, fmt.Errorf("server %s did not reply within %v", client.Name(), r.timeout()))
	})
}

func (r *remote) timeout() time.Duration { return r.env.Settings().ServerTimeout }

// A parameter is one of a remote's, with all that the tree's nodes want of it.
//
// Nodes cannot each remember the value that they found. A reactive parent starts one branch before it halts another, so
// the new node would find the old one's value, and later restore that for good. Instead the parameter keeps the original,
// and has the value of the latest claim that stands. Its steps run one at a time, so that no read overtakes a write.
type parameter struct {
	*remote
	name       string
	original   *param.Value // read anew whenever no claim stands
	unrestored bool         // the last attempt failed, so what the node has is not the original
	claims     []*claim
	steps      []func() // the first is under way
}

// A claim is a value that a node wants the parameter to have.
type claim struct {
	text  string
	value param.Value
}

// enqueue runs step after those before it, and passes on what it gives to its argument.
func (p *parameter) enqueue(step func(finish func(error)), done func(error)) {
	p.steps = append(p.steps, func() {
		step(func(err error) {
			done(err)
			if p.steps = p.steps[1:]; len(p.steps) > 0 {
				p.steps[0]()
			}
		})
	})
	if len(p.steps) == 1 {
		p.steps[0]()
	}
}

// apply sets the value of a claim, which then stands until release, even if the reply was lost.
func (p *parameter) apply(c *claim, done func(error)) {
	p.enqueue(func(finish func(error)) {
		p.readOriginal(func(err error) {
			if err == nil {
				c.value, err = parseLike(c.text, *p.original)
			}
			if err != nil {
				finish(err)
				return
			}
			p.claims = append(p.claims, c)
			p.write(c.value, finish)
		})
	}, done)
}

// release ends a claim, and restores the value before it. If that fails, the original is kept for a later release.
func (p *parameter) release(c *claim, done func(error)) {
	p.enqueue(func(finish func(error)) {
		wasLatest := len(p.claims) > 0 && p.claims[len(p.claims)-1] == c
		if p.drop(c); !wasLatest {
			finish(nil)
			return
		}
		value := *p.original
		if len(p.claims) > 0 {
			value = p.claims[len(p.claims)-1].value
		}
		p.write(value, func(err error) {
			p.unrestored = err != nil
			finish(err)
		})
	}, done)
}

// keep ends a claim, and leaves its value in place of the original.
func (p *parameter) keep(c *claim, applied bool) {
	if applied {
		p.original, p.unrestored = &c.value, false
	}
	p.drop(c)
}

func (p *parameter) drop(c *claim) {
	p.claims = slices.DeleteFunc(p.claims, func(other *claim) bool { return other == c })
}

func (p *parameter) readOriginal(done func(error)) {
	if len(p.claims) > 0 || p.unrestored {
		done(nil)
		return
	}
	call(p.remote, p.get, rcl_interfaces.GetParametersRequest{Names: []string{p.name}}, func(reply *rcl_interfaces.GetParametersResponse, err error) {
		if p.original = new(param.Value); err == nil && len(reply.Values) > 0 { // rclcpp lists none for a name that it does not know
			p.original = &reply.Values[0]
		}
		done(err)
	})
}

func (p *parameter) write(value param.Value, done func(error)) {
	request := rcl_interfaces.SetParametersRequest{Parameters: []rcl_interfaces.Parameter{{Name: p.name, Value: value}}}
	call(p.remote, p.set, request, func(reply *rcl_interfaces.SetParametersResponse, err error) {
		if err == nil && (len(reply.Results) == 0 || !reply.Results[0].Successful) {
			err = fmt.Errorf("%s refused it", p.Name())
			if len(reply.Results) > 0 && reply.Results[0].Reason != "" {
				err = fmt.Errorf("%w: %s", err, reply.Results[0].Reason)
			}
		}
		done(err)
	})
}

// parseLike reads text as ros2 param set does, and gives it the type of the value that the parameter has.
func parseLike(text string, present param.Value) (param.Value, error) {
	if present.Type == rcl_interfaces.ParameterTypeParameterString {
		return param.Of(text), nil
	}
	if flag, ok := map[string]bool{"0": false, "1": true}[text]; ok && present.Type == rcl_interfaces.ParameterTypeParameterBool {
		return param.Of(flag), nil // as a script writes it
	}
	parsed, err := param.ParseAssignment("value:=" + text)
	if err != nil || !param.IsSet(present) {
		return parsed.Value, err
	}
	value, err := param.Convert(parsed.Value, present.Type)
	if err != nil {
		return value, fmt.Errorf("it %w", err)
	}
	return value, nil
}
