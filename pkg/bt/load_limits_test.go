package bt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// chain returns the trees T0 to T<length>, each of which calls the next that many times, and the last is leaf.
func chain(length, calls int, attributes, leaf string) string {
	var trees strings.Builder
	for i := range length {
		call := fmt.Sprintf(`<SubTree ID="T%d" %s/>`, i+1, attributes)
		trees.WriteString(subtree(fmt.Sprint("T", i), `<Sequence>`+strings.Repeat(call, calls)+`</Sequence>`))
	}
	return trees.String() + subtree(fmt.Sprint("T", length), leaf)
}

func numbered(format string, count int) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

func TestLimitsAreFoundWithoutExpandingAnything(t *testing.T) {
	variables := `<Script code="` + numbered("v%d ", 9000) + `"/>`
	for _, c := range []struct{ trees, want string }{
		{chain(100, 2, "", `<Sync/>`), "more than 200000 nodes"},
		{chain(5000, 1, "", `<Sync/>`), "more than 1024 nodes deep"},
		{chain(9, 2, "", variables), "more than 2000000 ports and variables"},
		{chain(300, 1, `_autoremap="true"`, variables), "more than 2000000 ports and variables"},
		{subtree("T0", `<Script code="`+strings.Repeat("1 ", 40_000)+`"/>`), "the limit is 65536"},
		{`<TreeNodesModel><Action ID="A">` + numbered(`<input_port name="p%d"/>`, 257) + `</Action></TreeNodesModel>`, "more than 256 ports"},
	} {
		assert.ErrorContains(t, newFixture(t).loadError(`<SubTree ID="T0"/>`, c.trees), c.want)
	}
}

func TestTheDeepestTreeRuns(t *testing.T) {
	nested := func(depth int) string {
		return strings.Repeat(`<ForceSuccess>`, depth-1) + `<AlwaysSuccess/>` + strings.Repeat(`</ForceSuccess>`, depth-1)
	}
	f := newFixture(t)
	f.load(nested(bt.MaxDepth)).tick(bt.Success)
	f.load(`<SubTree ID="T0"/>`, chain(bt.MaxExpandedDepth/2-1, 1, "", `<AlwaysSuccess/>`)).tick(bt.Success)
	assert.ErrorContains(t, f.loadError(nested(bt.MaxDepth+1)), "nested more than 256 deep")
}
