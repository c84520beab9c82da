package dynamic

import (
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
)

// scalars is a msgdef.Source of the std_msgs that wrap one number.
// Robots signal with them, so trees need them where there is no ROS install.
type scalars struct{}

func (scalars) List(pkg string) (names []msgdef.Name) {
	if pkg != "std_msgs" {
		return nil
	}
	for typ := range strings.FieldsSeq("Byte Char Float32 Float64 Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64") {
		names = append(names, msgdef.Name{Package: pkg, Kind: msgdef.Msg, Type: typ})
	}
	return names
}

func (s scalars) Find(name msgdef.Name) (*msgdef.Interface, error) {
	if !slices.Contains(s.List(name.Package), name) {
		return nil, nil
	}
	return msgdef.Parse(name, name.String(), strings.ToLower(name.Type)+" data")
}
