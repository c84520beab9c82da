package btlint_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/btlint"
	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

const models = `<TreeNodesModel>
<Action ID="Read"><input_port name="in"/><input_port name="optional" default="{extra}"/></Action>
<Action ID="Write"><output_port name="out"/></Action>
<Action ID="A"/><Action ID="B"/>
<Control ID="RecoveryNode"><input_port name="number_of_retries" default="1"/></Control>
</TreeNodesModel>`

// lint returns the messages about a main tree that starts on line 1 and may call the tree Sub.
func lint(t *testing.T, format bt.Format, main, sub string) string {
	t.Helper()
	doc, err := btxml.Parse("t.xml", []byte(`<root main_tree_to_execute="Main"><BehaviorTree ID="Main">`+main+
		`</BehaviorTree><BehaviorTree ID="Sub">`+sub+`</BehaviorTree>`+models+`</root>`), btxml.Options{})
	require.NoError(t, err)
	plan, _ := bt.NewRegistry().Check(doc, bt.Options{DefaultFormat: format})
	var messages []string
	for _, d := range btlint.Check(plan, btlint.Options{HostKeys: []string{"goal"}}) {
		assert.Equal(t, diag.SeverityWarning, d.Severity)
		messages = append(messages, d.Message)
	}
	return strings.Join(messages, "\n")
}

func TestATreeWithoutARootHasNothingToLint(t *testing.T) {
	assert.Empty(t, lint(t, bt.Format4, "", "<A/>"))
}
