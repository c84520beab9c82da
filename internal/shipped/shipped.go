// Package shipped serves the definitions behind msgs/, so that they are known
// with no ROS install.
package shipped

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
	"github.com/bt-navigator/bt_navigator/msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// Source is a msgdef.Source for one distribution.
type Source struct{ entries map[msgdef.Name]entry }

type entry struct {
	definition string
	parts      []reflect.Type
}

// For returns the interfaces that are shipped for d.
func For(d distro.Distro) *Source {
	s := &Source{entries: map[msgdef.Name]entry{}}
	for _, in := range msgs.Catalog() {
		words := strings.Split(in.Name, "/")
		name := msgdef.Name{Package: words[0], Kind: msgdef.Kind(words[1]), Type: words[2]}
		for _, layout := range in.Layouts {
			if layout.Distros.Has(d) {
				s.entries[name] = entry{layout.Definition, in.Parts}
			}
		}
	}
	return s
}

// Find implements msgdef.Source.
func (s *Source) Find(name msgdef.Name) (*msgdef.Interface, error) {
	e, ok := s.entries[name]
	if !ok {
		return nil, nil
	}
	return msgdef.Parse(name, name.String(), e.definition)
}

// List implements msgdef.Source.
func (s *Source) List(pkg string) []msgdef.Name {
	return slices.DeleteFunc(s.Names(), func(name msgdef.Name) bool { return name.Package != pkg })
}

// Names returns every interface, in order.
func (s *Source) Names() []msgdef.Name {
	return slices.SortedFunc(maps.Keys(s.entries), msgdef.Name.Compare)
}

// Structs returns the generated struct of each part of an interface, or nil.
func (s *Source) Structs(name msgdef.Name) []reflect.Type { return s.entries[name].parts }
