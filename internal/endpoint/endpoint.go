// Package endpoint follows the port in which a tree names a topic, a service or an action.
package endpoint

import (
	"cmp"
	"errors"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// A Port leads to the endpoint that it names. The name may come from the blackboard, and so change between ticks.
type Port[E any] struct {
	Name    bt.In[string]
	Default string // for a port that is absent or empty
	Open    func(name string) (E, error)

	opened   string
	endpoint E
}

// Init opens the endpoint at load, so that discovery is over by the first tick, unless the name has no value yet.
func (p *Port[E]) Init() error {
	if _, err := p.Get(); !errors.Is(err, bt.ErrUnset) {
		return err
	}
	return nil
}

// Get returns the endpoint that is named now. A key with no value is an error, not the default: the tree meant another.
func (p *Port[E]) Get() (endpoint E, err error) {
	var name string
	if p.Name.Connected() {
		if name, err = p.Name.Get(); err != nil {
			return endpoint, err
		}
	}
	if name = cmp.Or(name, p.Default); name == "" || name != p.opened {
		if endpoint, err = p.Open(name); err != nil {
			return endpoint, err
		}
		p.opened, p.endpoint = name, endpoint
	}
	return p.endpoint, nil
}
