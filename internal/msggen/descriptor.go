package msggen

import (
	"fmt"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// descriptor writes the function that returns an interface's rosidl value.
type descriptor struct {
	*file
	name     msgdef.Name
	function string
	present  []distro.Distro
	hashes   map[distro.Distro]map[string]string
}

func (f *file) writeDescriptor(versions []version) (err error) {
	d := descriptor{file: f, name: versions[0].Name, function: descriptorName(versions[0]), hashes: map[distro.Distro]map[string]string{}}
	for _, v := range versions {
		d.present = append(d.present, v.distro)
		if v.distro >= distro.Jazzy {
			if d.hashes[v.distro], err = v.library.Hashes(v.Interface); err != nil {
				return err
			}
		}
	}
	f.use(module + "/pkg/ros/rosidl")
	switch d.name.Kind {
	case msgdef.Msg:
		d.open("rosidl.Message[%s]")
		d.writeMessageFields("")
	case msgdef.Srv:
		d.open("rosidl.Service[%[1]sRequest, %[1]sResponse]")
		d.writeParts("Request", "Response")
	case msgdef.Action:
		d.open("rosidl.Action[%[1]sGoal, %[1]sFeedback, %[1]sResult]")
		d.writeParts("Goal", "Feedback", "Result")
		d.writeWrappers()
		d.writeErrorCodes(versions)
	}
	f.linef("}\n}\n")
	return nil
}

func (d descriptor) writeErrorCodes(versions []version) {
	actions := make([]*msgdef.Interface, len(versions))
	for i, v := range versions {
		actions[i] = v.Interface
	}
	if c := msgdef.ErrorCodes(actions...); c != (rosidl.ErrorCodes{}) {
		d.linef("Codes: rosidl.ErrorCodes{Unknown: %d, Timeout: %d, GoalRejected: %d, SendGoalFailure: %d},",
			c.Unknown, c.Timeout, c.GoalRejected, c.SendGoalFailure)
	}
}

func (d descriptor) open(typeFormat string) {
	d.linef("// %s describes %s.", d.function, d.name)
	d.linef("func %s() %[2]s {\nreturn %[2]s{", d.function, fmt.Sprintf(typeFormat, d.name.Type))
}

func (d descriptor) writeParts(parts ...string) {
	d.writeInfo("")
	for _, part := range parts {
		d.linef("%[1]s: rosidl.Message[%[2]s%[1]s]{", part, d.name.Type)
		d.writeMessageFields("_" + part)
		d.linef("},")
	}
}

func (d descriptor) writeMessageFields(suffix string) {
	d.writeInfo(suffix)
	d.linef("Encode: (*%[1]s).EncodeCDR,\nDecode: (*%[1]s).DecodeCDR,\nNew: New%[1]s,", structName(d.name.With(suffix)))
}

func (d descriptor) writeInfo(suffix string) {
	d.linef("Info: rosidl.Info{\nName: %q,\nDistros: distro.SetOf(%s),", d.name.With(suffix), d.distros(d.present))
	d.writeHashes("Hashes", suffix)
	d.linef("},")
}

func (d descriptor) writeWrappers() {
	d.linef("Wrappers: rosidl.WrapperHashes{")
	for _, suffix := range []string{
		"_SendGoal", "_SendGoal_Request", "_SendGoal_Response",
		"_GetResult", "_GetResult_Request", "_GetResult_Response", "_FeedbackMessage",
	} {
		d.writeHashes(strings.ReplaceAll(suffix, "_", ""), suffix)
	}
	d.linef("},")
}

func (d descriptor) writeHashes(field, suffix string) {
	d.linef("%s: rosidl.Hashes{", field)
	previous := ""
	for _, present := range d.present {
		if hash := d.hashes[present][suffix]; hash != previous {
			d.linef("%s: %q,", d.distros([]distro.Distro{present}), hash)
			previous = hash
		}
	}
	d.linef("},")
}
