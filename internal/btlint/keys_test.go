package btlint_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

func TestUnwrittenKeys(t *testing.T) {
	const (
		unwritten = "Read reads {x}, but nothing writes it"
		unshared  = " in this tree: a subtree shares only the keys that its <SubTree> remaps"
		readX     = `<Read in="{x}"/>`
		writeX    = `<Write out="{x}"/>`
	)
	for name, c := range map[string]struct{ main, sub, want string }{
		"no writer":          {readX, "", unwritten},
		"a later writer":     {readX + writeX, "", ""},
		"the host":           {`<Read in="{goal}"/>`, "", ""},
		"misspelt":           {`<Read in="{gaol}"/>`, "", "Read reads {gaol}, but nothing writes it: did you mean {goal}?"},
		"a script writes":    {`<A _post="x := 1"/>` + readX, "", ""},
		"a script reads":     {`<A _skipIf="x > 1"/>`, "", "A reads {x}, but nothing writes it"},
		"never created":      {`<A _post="x += 1"/>`, "", "A changes {x}, but no := or port creates it"},
		"created, then set":  {`<A _post="x := 0"/><A _post="x = 1"/>`, "", ""},
		"created by a port":  {`<A _post="x = 1"/>` + readX, "", ""},
		"a word for &&":      {`<A _skipIf="goal and goal"/>`, "", `A takes "and" for a key, which nothing writes: the operator is &&`},
		"SetBlackboard":      {`<SetBlackboard output_key="x" value="1"/>` + readX, "", ""},
		"a computed key":     {`<Write out="{k}"/><SetBlackboard output_key="{k}" value="1"/>` + readX, "", ""},
		"braces by mistake":  {`<SetBlackboard output_key="{x}" value="1"/>`, "", "SetBlackboard reads {x}, but nothing writes it"},
		"not passed in":      {writeX + `<SubTree ID="Sub"/><SubTree ID="Sub"/>`, readX, unwritten + unshared},
		"not passed out":     {`<SubTree ID="Sub"/>` + readX, writeX, unwritten + unshared},
		"remapped":           {`<SubTree ID="Sub" x="{goal}"/>`, readX, ""},
		"remapped to none":   {`<SubTree ID="Sub" x="{y}"/>`, readX, "Read reads {x}, which stands for {y}, but nothing writes it"},
		"a literal argument": {`<SubTree ID="Sub" x="1"/>`, readX, ""},
		"autoremapped":       {`<SubTree ID="Sub" _autoremap="true"/>` + readX, writeX, ""},
		"the root's":         {`<SubTree ID="Sub"/>`, `<Read in="{@goal}"/>`, ""},

		"an unknown node":          {`<Custom port="{x}"/>` + readX, "", ""},
		"an unknown node, deeper":  {`<SubTree ID="Sub" y="{x}"/>` + readX, `<Custom port="{y}"/>`, ""},
		"an unknown node, apart":   {`<Custom port="{y}"/>` + readX, "", unwritten},
		"a misspelt port":          {`<Write ot="{x}"/>` + readX, "", ""},
		"a missing subtree":        {`<SubTree ID="Gone" y="{x}"/>` + readX, "", ""},
		"a script with a bad part": {`<Script code="x := ("/>` + readX, "", ""},
	} {
		assert.Equal(t, c.want, lint(t, bt.Format4, "<Sequence>"+c.main+"</Sequence>", c.sub), name)
	}
}

func TestKeysInFormat3(t *testing.T) {
	assert.Empty(t, lint(t, bt.Format3, `<SubTree ID="Sub" x="goal"/>`, `<Read in="${x}"/>`))
	assert.Empty(t, lint(t, bt.Format3, `<SubTree ID="Sub" __shared_blackboard="true"/>`, `<Read in="{goal}"/>`))
	assert.Contains(t, lint(t, bt.Format3, `<SubTree ID="Sub"/>`, `<Read in="{goal}"/>`), "nothing writes it in this tree")
}
