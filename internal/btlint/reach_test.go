package btlint_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

func TestUnreachableNodes(t *testing.T) {
	for tree, reason := range map[string]string{
		`<Sequence><AlwaysFailure/><B/></Sequence>`:                                                    "the AlwaysFailure on line 1 never succeeds",
		`<Fallback><ForceSuccess><A/></ForceSuccess><B/></Fallback>`:                                   "the ForceSuccess on line 1 never fails",
		`<Fallback><Inverter><ForceFailure><A/></ForceFailure></Inverter><B/></Fallback>`:              "the Inverter on line 1 never fails",
		`<Sequence><KeepRunningUntilFailure><A/></KeepRunningUntilFailure><B/></Sequence>`:             "the KeepRunningUntilFailure on line 1 never succeeds",
		`<Sequence><Repeat num_cycles="-1"><A/></Repeat><B/></Sequence>`:                               "the Repeat on line 1 never succeeds",
		`<Fallback><RetryUntilSuccessful num_attempts="-1"><A/></RetryUntilSuccessful><B/></Fallback>`: "the RetryUntilSuccessful on line 1 never fails",
		`<Fallback><Fallback><A/><AlwaysSuccess/></Fallback><B/></Fallback>`:                           "the Fallback on line 1 never fails",
		`<Sequence><SubTree ID="Sub"/><B/></Sequence>`:                                                 "the SubTree on line 1 never succeeds",
		`<IfThenElse><AlwaysSuccess/><A/><B/></IfThenElse>`:                                            "the AlwaysSuccess on line 1 never fails",
		`<RecoveryNode><ForceSuccess><A/></ForceSuccess><B/></RecoveryNode>`:                           "the ForceSuccess on line 1 never fails",
		`<RecoveryNode number_of_retries="0"><A/><B/></RecoveryNode>`:                                  "number_of_retries is 0",
		`<Repeat num_cycles="0"><B/></Repeat>`:                                                         "num_cycles is 0",
		`<Switch2 variable="{goal}" case_1="a" case_2="a"><A/><B/><A/></Switch2>`:                      "case_2 is the same as case_1",
		`<Precondition if="1 > 2"><B/></Precondition>`:                                                 "its Precondition is always false",
		`<B _skipIf="true"/>`: "its _skipIf is always true",
		`<B _while="false"/>`: "its _while is always false",
	} {
		assert.Equal(t, "B can never run: "+reason, lint(t, bt.Format4, tree, "<AlwaysFailure/>"), tree)
	}
}

func TestReachableNodes(t *testing.T) {
	for _, tree := range []string{
		`<Sequence><AlwaysFailure _skipIf="goal"/><B/></Sequence>`,
		`<Sequence><AlwaysFailure _successIf="goal"/><B/></Sequence>`,
		`<Fallback><ForceSuccess><A _while="goal"/></ForceSuccess><B/></Fallback>`,
		`<Sequence><Fallback><AlwaysFailure/><A/></Fallback><B/></Sequence>`,
		`<Sequence><Repeat num_cycles="{goal}"><AlwaysFailure/></Repeat><B/></Sequence>`,
		`<Sequence><Custom><AlwaysFailure/></Custom><B/></Sequence>`,
		`<Parallel><KeepRunningUntilFailure><A/></KeepRunningUntilFailure><B/></Parallel>`,
		`<Switch2 variable="{goal}" case_1="a" case_2="b"><A/><B/><A/></Switch2>`,
		`<B _skipIf="false" _while="true"/>`,
	} {
		assert.Empty(t, lint(t, bt.Format4, tree, "<A/>"), tree)
	}
}

func TestAConstantScriptConditionShutsOutWhatFollows(t *testing.T) {
	assert.Equal(t, "A can never run: the ScriptCondition on line 1 never succeeds",
		lint(t, bt.Format4, `<Sequence><ScriptCondition code="1 > 2"/><A/></Sequence>`, "<B/>"))
	assert.Empty(t, lint(t, bt.Format4, `<Fallback><ScriptCondition code="goal"/><ScriptCondition code="false"/><A/></Fallback>`, "<B/>"))
}
