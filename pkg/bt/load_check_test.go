package bt_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

func TestEveryErrorIsReportedAtOnceAndOnce(t *testing.T) {
	f := newFixture(t)
	addPorts[int](f, "Dock", bt.Unavailable("it needs Jazzy"))
	body := `<Sequence>
<Invertor><Sync/></Invertor>
<Sync plam="S"/>
<ProbeInt in="3.9" out="{k}"/>
<ProbeBool in="{k}"/>
<Inverter/>
<Sync _skipIf="a &gt;" _onsuccess="1"/>
<SubTree ID="Recover"/>
<SubTree ID="Recovery"/><SubTree ID="Recovery"/>
<Recovery/>
<Dock/>
</Sequence>`
	rest := subtree("Recovery", `<SubTree ID="Main"/>`)
	want := `tree.xml:3:1: unknown node "Invertor": did you mean "Inverter"?
tree.xml:4:7: Sync has no port "plam": did you mean "plan"?
tree.xml:5:11: bad value for the port in of ProbeInt: "3.9" is not a whole number that fits in int
tree.xml:6:12: the port in needs {k} to be bool, but it is int at tree.xml:5:20
tree.xml:7:1: Inverter needs exactly 1 child, and has 0
tree.xml:8:7: bad script in _skipIf: expected a value, found the end of the script (character 4)
tree.xml:8:24: unknown attribute "_onsuccess": did you mean "_onSuccess"?
tree.xml:9:1: there is no tree "Recover": did you mean "Recovery"?
tree.xml:11:1: unknown node "Recovery": to call that tree, write <SubTree ID="Recovery"/>
tree.xml:12:1: Dock cannot be used: it needs Jazzy
tree.xml:14:44: the tree "Main" calls itself: Main -> Recovery -> Main`
	_, problems := f.check(body, rest)
	assert.Equal(t, want, problems.Error())
	assert.EqualError(t, f.loadError(body, rest), want)
}

func TestNamesFromTheOtherFormatAreExplained(t *testing.T) {
	for _, c := range []struct {
		format     bt.Format
		body, want string
	}{
		{bt.Format4, `<SequenceStar><Sync/></SequenceStar>`, "format 4 has SequenceWithMemory instead"},
		{bt.Format4, `<SubTreePlus ID="Main"/>`, "format 4 has SubTree instead"},
		{bt.Format4, `<BlackboardCheckInt><Sync/></BlackboardCheckInt>`, "format 4 has Precondition instead"},
		{bt.Format4, `<Parallel success_threshold="1"><Sync/></Parallel>`, "format 4 has success_count instead"},
		{bt.Format3, `<Parallel success_count="1"><Sync/></Parallel>`, `add BTCPP_format="4" to <root>, or use success_threshold`},
		{bt.Format3, `<Script code="1"/>`, `add BTCPP_format="4"`},
		{bt.Format3, `<Sync _skipIf="true"/>`, `add BTCPP_format="4"`},
	} {
		f := newFixture(t)
		f.options.DefaultFormat = c.format
		assert.ErrorContains(t, f.loadError(c.body), c.want)
	}
}

func TestTheFormatIsTheOverrideTheDocumentsOrTheDefault(t *testing.T) {
	formatOf := func(attribute string, o bt.Options) bt.Format {
		tree, err := bt.NewRegistry().LoadText(`<root `+attribute+`>`+subtree("T", `<AlwaysSuccess/>`)+`</root>`, o)
		require.NoError(t, err)
		return tree.Format()
	}
	assert.Equal(t, bt.Format4, formatOf(``, bt.Options{}))
	assert.Equal(t, bt.Format3, formatOf(``, bt.Options{DefaultFormat: bt.Format3}))
	assert.Equal(t, bt.Format4, formatOf(`BTCPP_format="4"`, bt.Options{DefaultFormat: bt.Format3}))
	assert.Equal(t, bt.Format3, formatOf(`BTCPP_format="4"`, bt.Options{Format: bt.Format3}))
}

func TestWhatLoadsButWouldGoWrongIsAWarning(t *testing.T) {
	sub := subtree("Sub", `<Sync/>`)
	for _, c := range []struct {
		format           bt.Format
		body, rest, want string
	}{
		{bt.Format4, `<IfThenElse><Sync/></IfThenElse>`, "", "needs 2 to 3 children, and has 1"},
		{bt.Format4, `<Repeat><Sync/></Repeat>`, "", "needs the port num_cycles"},
		{bt.Format4, `<Precondition if="1" else="FAILED"><Sync/></Precondition>`, "", `"FAILED" is not SUCCESS`},
		{bt.Format4, `<ProbeString in="a" out="k"/>`, "", `write "{k}"`},
		{bt.Format4, `<SetBlackboard output_key="{k}" value="1"/>`, "", "leave out the braces"},
		{bt.Format4, `<Sync _skip_if="true"/>`, "", `did you mean "_skipIf"?`},
		{bt.Format4, `<SubTree ID="Sub" __shared_blackboard="true"/>`, sub, "format 4 has _autoremap"},
		{bt.Format4, `<Sync/>`, subtree("Unused", `<Sync plam="S"/>`), `no port "plam"`},
		{bt.Format4, `<Sync/>`, sub + sub, "has the same ID"},
		{bt.Format4, `<ProbeString in="{k"/>`, "", `gets the text "{k": to name a key, write "{k}"`},
		{bt.Format4, `<ProbeString in="${k}"/>`, "", `write "{k}"`},
		{bt.Format4, `<Sync>S</Sync>`, "", "the text inside Sync is ignored"},
		{bt.Format4, `<Sync _skipIf="a = 1"/>`, "", "the condition in _skipIf assigns"},
		{bt.Format4, `<ScriptCondition code="a = 1"/>`, "", "the condition in code assigns"},
		{bt.Format4, `<Script code="a && b = 1"/>`, "", "assigns to something other than a variable"},
		{bt.Format4, `<Parallel success_count="3"><Sync/><Sync/></Parallel>`, "", "success_count is 3, more than Parallel has children"},
		{bt.Format4, `<Sync/>`, `<Include path="a.xml"/>`, `<Include> is ignored in <root>: did you mean "include"?`},
		{bt.Format3, `<ProbeInt in="x"/>`, "", "bad value"},
		{bt.Format3, `<SubTree ID="Sub" a="{b}"/>`, sub, `write a="b"`},
		{bt.Format3, `<SubTree ID="Sub" _autoremap="true"/>`, sub, `add BTCPP_format="4"`},
	} {
		f := newFixture(t)
		f.options.Format = c.format
		_, problems := f.check(c.body, c.rest)
		assert.Contains(t, problems.Error(), c.want)
		assert.False(t, problems.HasErrors(), c.body)
		f.load(c.body, c.rest)
	}
}

