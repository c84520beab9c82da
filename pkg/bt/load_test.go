package bt_test

import (
	"errors"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

func TestTheOnlyTreeOutsideIncludesIsTheMainOne(t *testing.T) {
	f := newFixture(t)
	f.options.XML.FS = fstest.MapFS{
		"main.xml": {Data: []byte(`<root><include path="lib.xml"/>` + subtree("Top", `<SubTree ID="Lib"/>`) + `</root>`)},
		"lib.xml":  {Data: []byte(`<root>` + subtree("Lib", `<Sync name="s"/>`) + `</root>`)},
	}
	var err error
	f.tree, err = f.registry.LoadFile("main.xml", f.options)
	require.NoError(t, err)
	f.tick(bt.Success, "s.tick=S")
}

// FuzzLoad holds that no document panics or hangs the engine, that Build accepts only what Check does,
// and that a halt leaves nothing running.
func FuzzLoad(f *testing.F) {
	sub := subtree("Sub", `<Sequence><Count n="{a}"/><UnsetBlackboard key="b"/><SetBlackboard output_key="@c" value="{b}"/></Sequence>`)
	for _, body := range []string{
		`<ReactiveSequence><Script code="a := 1; b := 'x' .. a"/><Act plan="RS" _while="a &lt; 2" _onHalted="a += 1"/></ReactiveSequence>`,
		`<Parallel><SubTree ID="Sub" a="{x}" b="2" _autoremap="true"/><Timeout msec="1"><Act plan="R"/></Timeout></Parallel>`,
		`<SequenceStar><SubTreePlus ID="Sub" __autoremap="1" a="1"/><Action ID="Sub"/><Repeat num_cycles="-1"><Sync/></Repeat></SequenceStar>`,
		`<TryCatch catch_on_halt="1"><LoopInt queue="1;2" value="{v}"><ProbeInt in="{v}"/></LoopInt><Act plan="R"/></TryCatch>`,
		`<Switch2 variable="{v}" case_1="RED"><Sleep msec="1"/><Sync/><SkipUnlessUpdated entry="v"><Sync/></SkipUnlessUpdated></Switch2>`,
		`<Decorator ID="Precondition" if="1" else="SKIPPED"><Control ID="IfThenElse"><Cond plan="K"/><Sync/></Control></Decorator>`,
	} {
		f.Add(document(body, sub), false)
		f.Add(document(body, sub, `<TreeNodesModel><SubTree ID="Sub"><input_port name="b" default="{=}"/></SubTree></TreeNodesModel>`), true)
	}
	x := newFixture(f)
	x.events.CountOnly = true
	f.Fuzz(func(t *testing.T, xml string, format3 bool) {
		doc, err := btxml.Parse("tree.xml", []byte(xml), btxml.Options{FS: fstest.MapFS{}})
		if err != nil {
			return
		}
		o := bt.Options{Clock: &x.clock}
		if format3 {
			o.Format = bt.Format3
		}
		plan, problems := x.registry.Check(doc, o)
		for _, node := range plan.Nodes {
			node.Accesses()
			node.Ports()
		}
		tree, err := x.registry.Build(doc, o)
		if err != nil {
			require.NotContains(t, err.Error(), "runtime error")
			return
		}
		require.False(t, problems.HasErrors(), problems)
		for range 4 {
			_, err := tree.Tick()
			requireNoPanic(t, err)
			x.clock.Advance(time.Millisecond)
		}
		requireNoPanic(t, tree.Halt())
		for _, n := range tree.Nodes() {
			require.Equal(t, bt.Idle, n.Status())
			n.Ports()
		}
		tree.Reset()
		tree.Close()
	})
}

func requireNoPanic(t *testing.T, err error) {
	if fault, ok := errors.AsType[*bt.Fault](err); ok {
		require.Empty(t, string(fault.Stack), fault)
	}
}
