package ros

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	rcl "github.com/bt-navigator/bt_navigator/msgs/rcl_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
)

const parameterEventsDepth = 1000

// serve opens /parameter_events and the six services that `ros2 param` uses.
func (p *Parameters) serve() (err error) {
	p.events, err = NewPublisher(p.node, rcl.ParameterEventType(), "/parameter_events", QoS{Depth: parameterEventsDepth})
	if err != nil {
		return err
	}
	var overrides rcl.ParameterEvent
	for _, name := range p.Overrides() {
		overrides.NewParameters = append(overrides.NewParameters, rcl.Parameter{Name: name, Value: p.entries[name].value})
	}
	p.announce(&overrides)
	return errors.Join(
		Answer(p.node, rcl.DescribeParametersService(), "~/describe_parameters", p.describe),
		Answer(p.node, rcl.GetParameterTypesService(), "~/get_parameter_types", p.getTypes),
		Answer(p.node, rcl.GetParametersService(), "~/get_parameters", p.get),
		Answer(p.node, rcl.ListParametersService(), "~/list_parameters", p.list),
		Answer(p.node, rcl.SetParametersService(), "~/set_parameters", p.setEach),
		Answer(p.node, rcl.SetParametersAtomicallyService(), "~/set_parameters_atomically", p.setAtomically),
	)
}

func (p *Parameters) announce(event *rcl.ParameterEvent) {
	if p.events == nil || len(event.NewParameters)+len(event.ChangedParameters) == 0 {
		return
	}
	event.Node, event.Stamp = p.node.FullName(), builtin_interfaces.TimeOf(p.node.clock.Now())
	if err := p.events.Publish(event); err != nil && !errors.Is(err, ErrClosed) {
		p.node.logger.Warn("A parameter event was not sent: " + err.Error())
	}
}

// mapParameters returns f of each named parameter. Like rclcpp, it returns nothing
// if any is unknown, which is how `ros2 param` knows to say "not set".
func mapParameters[T any](p *Parameters, names []string, f func(name string, entry *parameter) T) []T {
	var results []T
	for _, name := range names {
		entry, ok := p.entries[name]
		if !ok {
			return nil
		}
		results = append(results, f(name, entry))
	}
	return results
}

func (p *Parameters) describe(request *rcl.DescribeParametersRequest) rcl.DescribeParametersResponse {
	return rcl.DescribeParametersResponse{Descriptors: mapParameters(p, request.Names, func(name string, entry *parameter) rcl.ParameterDescriptor {
		return rcl.ParameterDescriptor{Name: name, Type: entry.value.Type, Description: entry.help, DynamicTyping: !entry.declared}
	})}
}

func (p *Parameters) getTypes(request *rcl.GetParameterTypesRequest) rcl.GetParameterTypesResponse {
	return rcl.GetParameterTypesResponse{Types: mapParameters(p, request.Names, func(_ string, entry *parameter) uint8 { return entry.value.Type })}
}

func (p *Parameters) get(request *rcl.GetParametersRequest) rcl.GetParametersResponse {
	return rcl.GetParametersResponse{Values: mapParameters(p, request.Names, func(_ string, entry *parameter) param.Value { return entry.value })}
}

func (p *Parameters) list(request *rcl.ListParametersRequest) rcl.ListParametersResponse {
	withinDepth := func(name string) bool {
		return request.Depth == 0 || uint64(strings.Count(name, ".")) < request.Depth
	}
	var result rcl.ListParametersResult
	result.Names = p.names(func(name string) bool {
		if len(request.Prefixes) == 0 {
			return withinDepth(name)
		}
		return slices.ContainsFunc(request.Prefixes, func(prefix string) bool {
			rest, below := strings.CutPrefix(name, prefix+".")
			return name == prefix || below && withinDepth(rest)
		})
	})
	for _, name := range result.Names {
		if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
			result.Prefixes = append(result.Prefixes, name[:dot])
		}
	}
	slices.Sort(result.Prefixes)
	result.Prefixes = slices.Compact(result.Prefixes)
	return rcl.ListParametersResponse{Result: result}
}

func (p *Parameters) setEach(request *rcl.SetParametersRequest) (response rcl.SetParametersResponse) {
	for one := range slices.Chunk(request.Parameters, 1) {
		response.Results = append(response.Results, setResult(p.set(one)))
	}
	return response
}

func (p *Parameters) setAtomically(request *rcl.SetParametersAtomicallyRequest) rcl.SetParametersAtomicallyResponse {
	return rcl.SetParametersAtomicallyResponse{Result: setResult(p.set(request.Parameters))}
}

func setResult(err error) rcl.SetParametersResult {
	if err != nil {
		return rcl.SetParametersResult{Reason: err.Error()}
	}
	return rcl.SetParametersResult{Successful: true}
}

// set makes all the changes or none.
func (p *Parameters) set(changes []rcl.Parameter) error {
	for i := range changes {
		if err := p.check(&changes[i]); err != nil {
			return fmt.Errorf("parameter %s %w", changes[i].Name, err)
		}
	}
	for _, change := range changes {
		if apply := p.entries[change.Name].onSet; apply != nil {
			if err := apply(change.Value); err != nil {
				return err
			}
		}
	}
	for _, change := range changes {
		entry := p.entries[change.Name]
		entry.value, entry.source = change.Value, "set_parameters"
	}
	p.announce(&rcl.ParameterEvent{ChangedParameters: changes})
	return nil
}

// check converts a change to its parameter's type, or says why it is refused.
func (p *Parameters) check(change *rcl.Parameter) (err error) {
	entry, ok := p.entries[change.Name]
	switch {
	case !ok:
		return errors.New("is not declared")
	case !param.IsSet(change.Value):
		return errors.New("cannot be deleted")
	case entry.declared:
		change.Value, err = param.Convert(change.Value, entry.value.Type)
	}
	return err
}
