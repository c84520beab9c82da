package app

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestShow(t *testing.T) {
	file := treeFile(t, `<Inverter><Spin spin_dist="1.57"/></Inverter>`)
	assert.Equal(t, executed{stdout: "Inverter\n└── Spin  spin_dist=1.57\n"}, execute(t, "show", file))
	assert.Contains(t, execute(t, "show", "--mermaid", file).stdout, `n1 --> n2("Spin<br>spin_dist=1.57")`)
}

func TestShowDrawsWhatItCanOfABrokenTree(t *testing.T) {
	file := treeFile(t, `<Inverter><Custom/></Inverter>`)
	assert.Equal(t, executed{1, "Inverter\n└── Custom\n", file + ":2:11: unknown node \"Custom\": " +
		"name its C++ or Go library in plugin_lib_names or --plugin, or its YAML file in node_files or --nodes\n"}, execute(t, "show", file))

	file = treeFile(t, `<!--`)
	assert.Equal(t, executed{1, "", file + ":2:1: <!-- is never closed by -->\n"}, execute(t, "show", file))
}
