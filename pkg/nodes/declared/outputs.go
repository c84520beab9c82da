package declared

import (
	"errors"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// outputs are the ports of one node that receive the fields of one message.
type outputs []output

type output struct {
	bt.Out[any]
	mapping
}

func bindOutputs(n *bt.Node, mappings []mapping) (bound outputs, err error) {
	for _, m := range mappings {
		port, err := bt.OutputOf[any](n, m.port)
		if err != nil {
			return nil, err
		}
		if port.Connected() {
			bound = append(bound, output{port, m})
		}
	}
	return bound, nil
}

// write sets every port that it can. It fails if a list is too short for an index.
func (all outputs) write(message dynamic.Value) (err error) {
	for _, out := range all {
		if value, missing := out.get(message); missing != nil {
			err = errors.Join(err, missing)
		} else {
			out.Set(value)
		}
	}
	return err
}
