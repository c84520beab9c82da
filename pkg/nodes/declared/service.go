package declared

import (
	"errors"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

type serviceHooks = rosaction.ServiceHooks[dynamic.Value, dynamic.Value]

func readService(e *entry) registration {
	typ, err := e.types.Service(e.typeName)
	if !e.hasType(err) {
		return nil
	}
	request := e.readRecipe("request", typ.Request.New())
	response := e.readReply("response", typ.Response.New().Type())
	spec := rosaction.ServiceSpec[dynamic.Value, dynamic.Value]{
		ID: e.id, Help: e.help("Calls the service " + typ.Name + "."), Type: typ, Server: e.endpoint,
		WithinTick: e.flag(e.values["within_tick"], false),
	}
	hooks := func(n *bt.Node) (serviceHooks, error) {
		filler, fillerErr := request.bind(n)
		receiver, receiverErr := response.bind(n)
		return serviceHooks{OnTick: filler.fill, OnResponse: receiver.onReply, OnError: receiver.onError},
			errors.Join(fillerErr, receiverErr)
	}
	return func(r *bt.Registry, env *rosaction.Env) error {
		return rosaction.RegisterServiceHooks(r, env, spec, e.ports, hooks, e.options()...)
	}
}
