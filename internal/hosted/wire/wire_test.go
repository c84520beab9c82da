package wire_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

func samples() []wire.Message {
	return []wire.Message{
		&wire.Hello{Version: 300},
		&wire.Library{Nodes: []wire.Manifest{{ID: "Scan", Kind: bt.KindControl, Ports: []wire.Port{{Name: "a", Direction: bt.Output}}}}, Enums: []wire.Enum{{Name: "RED", Value: 1}}},
		&wire.Start{Node: "n", Parameters: [][]byte{{0, 1}}, FilterDuration: 300},
		&wire.Construct{Node: 1, Ports: []wire.Attribute{{Name: "a", Text: "{b}"}}, Keys: []string{"b"}},
		&wire.Call{Verb: wire.Resume, Children: []bt.Status{bt.Running}, Changes: []wire.Change{{Key: "b", Version: 1 << 40, Differs: true}}},
		&wire.Step{Reads: []string{"a\x00"}, Writes: []wire.Write{{Key: "b", Value: wire.Value{Type: "t", Data: []byte{1}}}}},
		&wire.Fetch{Key: "b"}, &wire.Goal{ID: [16]byte{15: 1}}, &wire.Answer{Yes: true}, &wire.Keep{Handles: []uint64{1}}, &wire.Wake{},
	}
}

func TestMessageIsReadOnlyOnceItIsWhole(t *testing.T) {
	for _, m := range samples() {
		frame := wire.Append(nil, m)
		for size := range frame {
			got, _, err := wire.Next(frame[:size])
			require.NoError(t, err)
			require.Nil(t, got)
		}
		got, rest, err := wire.Next(append(frame, 7))
		require.NoError(t, err)
		assert.Equal(t, m, got)
		assert.Equal(t, []byte{7}, rest)
	}
}

func TestBadFrames(t *testing.T) {
	for frame, want := range map[string]string{
		"\x00\x00\x00\x00": "claims to have 0 bytes", "\x01\x00\x00\x00\x63": "no message of kind 99",
		"\x01\x00\x00\x00\x01": "cut short", "\x03\x00\x00\x00\x01\x01\x01": "too long", "\x02\x00\x00\x00\x02\x7f": "cut short",
	} {
		_, _, err := wire.Next([]byte(frame))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzNext(f *testing.F) {
	for _, m := range samples() {
		f.Add(wire.Append(nil, m))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		if m, _, _ := wire.Next(stream); m != nil {
			again, _, err := wire.Next(wire.Append(nil, m))
			require.NoError(t, err)
			assert.Equal(t, m, again)
		}
	})
}
