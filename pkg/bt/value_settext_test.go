package bt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

func TestATypedValueMeansToAScriptWhatItLooksLike(t *testing.T) {
	for text, code := range map[string]string{
		"3":     "v += 1; v * 2 == 8",
		"9":     "ten := 10; v + 0 < ten",
		"-0.5":  "v /= 2; v == -0.25",
		"true":  "v",
		"False": "!v",
		"dock":  "v + 's' == 'docks'",
		"'007'": "v + '1' == '0071'",
	} {
		f := newFixture(t).load(`<SubTree ID="Sub" v="{k}"/>`, subtree("Sub", `<ScriptCondition code="`+code+`"/>`))
		require.NoError(t, f.tree.SetText("k", text))
		f.tick(bt.Success)
	}
}

func TestATypedValueStaysTextForPorts(t *testing.T) {
	f := newFixture(t).load(`<Sequence><ProbeString in="{id}" _post="id"/><SetBlackboard value="{free}" output_key="copy"/></Sequence>`)
	assert.Equal(t, []string{"copy", "free", "id"}, f.tree.KnownKeys())
	for _, key := range []string{"id", "free"} {
		require.NoError(t, f.tree.SetText(key, "007"))
		assert.Equal(t, "007", get[string](t, f.blackboard, key))
	}
}
