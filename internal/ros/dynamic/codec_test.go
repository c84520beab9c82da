package dynamic

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/msggen/samples/sample_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

func marshal[T any](t testing.TB, typ rosidl.Message[T], v T) []byte {
	payload, err := typ.Marshal(distro.Jazzy, &v)
	require.NoError(t, err)
	return payload
}

func TestDefaultsMatchTheGeneratedOnes(t *testing.T) {
	want, typ := marshal(t, sample_msgs.EverythingType(), sample_msgs.NewEverything()), everything(t)
	assert.Equal(t, want, marshal(t, typ, typ.New()))
	assert.Equal(t, want, marshal(t, typ, Value{}))
	assert.Equal(t, []string{"a,b", "c"}, get(t, typ.New(), "words"))
	assert.Equal(t, int32(5), get(t, typ.New(), "twins[1].weight"))
}

func TestEncodingAnotherTypeIsAnError(t *testing.T) {
	part, err := everything(t).New().Field("twins[0]")
	require.NoError(t, err)
	_, err = everything(t).Marshal(distro.Jazzy, &part)
	assert.ErrorContains(t, err, "the value is a sample_msgs/msg/Part")
}

// The two codecs share no code above package cdr, and must agree on every payload.
func FuzzCodecAgreesWithTheGeneratedOne(f *testing.F) {
	typ, generated := everything(f), sample_msgs.EverythingType()
	full := sample_msgs.NewEverything()
	f.Add(marshal(f, generated, full))
	full.Small, full.Medium, full.Count, full.Octet, full.ShortWide = -2, -3, 4, 5, "é"
	full.Blob, full.Switches, full.Parts = []byte{1, 2, 3}, []bool{true, false}, []sample_msgs.Part{{Label: "x"}}
	f.Add(marshal(f, generated, full))
	f.Add(marshal(f, generated, full)[:90])

	var got Value // reused, as a subscription does
	f.Fuzz(func(t *testing.T, payload []byte) {
		var want sample_msgs.Everything
		if err := generated.Unmarshal(distro.Jazzy, payload, &want); err != nil {
			require.EqualError(t, typ.Unmarshal(distro.Jazzy, payload, &got), err.Error())
			return
		}
		require.NoError(t, typ.Unmarshal(distro.Jazzy, payload, &got))
		want.Ratio = float32(float64(want.Ratio)) // reflection quietens a signalling NaN
		require.Equal(t, marshal(t, generated, want), marshal(t, typ, got))
	})
}
