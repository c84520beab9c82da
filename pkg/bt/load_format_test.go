package bt_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

func TestALabelGivesWayToWhatTheFileIsWrittenFor(t *testing.T) {
	const neither = 0
	for body, writtenFor := range map[string]bt.Format{
		`<SequenceStar><Act/></SequenceStar>`:                               bt.Format3,
		`<Control ID="SequenceStar"><Act/></Control>`:                       bt.Format3,
		`<Parallel success_threshold="1"><Act/></Parallel>`:                 bt.Format3,
		`<SubTreePlus ID="Sub" n="{m}"/>`:                                   bt.Format3,
		`<SubTree ID="Sub" __shared_blackboard="true" _autoremap="false"/>`: bt.Format3,
		`<SubTree ID="Sub" n="laps"/>`:                                      bt.Format3,
		`<SubTree ID="Sub" word="n"/>`:                                      bt.Format3,
		`<Action ID="Sub"/>`:                                                bt.Format3,
		`<ProbeInt in="${n}"/>`:                                             bt.Format3,
		`<ProbeInt in="1" out="n"/>`:                                        bt.Format3,

		`<Script code="a := 1"/>`:                       bt.Format4,
		`<Act _skipIf="true"/>`:                         bt.Format4,
		`<Parallel success_count="1"><Act/></Parallel>`: bt.Format4,
		`<SubTree ID="Sub" _autoremap="true"/>`:         bt.Format4,
		`<SubTree ID="Sub" n="{m}"/>`:                   bt.Format4,
		`<SubTree ID="Sub" n="2"/>`:                     bt.Format4,
		`<ProbeInt in="{@n}"/>`:                         bt.Format4,

		`<Act/>`:                          neither,
		`<SubTree ID="Sub" word="home"/>`: neither,
		`<SequenceStar><Script code="a := 1"/></SequenceStar>`: neither,
	} {
		for _, label := range []bt.Format{bt.Format3, bt.Format4} {
			xml := fmt.Sprintf(`<root BTCPP_format="%d" main_tree_to_execute="Main">%s%s</root>`, label,
				subtree("Main", body), subtree("Sub", `<Sequence><ProbeInt in="{n}"/><ProbeString in="{word}"/></Sequence>`))
			doc, err := btxml.Parse("tree.xml", []byte(xml), btxml.Options{})
			require.NoError(t, err)
			plan, problems := newFixture(t).registry.Check(doc, bt.Options{DefaultFormat: label.Other()})
			if writtenFor != label.Other() {
				assert.Equal(t, label, plan.Format, xml)
				continue
			}
			assert.Equal(t, writtenFor, plan.Format, xml)
			assert.False(t, problems.HasErrors(), "%s: %v", xml, problems)
			assert.ErrorContains(t, problems, "correct the label", xml)
		}
	}
}

func TestANumberGivenToASubtreeIsAlsoItsText(t *testing.T) {
	newFixture(t).load(`<SubTree ID="Sub" n="007"/>`, subtree("Sub", `<Sequence>
		<ProbeString name="text" in="{n}"/><ProbeDouble name="real" in="{n}"/>
		<SetBlackboard value="{n}" output_key="copy"/><ProbeDouble name="copy" in="{copy}"/>
		<SubTree ID="Inner" m="{n}"/>
		<Script code="n += 1"/><ProbeString name="changed" in="{n}"/>
	</Sequence>`), subtree("Inner", `<ProbeString name="inner" in="{m}"/>`)).
		tick(bt.Success, "text.in=string:007", "real.in=double:7", "copy.in=double:7", "inner.in=string:007", "changed.in=string:8")

	newFixture(t).load(`<SubTree ID="Sub" n="2"/>`, subtree("Sub", `<Sequence><ProbeDouble name="write" in="2.5" out="{n}"/><ProbeDouble name="read" in="{n}"/></Sequence>`)).
		tick(bt.Success, "write.in=double:2.5", "read.in=double:2.5")

	_, problems := newFixture(t).check(`<SubTree ID="Sub" n="2.5"/>`, subtree("Sub", `<ProbeInt in="{n}"/>`))
	assert.ErrorContains(t, problems, `the port in cannot read {n} as it is given at tree.xml:2:19: "2.5" is not a whole number`)
}
