package msgs_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/cdr"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

type codec interface {
	EncodeCDR(*cdr.Encoder)
	DecodeCDR(*cdr.Decoder)
}

// row is a recorded value of a generated type.
type row struct {
	Type    string
	Value   map[string]json.RawMessage
	CDR     string
	distro  distro.Distro
	goType  reflect.Type
	payload []byte
}

// rows returns the recordings, and checks that they cover every generated type.
func rows(t testing.TB) (all []row) {
	suffixes := map[int][]string{1: {""}, 2: {"_Request", "_Response"}, 3: {"_Goal", "_Result", "_Feedback"}}
	for _, d := range distro.All() {
		uncovered := map[string]reflect.Type{}
		for _, in := range msgs.Catalog() {
			for _, layout := range in.Layouts {
				for i, suffix := range suffixes[len(in.Parts)] {
					if layout.Distros.Has(d) {
						uncovered[in.Name+suffix] = in.Parts[i]
					}
				}
			}
		}
		text, err := os.ReadFile("testdata/" + d.String() + ".jsonl")
		require.NoError(t, err)
		for line := range strings.Lines(string(text)) {
			r := row{distro: d}
			require.NoError(t, json.Unmarshal([]byte(line), &r))
			r.payload, err = hex.DecodeString(r.CDR)
			require.NoError(t, err)
			if r.goType = uncovered[r.Type]; r.goType != nil {
				all = append(all, r)
			}
			delete(uncovered, r.Type)
		}
		require.Empty(t, uncovered, d)
	}
	return all
}

func (r row) new() codec { return reflect.New(r.goType).Interface().(codec) }

func (r row) decode(payload []byte, v codec) error {
	var d cdr.Decoder
	d.Reset(r.distro, payload)
	v.DecodeCDR(&d)
	return d.Err()
}

func (r row) encode(t testing.TB, v codec) []byte {
	var e cdr.Encoder
	e.Reset(r.distro)
	v.EncodeCDR(&e)
	require.NoError(t, e.Err())
	return e.Bytes()
}

// fill writes the recorded fields over v.
func (r row) fill(t testing.TB, v codec) {
	fields := map[string]json.RawMessage{}
	for name, value := range r.Value {
		// A field whose type has changed has a member for each type.
		for member := range r.goType.Fields() {
			if tag := member.Tag.Get("json"); strings.HasPrefix(tag, name+"_list") && decodeJSON(value, reflect.New(member.Type).Interface()) == nil {
				name = tag
			}
		}
		fields[name] = value
	}
	text, err := json.Marshal(fields)
	require.NoError(t, err)
	require.NoError(t, decodeJSON(text, v))
}

func decodeJSON(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func equal(a, b codec) bool {
	return reflect.ValueOf(a).MethodByName("Equal").Call([]reflect.Value{reflect.ValueOf(b)})[0].Bool()
}

func TestRecordedValuesMatchTheirBytes(t *testing.T) {
	for _, r := range rows(t) {
		t.Run(r.distro.String()+"/"+r.Type, func(t *testing.T) {
			recorded := r.new()
			r.fill(t, recorded)
			assert.Equal(t, r.payload, r.encode(t, recorded))

			// Fields of other distributions get defaults, so want starts from the decoded value too.
			got, want := r.new(), r.new()
			require.NoError(t, r.decode(r.payload, got))
			require.NoError(t, r.decode(append(r.payload, 0, 0, 0), want), "padding")
			r.fill(t, want)
			assert.True(t, equal(got, want), "got %+v, want %+v", got, want)
			assert.Equal(t, r.payload, r.encode(t, got))
		})
	}
}

func TestEveryCutPayloadIsAnError(t *testing.T) {
	for _, r := range rows(t) {
		for n := range r.payload {
			require.ErrorIs(t, r.decode(r.payload[:n], r.new()), cdr.ErrShort, "%s %s cut to %d", r.distro, r.Type, n)
		}
	}
}

func TestDecodingLeavesNothingOfAnotherDistribution(t *testing.T) {
	reused := map[reflect.Type]codec{}
	all := rows(t)
	for i := range all {
		r := all[len(all)-1-i] // newest first, since fields are mostly added
		if reused[r.goType] == nil {
			reused[r.goType] = r.new()
		}
		fresh := r.new()
		require.NoError(t, r.decode(r.payload, fresh))
		require.NoError(t, r.decode(r.payload, reused[r.goType]))
		assert.True(t, equal(fresh, reused[r.goType]), "%s %s", r.distro, r.Type)
	}
}

func FuzzDecode(f *testing.F) {
	all := rows(f)
	for i, r := range all {
		f.Add(uint(i), r.payload)
	}
	f.Fuzz(func(t *testing.T, index uint, payload []byte) {
		r := all[index%uint(len(all))]
		first, second := r.new(), r.new()
		if r.decode(payload, first) != nil {
			return
		}
		clean := r.encode(t, first)
		require.NoError(t, r.decode(clean, second))
		require.Equal(t, clean, r.encode(t, second))
	})
}
