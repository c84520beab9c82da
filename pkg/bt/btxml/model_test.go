package btxml_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

func TestModels(t *testing.T) {
	at := func(line int) diag.Pos { return diag.Pos{File: "t.xml", Line: line, Column: 1} }
	doc := parse(t, `<root><TreeNodesModel>
<Action ID="Dock">
<input_port name="id" type="std::string" default=""> Where to &amp; why </input_port>
<output_port name="code" description="Why not"/>
<MetadataFields/>
</Action></TreeNodesModel></root>`)
	assert.Equal(t, []btxml.Model{{Kind: "Action", ID: "Dock", Pos: at(2), Ports: []btxml.PortModel{
		{Name: "id", Direction: btxml.Input, Type: "std::string", HasDefault: true, Help: "Where to & why", Pos: at(3)},
		{Name: "code", Direction: btxml.Output, Help: "Why not", Pos: at(4)},
	}}}, doc.Models)
	assert.Equal(t, "t.xml:1:24: a file can have only one <TreeNodesModel>", refusal(t, "<root><TreeNodesModel/><TreeNodesModel/></root>"))
}

func TestCheckSubTreeModels(t *testing.T) {
	doc := parse(t, `<root><TreeNodesModel><Action/>
<SubTree>
<input_port/>
<input_port name="1st"/>
<inout_port name="_while"/>
<output_port name="a.b"/>
<input_port name="größe"/>
</SubTree></TreeNodesModel></root>`)
	require.EqualError(t, doc.CheckSubTreeModels(), `t.xml:2:1: the model of a <SubTree> needs an ID
t.xml:3:1: "" cannot be the name of a port: it is empty
t.xml:4:1: "1st" cannot be the name of a port: it starts with a digit
t.xml:5:1: "_while" cannot be the name of a port: it is reserved
t.xml:6:1: "a.b" cannot be the name of a port: it holds a space or one of < > & " ' / \ : * ? | .`)
}
