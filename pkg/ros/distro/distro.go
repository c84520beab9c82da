// Package distro names the ROS 2 distributions that bt_navigator speaks.
//
// A message can have another layout in each of them under the same name, so
// nothing here guesses: the zero Distro means that none was named.
package distro

import (
	"fmt"
	"strings"
)

// Distro is a ROS 2 distribution. Later ones compare greater.
type Distro uint8

// The supported distributions, oldest first.
const (
	Humble Distro = iota + 1
	Jazzy
	Kilted
	Lyrical
)

// All returns the supported distributions, oldest first.
func All() []Distro { return []Distro{Humble, Jazzy, Kilted, Lyrical} }

// Parse reads a name as ROS_DISTRO holds it.
func Parse(name string) (Distro, error) {
	for _, d := range All() {
		if strings.EqualFold(name, d.String()) {
			return d, nil
		}
	}
	return 0, fmt.Errorf("unsupported ROS distribution %q: use humble, jazzy, kilted or lyrical", name)
}

// String returns the name as ROS_DISTRO holds it.
func (d Distro) String() string {
	switch d {
	case Humble:
		return "humble"
	case Jazzy:
		return "jazzy"
	case Kilted:
		return "kilted"
	case Lyrical:
		return "lyrical"
	default:
		return "unnamed"
	}
}

// Set is a set of distributions.
type Set uint8

// SetOf returns the set of the given distributions.
func SetOf(members ...Distro) Set {
	var s Set
	for _, d := range members {
		s |= 1 << d
	}
	return s
}

// Has reports whether d is in the set.
func (s Set) Has(d Distro) bool { return s&(1<<d) != 0 }
