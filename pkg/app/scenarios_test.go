package app

import (
	"os"
	"testing"

	"github.com/beevik/etree"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const turnScenarios = `tree: tree.xml
distro: jazzy
scenarios:
  turns: {expect: success}
  "gives <up>\e":
    expect: failure
`

func inScenarioFolder(t *testing.T) {
	t.Helper()
	tree := treeFile(t, "<Fallback>\n<Spin/>\n<Wait name=\"rest\"/>\n</Fallback>")
	t.Chdir(t.TempDir())
	require.NoError(t, os.Rename(tree, "tree.xml"))
	require.NoError(t, os.WriteFile("turn.yaml", []byte(turnScenarios), 0o600))
}

func TestTestReportsFailuresAndUnreachedNodes(t *testing.T) {
	inScenarioFolder(t)
	assert.Equal(t, executed{status: 1, stdout: `turn.yaml
  ok    turns (jazzy)
  FAIL  gives <up>\x1b (jazzy)
        turn.yaml:6:13:
          expected: failure
          actual:   success at 1.00s
        what happened:
            0.00s  spin: succeeded after 1.00s
            1.00s  (result: success)

No scenario reached:
  tree.xml:4:1: Wait "rest"

1 passed, 1 failed, 0 in error; 2 of 3 nodes reached in 2s of robot time
`}, execute(t, "test", "turn.yaml"))
}

func TestTestSelectsScenarios(t *testing.T) {
	inScenarioFolder(t)
	got := execute(t, "test", "turn.yaml", "--run", "turns", "--distro", "humble", "-v")
	assert.Zero(t, got.status)
	assert.Contains(t, got.stdout, "ok    turns (humble)\n        what happened:")
	assert.Equal(t, 2, execute(t, "test", "turn.yaml", "--run", "dances").status)
}

func TestTestWritesJUnitEvenIfAFileIsBad(t *testing.T) {
	inScenarioFolder(t)
	for range 2 { // the second run replaces the report
		assert.Equal(t, 2, execute(t, "test", "missing.yaml", "turn.yaml", "--junit", "build/report.xml").status)
	}
	report := etree.NewDocument()
	require.NoError(t, report.ReadFromFile("build/report.xml"))
	assert.NotNil(t, report.FindElement("/testsuites[@tests='3'][@failures='1'][@errors='1']"))
	assert.Contains(t, report.FindElement("//testsuite[@name='missing.yaml']/testcase/error").Text(), "no such file")
	assert.Contains(t, report.FindElement("//testcase[@line='5']/failure").Text(), "expected: failure")
}

func TestTestOverwritesOnlyAReport(t *testing.T) {
	inScenarioFolder(t)
	got := execute(t, "test", "--junit", "tree.xml", "turn.yaml")
	assert.Equal(t, executed{status: 2, stderr: "bt_navigator: --junit would overwrite tree.xml, which is not a JUnit report\n"}, got)
}
