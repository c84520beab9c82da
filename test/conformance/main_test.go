package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func requirePasses(t *testing.T, folder string) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(folder, "*.jsonl"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	var out strings.Builder
	passed := runFiles(&out, paths)
	require.True(t, passed, out.String())
}

func TestRecordedCases(t *testing.T) { requirePasses(t, "testdata") }

func TestWholeCorpus(t *testing.T) {
	reference := os.Getenv("BT_NAVIGATOR_REFERENCE")
	if reference == "" {
		t.Skip("BT_NAVIGATOR_REFERENCE is not set")
	}
	requirePasses(t, filepath.Join(reference, "conformance"))
}

func TestEveryKindOfDifferenceFailsItsCaseOnly(t *testing.T) {
	const tree = `"profile": "v4", "xml": "<root><BehaviorTree><AlwaysSuccess/></BehaviorTree></root>"`
	path := filepath.Join(t.TempDir(), "cases.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(`
		{"id": "right", `+tree+`, "steps": [{"op": "tick", "status": "SUCCESS"}]}
		{"id": "status", `+tree+`, "steps": [{"op": "tick", "status": "FAILURE"}]}
		{"id": "events", `+tree+`, "steps": [{"op": "halt", "events": ["a.halted"]}]}
		{"id": "wake", `+tree+`, "steps": [{"op": "tick", "status": "SUCCESS", "wake": true}]}
		{"id": "blackboard", `+tree+`, "steps": [{"op": "set", "key": "k", "value": "int:1"}]}
		{"id": "error", `+tree+`, "steps": [{"op": "tick", "error": "tick"}]}
		{"id": "load", `+tree+`, "error": "load"}
		{"id": "panic", `+tree+`, "init": {"k": "int:x"}}
		{"id": "profile", "profile": "v5", "error": "load"}`), 0o600))
	var out strings.Builder
	assert.False(t, runFiles(&out, []string{path}))
	assert.Regexp(t, `^status: .*\nevents: .*\nwake: .*\nblackboard: .*\nerror: .*\nload: .*\npanic: .*\nprofile: .*\n1 passed, 8 failed\n$`, out.String())
}
