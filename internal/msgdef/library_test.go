package msgdef

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func libraryOf(t *testing.T, files map[string]string) *Library {
	dir, tree := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	require.NoError(t, os.CopyFS(dir, tree))
	return NewLibrary(Share(dir))
}

func TestFilesReadAsEditorsSaveThem(t *testing.T) {
	l := libraryOf(t, map[string]string{
		"p/msg/Bom.msg":   "\xef\xbb\xbfbool a\r\n",
		"p/msg/Wide.msg":  "\xff\xfeb\x00o\x00o\x00l\x00 \x00a\x00",
		"p/msg/Latin.msg": "bool a # 90\xb0",
	})
	require.Len(t, l.List("p"), 3)
	for _, name := range l.List("p") {
		in, err := l.Load(name)
		require.NoError(t, err)
		assert.Equal(t, "bool a\n", in.String())
	}
}

func TestLoadRefusesTypesThatCannotBeBuilt(t *testing.T) {
	l := libraryOf(t, map[string]string{
		"p/msg/Hen.msg":  "Egg[] eggs",
		"p/msg/Egg.msg":  "\nHen hen",
		"p/msg/Huge.msg": "Row[100000] rows",
		"p/msg/Row.msg":  "float64[100000] cells",
	})
	for name, want := range map[string]string{
		"Hen":  "Egg.msg:2: p/msg/Hen contains itself",
		"Huge": "Huge.msg:1: field rows makes every p/msg/Huge larger than 64 MiB",
		"Hugo": "unknown type p/msg/Hugo; did you mean p/msg/Huge?",
	} {
		_, err := l.Load(Name{"p", Msg, name})
		assert.ErrorContains(t, err, want)
	}
}

// The expected hashes are those that ROS 2 Jazzy announces for these types.
func TestHashesMatchROS(t *testing.T) {
	l := libraryOf(t, map[string]string{
		"builtin_interfaces/msg/Time.msg":            "int32 sec\nuint32 nanosec",
		"unique_identifier_msgs/msg/UUID.msg":        "uint8[16] uuid",
		"service_msgs/msg/ServiceEventInfo.msg":      "uint8 event_type\nbuiltin_interfaces/Time stamp\nchar[16] client_gid\nint64 sequence_number",
		"example_interfaces/srv/SetBool.srv":         "bool data\n---\nbool success\nstring message",
		"example_interfaces/action/Fibonacci.action": "int32 order\n---\nint32[] sequence\n---\nint32[] sequence",
	})
	fibonacci := Name{"example_interfaces", Action, "Fibonacci"}
	for _, c := range []struct {
		name         Name
		suffix, want string
	}{
		{Name{"service_msgs", Msg, "ServiceEventInfo"}, "", "41bcbbe07a75c9b52bc96bfd5c24d7f0fc0a08c0cb7921b3373c5732345a6f45"},
		{Name{"example_interfaces", Srv, "SetBool"}, "", "a69782e5631b12e15c8e218410de1685bbf13e382718295adad14037a24afbe8"},
		{fibonacci, "_SendGoal", "d1a57fb2a4afe8c21e34fb10db206f16ce6729b28531141472df92277c55b557"},
		{fibonacci, "_FeedbackMessage", "c1de71afd52e49a89c53d8262366884185bc0a02f78ce051c4e46b0a7fe59bb2"},
	} {
		in, err := l.Load(c.name)
		require.NoError(t, err)
		hashes, err := l.Hashes(in)
		require.NoError(t, err)
		assert.Equal(t, "RIHS01_"+c.want, hashes[c.suffix], c.name.With(c.suffix))
	}
}
