package msggen

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
)

var (
	initialisms = []string{"CPU", "GPS", "ID", "IMU", "IP", "JSON", "RGB", "TF", "UID", "URI", "URL", "UUID", "XML"}
	wordStart   = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)
)

// camelCase turns frame_id into FrameID, and TF_ERROR into TFError.
func camelCase(name string) string {
	var b strings.Builder
	for word := range strings.SplitSeq(strings.ToUpper(name), "_") {
		if slices.Contains(initialisms, word) {
			b.WriteString(word)
		} else {
			b.WriteString(word[:1] + strings.ToLower(word[1:]))
		}
	}
	return b.String()
}

// fieldName is camelCase, but steps aside for the generated method Equal.
func fieldName(name string) string {
	if name == "equal" {
		return "EqualField"
	}
	return camelCase(name)
}

// structName turns Spin_Goal into SpinGoal.
func structName(name msgdef.Name) string { return strings.ReplaceAll(name.Type, "_", "") }

// descriptorName names the function that returns an interface's descriptor.
// Beside a message named FooType, the one for Foo is FooMsgType.
func descriptorName(v version) string {
	switch name := v.Name; {
	case name.Kind == msgdef.Srv:
		return name.Type + "Service"
	case name.Kind == msgdef.Action:
		return name.Type + "Action"
	case slices.Contains(v.library.List(name.Package), name.With("Type")):
		return name.Type + "MsgType"
	default:
		return name.Type + "Type"
	}
}

// fileName ends with the kind, so that Go never takes MoveArm for a file for
// one architecture, or SelfTest for a test.
func fileName(name msgdef.Name) string {
	return strings.ToLower(wordStart.ReplaceAllString(name.Type, "$1${3}_$2$4")) + "_" + string(name.Kind) + ".go"
}