func TestWhatOnlyLooksOddIsNoWarning(t *testing.T) {
	_, problems := newFixture(t).check(`<Sequence><Script code="a = 1" _post="a = 2"/><ProbeString in="dock {1}"/>
<Parallel success_count="-1" failure_count="2"><Sync/><Sync _while="a = 1; a == 1"/></Parallel></Sequence>`)
	assert.Empty(t, problems)
}

func TestErrorsSayWhatToWrite(t *testing.T) {
	for body, want := range map[string]string{
		`<Retry><Sync/></Retry>`:              `did you mean "RetryUntilSuccessful"?`,
		`<Repeat cycles="1"><Sync/></Repeat>`: `did you mean "num_cycles"?`,
		`<Sync skipIf="true"/>`:               `did you mean "_skipIf"?`,
		`<ProbeInt value="1"/>`:               `ProbeInt has no port "value": it has in, out`,
		`<Go in="goal"/>`:                     `to name a key, write "{goal}"`,
	} {
		f := newFixture(t)
		addPorts[pose](f, "Go")
		assert.ErrorContains(t, f.loadError(body), want)
	}
}

func TestAFormatThatDoesNotCountIsAWarning(t *testing.T) {
	files := btxml.Options{FS: fstest.MapFS{"new.xml": {Data: []byte(`<root BTCPP_format="4"/>`)}}}
	for root, want := range map[string]string{
		`<root BTCPP_format="v4">`:                                          `t.xml:1:7: warning: BTCPP_format is "v4", not 3 or 4: the file is read as format 3`,
		`<root btcpp_format="4">`:                                           `t.xml:1:7: warning: the attribute "btcpp_format" is ignored: did you mean "BTCPP_format"?`,
		`<root><include path="new.xml"/>`:                                   `new.xml:1:7: warning: this file is read as format 3, like t.xml, which includes it`,
		`<root BTCPP_format="4" project_name="P"><include path="new.xml"/>`: "",
	} {
		doc, err := btxml.Parse("t.xml", []byte(root+subtree("T", `<AlwaysSuccess/>`)+`</root>`), files)
		require.NoError(t, err)
		_, problems := bt.NewRegistry().Check(doc, bt.Options{DefaultFormat: bt.Format3})
		assert.Equal(t, want, problems.Error())
	}
}

func TestThePlainTypesOfADeclaredNodeAreChecked(t *testing.T) {
	const model = `<TreeNodesModel><Action ID="Beep">
<input_port name="hz" type="double" default="..."/><bidirectional_port name="count" type="int"/></Action></TreeNodesModel>`
	_, problems := newFixture(t).check(`<Sequence><Beep/><Beep hz="" count="{n}"/>
<Beep hz="high"/>
<Beep hz="{n}"/></Sequence>`, model)
	assert.Equal(t, `tree.xml:3:7: bad value for the port hz of Beep: "high" is not a number
tree.xml:4:7: the port hz needs {n} to be double, but it is int at tree.xml:2:30`, problems.Error())
}

func TestADeclaredNodeIsKnownOnlyToCheck(t *testing.T) {
	const model = `<TreeNodesModel><Action ID="Dock"><input_port name="id" type="my::Id"/></Action></TreeNodesModel>`
	f := newFixture(t)
	_, problems := f.check(`<Dock id="anything"/>`, model)
	assert.Empty(t, problems)
	_, problems = f.check(`<Dock ID_="1"/>`, model)
	assert.Contains(t, problems.Error(), `Dock has no port "ID_"`)
	assert.ErrorContains(t, f.loadError(`<Dock id="1"/>`, model), "declared in the TreeNodesModel, but this program has no implementation")
}

func TestAFloodOfErrorsIsCutShort(t *testing.T) {
	_, problems := newFixture(t).check(`<Sequence>` + strings.Repeat(`<Nope/>`, 3000) + `</Sequence>`)
	require.Len(t, problems, 1001)
	assert.Contains(t, problems[1000].Message, "the rest are left out")
}

func TestATreeMayShareItsIDWithANodeThatDoesNotReserveIt(t *testing.T) {
	f := newFixture(t)
	addPorts[int](f, "Dock")
	f.load(`<SubTree ID="Dock"/>`, subtree("Dock", `<Sync/>`)).tick(bt.Success, "Sync.tick=S")
	for _, id := range []string{"Sequence", "Act"} {
		assert.ErrorContains(t, f.loadError(`<Sync/>`, subtree(id, `<Sync/>`)), "it is the name of a node")
	}
}
