// Package dynamic makes ROS 2 types at run time from .msg, .srv and .action
// files, with no compiler.
//
// A value lives in an ordinary Go struct. Where msgs/ has a struct for the same
// definition, it is that one: a PoseStamped field of a user's action is a
// geometry_msgs.PoseStamped, and passes to and from other nodes as it is.
package dynamic

import (
	"fmt"
	"slices"
	"sync"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
	"github.com/bt-navigator/bt_navigator/internal/shipped"
	"github.com/bt-navigator/bt_navigator/pkg/ros/cdr"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// Config says where definitions are. The first place that has one wins: Folders,
// then the ROS install, then the definitions behind msgs/.
type Config struct {
	Distro distro.Distro
	// Folders are package folders, each with msg, srv or action folders in it.
	Folders []string
	// Getenv gives AMENT_PREFIX_PATH and ROS_DISTRO. An install of another
	// distribution than Distro only adds types. With nil, no install is read.
	Getenv func(string) string
}

// Library makes the types of one distribution. It is safe for concurrent use.
type Library struct {
	distro      distro.Distro
	definitions *msgdef.Library
	shipped     *shipped.Source
	messages    map[msgdef.Name]*Type
	loaded      map[msgdef.Name]*loaded
	mu          sync.Mutex
}

// NewLibrary returns a library. It reads a definition when it is first asked for.
func NewLibrary(c Config) (*Library, error) {
	if !slices.Contains(distro.All(), c.Distro) {
		return nil, fmt.Errorf("types depend on the ROS distribution, and it is %s", c.Distro)
	}
	var folders []msgdef.Source
	for _, path := range c.Folders {
		folder, err := msgdef.OpenFolder(path)
		if err != nil {
			return nil, err
		}
		folders = append(folders, folder)
	}
	l := &Library{distro: c.Distro, shipped: shipped.For(c.Distro), messages: map[msgdef.Name]*Type{}, loaded: map[msgdef.Name]*loaded{}}
	others := []msgdef.Source{l.shipped, scalars{}}
	if c.Getenv != nil {
		installed := msgdef.Installed(c.Getenv("AMENT_PREFIX_PATH"))
		if sourced, err := distro.Parse(c.Getenv("ROS_DISTRO")); err == nil && sourced != c.Distro {
			others = append(others, installed...)
		} else {
			others = append(installed, others...)
		}
	}
	l.definitions = msgdef.NewLibrary(append(folders, others...)...)
	return l, nil
}

// Message returns the type named "package/msg/Type" or "package/Type".
func (l *Library) Message(name string) (rosidl.Message[Value], error) {
	in, err := l.load(name, msgdef.Msg)
	if err != nil {
		return rosidl.Message[Value]{}, err
	}
	return in.part(0, ""), nil
}

// Service returns the type named "package/srv/Type" or "package/Type".
func (l *Library) Service(name string) (rosidl.Service[Value, Value], error) {
	in, err := l.load(name, msgdef.Srv)
	if err != nil {
		return rosidl.Service[Value, Value]{}, err
	}
	return rosidl.Service[Value, Value]{Info: in.info(""), Request: in.part(0, "_Request"), Response: in.part(1, "_Response")}, nil
}

// Action returns the type named "package/action/Type" or "package/Type".
func (l *Library) Action(name string) (rosidl.Action[Value, Value, Value], error) {
	in, err := l.load(name, msgdef.Action)
	if err != nil {
		return rosidl.Action[Value, Value, Value]{}, err
	}
	return rosidl.Action[Value, Value, Value]{
		Info:     in.info(""),
		Goal:     in.part(0, "_Goal"),
		Result:   in.part(1, "_Result"),
		Feedback: in.part(2, "_Feedback"),
		Codes:    msgdef.ErrorCodes(in.definition),
		Wrappers: rosidl.WrapperHashes{
			SendGoal:          in.info("_SendGoal").Hashes,
			SendGoalRequest:   in.info("_SendGoal_Request").Hashes,
			SendGoalResponse:  in.info("_SendGoal_Response").Hashes,
			GetResult:         in.info("_GetResult").Hashes,
			GetResultRequest:  in.info("_GetResult_Request").Hashes,
			GetResultResponse: in.info("_GetResult_Response").Hashes,
			FeedbackMessage:   in.info("_FeedbackMessage").Hashes,
		},
	}, nil
}

// loaded is an interface with its types made.
type loaded struct {
	definition *msgdef.Interface
	name       msgdef.Name
	distro     distro.Distro
	hashes     map[string]string
	parts      []*Type
}

func (l *Library) load(text string, kind msgdef.Kind) (*loaded, error) {
	name, err := msgdef.ParseName(text, kind)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if in := l.loaded[name]; in != nil {
		return in, nil
	}
	definition, err := l.definitions.Load(name)
	if err != nil {
		return nil, err
	}
	in := &loaded{definition: definition, name: name, distro: l.distro}
	if l.distro >= distro.Jazzy {
		if in.hashes, err = l.definitions.Hashes(definition); err != nil {
			return nil, err
		}
	}
	for part, message := range definition.Parts {
		in.parts = append(in.parts, l.messageType(message, name, part))
	}
	l.loaded[name] = in
	return in, nil
}

func (in *loaded) info(suffix string) rosidl.Info {
	info := rosidl.Info{Name: in.name.With(suffix).String(), Distros: distro.SetOf(in.distro)}
	info.Hashes[in.distro] = in.hashes[suffix]
	return info
}

func (in *loaded) part(index int, suffix string) rosidl.Message[Value] {
	t := in.parts[index]
	return rosidl.Message[Value]{
		Info: in.info(suffix),
		New:  t.New,
		Encode: func(v *Value, e *cdr.Encoder) {
			switch {
			case v.t == nil:
				t.encode(t.New().v, e)
			case v.t.goType != t.goType:
				e.Fail(fmt.Errorf("the value is a %s", v.t))
			default:
				t.encode(v.v, e)
			}
		},
		Decode: func(v *Value, d *cdr.Decoder) {
			if v.t != t {
				*v = t.New()
			}
			t.decode(v.v, d)
		},
	}
}
