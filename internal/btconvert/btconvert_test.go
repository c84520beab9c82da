package btconvert_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/btconvert"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

func convert(text string) (string, error) {
	doc, err := btxml.Parse("t.xml", []byte(text), btxml.Options{FS: btconvert.Files{}})
	if err != nil {
		return "", err
	}
	plan := bt.Manifest{ID: "Plan", Ports: []bt.PortInfo{bt.InputPort[float64]("speed", ""), bt.OutputPort[string]("path", "")}}
	converted, err := btconvert.New(doc, append(bt.NewRegistry().ManifestsFor(bt.Format3), plan)).Convert(doc.Root, []byte(text))
	return string(converted), err
}

func rewrites() map[string]string {
	return map[string]string{
		"<SequenceStar name='é'><!-- </SequenceStar> --><Plan/></SequenceStar >": "<SequenceWithMemory name='é'><!-- </SequenceStar> --><Plan/></SequenceWithMemory >",
		`<Control ID="SequenceStar"><Plan ID="x"/></Control>`:                    `<Control ID="SequenceWithMemory"><Plan/></Control>`,
		`<Parallel success_threshold = '${n}' failure_threshold="1"/>`:           `<Parallel success_count = "{n}" failure_count="1"/>`,
		`<Plan name="${ü}" speed="+1.5" path="route"/>`:                          `<Plan name="${ü}" speed="1.5" path="{route}"/>`,
		`<SubTree ID="Go home" name="a" to="dock" __shared_blackboard="false"/>`: `<SubTree ID="Go_home" name="a" to="{dock}"/>`,
		`<SubTree ID="B" to="dock" __shared_blackboard="true"/>`:                 `<SubTree ID="B" _autoremap="true"/>`,
		`<SubTreePlus ID="B" to="dock" by="${n}" __autoremap="1"></SubTreePlus>`: `<SubTree ID="B" to="dock" by="{n}" _autoremap="1"></SubTree>`,
		`<Plan ID="x"speed="1"/>`:                                                `<Plan speed="1"/>`,
		`<Action ID="T" to="dock"/>`:                                             `<SubTree ID="T" to="{dock}"/>`,

		"<BlackboardCheckString value_A=\"{a}\"\r\n value_B=\"x&amp;y\">\r\n\t<Plan/>\r\n</BlackboardCheckString>": "<ReactiveSequence>\r\n\t" +
			"<ScriptCondition code=\"a == 'x&amp;y'\"/>\r\n\t<Plan/>\r\n</ReactiveSequence>",
		`<Decorator ID="BlackboardCheckBool" name="n" value_A="{a}" value_B="1" return_on_mismatch="SUCCESS"><SequenceStar/></Decorator>`: `<ReactiveFallback name="n">` +
			`<ScriptCondition code="a != true"/><SequenceWithMemory/></ReactiveFallback>`,
		`<BlackboardCheckInt value_A="{a}" value_B="2" return_on_mismatch="RUNNING"><Plan/></BlackboardCheckInt>`: `<Precondition if="a == 2" else="RUNNING"><Plan/></Precondition>`,
	}
}

func inTree(label, body string) string {
	return "<!-- kept -->\r\n<root" + label + ">\r\n<BehaviorTree ID=\"T\">" + body + "</BehaviorTree></root>"
}

func TestOnlyWhatFormat4SaysOtherwiseChanges(t *testing.T) {
	for old, want := range rewrites() {
		got, err := convert(inTree("", old))
		require.NoError(t, err)
		assert.Equal(t, inTree(` BTCPP_format="4"`, want), got)
	}
}

func FuzzConvert(f *testing.F) {
	for old := range rewrites() {
		f.Add(inTree(` BTCPP_format="3"`, old))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "include") {
			return
		}
		if got, err := convert(text); err == nil {
			doc, err := btxml.Parse("t.xml", []byte(got), btxml.Options{})
			require.NoError(t, err, got)
			assert.Equal(t, 4, doc.Format)
		}
	})
}
