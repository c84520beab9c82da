package cdr

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func decoderOf(t *testing.T, spacedHex string) *Decoder {
	payload, err := hex.DecodeString(strings.ReplaceAll(spacedHex, " ", ""))
	require.NoError(t, err)
	d := new(Decoder)
	d.Reset(distro.Jazzy, payload)
	return d
}

const (
	little = "00010000 01 00 feff 04030201 ff 00000000000000 000000000000f83f 03000000 686900 00 02000000 3dd80000 00de0000"
	big    = "00000000 01 00 fffe 01020304 ff 00000000000000 3ff8000000000000 00000003 686900 00 00000002 0000d83d 0000de00"
)

func TestEncoderAlignsFromTheEndOfTheHeader(t *testing.T) {
	var e Encoder
	e.Reset(distro.Jazzy)
	e.Bool(true)
	e.Int16(-2)
	e.Uint32(0x01020304)
	e.Int8(-1)
	e.Float64(1.5)
	e.String("hi", 2)
	e.WString("😀", 2)
	require.NoError(t, e.Err())
	assert.Equal(t, strings.ReplaceAll(little, " ", ""), hex.EncodeToString(e.Bytes()))
}

func TestDecoderReadsBothByteOrders(t *testing.T) {
	for _, payload := range []string{little, big} {
		d := decoderOf(t, payload)
		got := []any{d.Bool(), d.Int16(), d.Uint32(), d.Int8(), d.Float64(), d.String("", 2), d.WString(2)}
		require.NoError(t, d.Err())
		assert.Equal(t, []any{true, int16(-2), uint32(0x01020304), int8(-1), 1.5, "hi", "😀"}, got)
	}
}

func TestDecoderRefusesCorruptPayloads(t *testing.T) {
	readString := func(d *Decoder) { d.String("", 2) }
	for _, c := range []struct {
		payload string
		read    func(*Decoder)
		want    string
	}{
		{"0001", readString, "cut short"},
		{"00070000 00000000", readString, "not plain CDR: it starts with 00 07"},
		{"00010000 02", func(d *Decoder) { d.Bool() }, "a bool holds 2"},
		{"00010000 ffffffff 00", readString, "cut short"},
		{"00010000 02000000 6869", readString, "no terminator"},
		{"00010000 04000000 68696900", readString, "string of length 3 exceeds its bound of 2"},
		{"00010000 ffffff7f 00000000", func(d *Decoder) { d.WString(Unbounded) }, "cut short"},
		{"00010000 00000020 00000000", func(d *Decoder) { assert.Zero(t, d.Length(8, Unbounded)) }, "cut short"},
		{"00010000 02000000 0000", func(d *Decoder) { d.Length(1, 1) }, "sequence of length 2 exceeds its bound of 1"},
	} {
		d := decoderOf(t, c.payload)
		c.read(d)
		assert.Zero(t, d.Uint8(), "reads after an error")
		assert.ErrorContains(t, d.Err(), c.want, c.payload)
	}
}

func TestAnEmptyStringMayLackItsTerminator(t *testing.T) {
	d := decoderOf(t, "00010000 00000000")
	assert.Empty(t, d.String("old", Unbounded))
	assert.NoError(t, d.Err())
}

func TestEncoderKeepsItsFirstErrorUntilReset(t *testing.T) {
	var e Encoder
	e.Reset(distro.Jazzy)
	e.String("abc", 2)
	e.Length(3, 1)
	require.EqualError(t, e.Err(), "a string of length 3 exceeds its bound of 2")
	e.Reset(distro.Humble)
	assert.NoError(t, e.Err())
	assert.Equal(t, []byte{0, 1, 0, 0}, e.Bytes())
}

func TestResizeKeepsStorage(t *testing.T) {
	s := []int{1, 2, 3}
	assert.Same(t, &s[2], &Resize(s[:1], 3)[2])
	assert.Equal(t, []int{1, 2, 3, 0}, Resize(s[:1], 4))
	assert.Nil(t, Resize([]int(nil), 0))
}
