package bt_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAccessesAreResolvedThroughRemapping(t *testing.T) {
	plan, problems := newFixture(t).check(`<SubTree ID="Sub" name="call" a="{outer}" n="1"/>`, subtree("Sub", `<Sequence>
		<ProbeInt in="{a}" out="{local}" _post="@total += n"/>
		<SetBlackboard name="set" output_key="a" value="2"/>
	</Sequence>`))
	require.Empty(t, problems)
	var got []string
	for _, node := range plan.Nodes {
		for _, a := range node.Accesses() {
			got = append(got, fmt.Sprintf("%s %s %s root=%t read=%t write=%t", node.Path(), a.Attribute, a.Key.Name, a.Key.Scope == nil, a.Read, a.Write))
		}
	}
	assert.Equal(t, []string{
		"call n n root=false read=false write=true",
		"call/ProbeInt::3 in outer root=true read=true write=false",
		"call/ProbeInt::3 out local root=false read=false write=true",
		"call/ProbeInt::3 _post total root=true read=true write=true",
		"call/ProbeInt::3 _post n root=false read=true write=false",
		"call/set output_key outer root=true read=false write=true",
	}, got)
	assert.Equal(t, "outer", plan.Nodes[2].Ports()[0].Key.Name)
}

func TestAPlanKeepsWhatIsBelowAnUnknownNode(t *testing.T) {
	plan, problems := newFixture(t).check(`<Nope><Sync/></Nope>`)
	require.True(t, problems.HasErrors())
	assert.False(t, plan.Root.Known)
	assert.True(t, plan.Root.Children[0].Known)
}
