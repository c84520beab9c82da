package btdraw_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/btdraw"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

const patrol = `<root BTCPP_format="4" main_tree_to_execute="Main">
<BehaviorTree ID="Main"><Sequence name="patrol">
  <SubTree ID="Rest" time="{pause}"/><Condition ID="ScriptCondition" code="a" _description="why"/>
</Sequence></BehaviorTree>
<BehaviorTree ID="Rest"><Inverter><Custom max_time="{time}" unset=""/></Inverter></BehaviorTree>
</root>`

const unruly = `<root><BehaviorTree><A name="&quot;]&#10;%%&lt;b&gt;#35; _a_ ` + "`\u202e" + `"/></BehaviorTree></root>`

func draw(t *testing.T, xml string, as func(io.Writer, *bt.Plan) error) string {
	t.Helper()
	doc, err := btxml.Parse("t.xml", []byte(xml), btxml.Options{})
	require.NoError(t, err)
	plan, _ := bt.NewRegistry().Check(doc, bt.Options{})
	var out strings.Builder
	require.NoError(t, as(&out, plan))
	return out.String()
}

func TestText(t *testing.T) {
	assert.Equal(t, `Sequence "patrol"
├── SubTree Rest  time={pause}
│   └── Inverter
│       └── Custom  max_time={time}
└── ScriptCondition  code=a
`, draw(t, patrol, btdraw.Text))
}

func TestMermaid(t *testing.T) {
	assert.Equal(t, `flowchart LR
    n1["Sequence #34;patrol#34;"]
    n1 --> n2[["SubTree Rest<br>time={pause}"]]
    n2 --> n3{{"Inverter"}}
    n3 --> n4("Custom<br>max_time={time}")
    n1 --> n5(["ScriptCondition<br>code=a"])
`, draw(t, patrol, btdraw.Mermaid))
}

func TestNamesStayText(t *testing.T) {
	assert.Equal(t, `A ""]\n%%<b>#35; _a_ `+"`"+`\u202e"`+"\n", draw(t, unruly, btdraw.Text))
	assert.Equal(t, `flowchart LR
    n1("A #34;#34;#93;#92;n#37;#37;#60;b#62;#35;35#59; #95;a#95; #96;#92;u202e#34;")
`, draw(t, unruly, btdraw.Mermaid))
}
