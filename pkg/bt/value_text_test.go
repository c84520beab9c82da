package bt_test

import (
	"fmt"
	"math"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

type colour uint8

func parsePose(text string) (p pose, err error) {
	_, err = fmt.Sscanf(text, "%f,%f", &p.X, &p.Y)
	return p, err
}

func literal[T any](t *testing.T, text string) (T, error) {
	f := newFixture(t)
	p := addPorts[T](f, "Copy")
	bt.RegisterType(f.registry, "Pose", parsePose)
	if _, err := f.registry.LoadText(document(`<Copy in='`+text+`'/>`), f.options); err != nil {
		var zero T
		return zero, err
	}
	return p.In.Get()
}

func reads[T any](t *testing.T, text string, want T) {
	t.Helper()
	got, err := literal[T](t, text)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func refuses[T any](t *testing.T, text, message string) {
	t.Helper()
	_, err := literal[T](t, text)
	assert.ErrorContains(t, err, "tree.xml:2:7: bad value for the port in of Copy: "+message)
}

func TestLiterals(t *testing.T) {
	reads(t, " -128 ", int8(-128))
	reads(t, "3.0", uint16(3))
	reads(t, "18446744073709551615", uint64(math.MaxUint64))
	reads(t, "0.1", float32(0.1))
	reads(t, "BLUE", colour(3))
	reads(t, "250ms", 250*time.Millisecond)
	reads(t, "SKIPPED", bt.Skipped)
	reads(t, "json:[1]", "json:[1]")
	reads[any](t, "7", "7")
	reads(t, "1; 2.5;", []float64{1, 2.5})
	reads(t, "a;;b", []string{"a", "", "b"})
	reads(t, "json:[true]", []bool{true})
	reads(t, "1,2", pose{X: 1, Y: 2})
	reads(t, "1,2;3,4", []pose{{X: 1, Y: 2}, {X: 3, Y: 4}})
	reads(t, `json:{"x":1,"trail":[2]}`, pose{X: 1, Trail: []int{2}})
	reads(t, `json:[{"__type":"Pose","y":2}]`, []pose{{Y: 2}})
	reads(t, `json:[9007199254740993]`, []int64{9007199254740993})
}

func TestBadLiterals(t *testing.T) {
	refuses[int8](t, "128", "128 does not fit in int8_t")
	refuses[uint32](t, "-1", "-1 does not fit in unsigned int")
	refuses[int64](t, "9007199254740993.0", `"9007199254740993.0" is not a whole number`)
	refuses[int](t, "1_000", `"1_000" is not a whole number`)
	refuses[float64](t, "1,5", `"1,5" is not a number`)
	refuses[float32](t, "1e39", `"1e39" is not a number`)
	refuses[bool](t, "yes", `"yes" is not true or false`)
	refuses[time.Duration](t, "250", "time: missing unit")
	refuses[[]int](t, "1;x", `item 2: "x" is not a whole number`)
	refuses[pose](t, "json:{", "bad JSON for Pose")
	refuses[pose](t, `json:{"x":1}}`, "bad JSON for Pose")
	refuses[pose](t, `json:{"x":1,"why":2}`, `bad JSON for Pose: json: unknown field "why"`)
	refuses[struct{}](t, "x", "struct {} has no text form")
}

func TestAParserThatPanicsIsALoadError(t *testing.T) {
	f := newFixture(t)
	addPorts[pose](f, "Copy")
	bt.RegisterType(f.registry, "Pose", func(string) (pose, error) { panic("oops") })
	assert.ErrorContains(t, f.loadError(`<Copy in="1"/>`), "panic: oops")
}

func TestNumbersSurviveBeingText(t *testing.T) {
	blackboard := bt.NewBlackboard()
	for seed := range 200 {
		i, f := rapid.Int64().Example(seed), rapid.Float64().Example(seed)
		require.NoError(t, blackboard.SetText("i", strconv.FormatInt(i, 10)))
		require.NoError(t, blackboard.SetText("f", strconv.FormatFloat(f, 'g', -1, 64)))
		assert.Equal(t, i, get[int64](t, blackboard, "i"))
		assert.Equal(t, math.Float64bits(f), math.Float64bits(get[float64](t, blackboard, "f")))
	}
}
