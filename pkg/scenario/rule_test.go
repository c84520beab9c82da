package scenario_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRules(t *testing.T) {
	// It spins from 0s, waits from 1s with {loaded} true, and backs up from 4s to 5s.
	const tree = `<Sequence><Script code="loaded := false; n := 1"/><Spin spin_dist="2"/><Script code="loaded := true; n := 5"/>` +
		`<Wait wait_duration="3"/><Script code="loaded := false"/><BackUp/></Sequence>`
	for rule, breach := range map[string]string{
		"never: backup":                                             "backup at 4.00s",
		"never: cancel backup":                                      "",
		"never: {spin: {target_yaw: 2}}":                            "{spin: {target_yaw: 2}} at 0.00s",
		"never: {spin: {target_yaw: 3}}":                            "",
		"never: spin, after: wait":                                  "",
		"never: backup, after: spin":                                "backup at 4.00s",
		"never: backup, after: spin, until: wait":                   "",
		"never: wait, while: {loaded: true}":                        "wait at 1.00s",
		"never: backup, while: {loaded: true}":                      "",
		"never: {blackboard: {n: 4..}}":                             "{blackboard: {n: 4..}} at 1.00s",
		"never: {blackboard: {n: 4.., loaded: null}}":               "",
		"always: backup, within: 4s":                                "",
		"always: backup, after: wait, within: 2s":                   "no backup within 2s of wait at 1.00s",
		"always: spin, after: backup, within: 1h":                   "no spin within 1h0m0s of backup at 4.00s",
		"always: spin, after: backup, within: 1h, unless: success":  "",
		"always: spin, after: backup, within: 1h, unless: canceled": "no spin within",
		"always: spin, after: wait, until: backup, within: 1h":      "",
		"always: {blackboard: {loaded: false}}, after: {blackboard: {loaded: true}}, within: 3s": "",
		"always: {blackboard: {loaded: false}}, after: {blackboard: {loaded: true}}, within: 2s": "within 2s of {blackboard: {loaded: true}} at 1.00s",
	} {
		result := run(t, "rules: {r: {"+rule+"}}", tree)
		require.NoError(t, result.Invalid, rule)
		if breach == "" {
			assert.Empty(t, result.Failures, rule)
		} else if assert.Len(t, result.Failures, 1, rule) {
			assert.Contains(t, result.Failures[0].Actual, breach)
		}
	}
}

func TestExceptionsAndConditions(t *testing.T) {
	const guarded = `<ReactiveSequence><Inverter><IsBatteryLow _onSuccess="low := 1"/></Inverter><Wait wait_duration="9"/></ReactiveSequence>`
	for keys, node := range map[string]string{
		"except: {spin: {3: abort}}, expect: {result: failure, counts: {spin: 3}}":                                                                 `<Repeat num_cycles="9"><Spin/></Repeat>`,
		"servers: {spin: abort}, except: {spin: {4..: succeed}}, expect: {counts: {spin: 4}}":                                                      `<RetryUntilSuccessful num_attempts="9"><Spin/></RetryUntilSuccessful>`,
		"mocks: {Spin: success}, except: {Spin: {2: failure}}, expect: {counts: {Spin: 2}}":                                                        `<Repeat num_cycles="9"><Spin/></Repeat>`,
		"at: {2s: {conditions: {IsBatteryLow: true}}}, expect: {time: 2s..2.01s, blackboard: {low: 1}}":                                            guarded,
		"conditions: {IsBatteryLow@2: true}, expect: {counts: {wait: 0}, depends_on: IsBatteryLow}":                                                guarded,
		"conditions: {IsBatteryLow: false}, topics: {battery_status: {}}, at: {3s: {conditions: {IsBatteryLow: null}}}, expect: {time: 3s..3.01s}": guarded,
		"timeout: 5s, expect: running": guarded,
	} {
		assert.NoError(t, run(t, keys, node).Err(), keys)
	}
}

func TestMistakesInRulesAndExceptions(t *testing.T) {
	for keys, want := range map[string]string{
		"rules: {r: {after: spin}}":                      `either "never" or "always"`,
		"rules: {r: {always: spin}}":                     `"always" and "within" go together`,
		"rules: {r: {never: spin, unless: canceled}}":    `"unless" goes with "always"`,
		"models: t.xml, expect: success":                 "has no <TreeNodesModel> entries",
		"rules: {r: {never: spn}}":                       `did you mean "spin"?`,
		"rules: {r: {never: {blackboard: {pth: null}}}}": `did you mean "path"?`,
		"rules: {r: {never: spin, while: {gaol: null}}}": `did you mean "goal"?`,
		"except: {spin: {0: abort}}, expect: success":    "calls count from 1",
		"except: {spn: {1: abort}}, expect: success":     `did you mean "spin"?`,
		"conditions: {Spin: true}, expect: success":      `the tree has no condition "Spin"`,
		"expect: {free_of: endles}":                      `did you mean "endless"?`,
	} {
		assert.ErrorContains(t, run(t, keys, "").Invalid, want, keys)
	}
}
