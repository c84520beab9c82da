package record

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const fixture = "testdata/version1/failed.jsonl"

func fixtureText(t *testing.T) string {
	data, err := os.ReadFile(fixture)
	require.NoError(t, err)
	return string(data)
}

func readText(t *testing.T, text string) (*Recording, error) {
	path := filepath.Join(t.TempDir(), "goal.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return ReadFile(path)
}

func TestAFileCutAnywhereKeepsItsWholeLines(t *testing.T) {
	text, whole := fixtureText(t), mustRead(t, fixture)
	lines := strings.SplitAfter(text, "\n")
	for size := len(lines[0]) + len(lines[1]); size < len(text); size += 37 {
		for _, padding := range []string{"", "\x00\x00\x00"} { // a loss of power can leave zeros
			cut := strings.TrimSuffix(text[:size], "}")
			recording, err := readText(t, cut+padding)
			require.NoError(t, err)
			assert.ElementsMatch(t, whole.Events[:strings.Count(cut, "\n")-2], recording.Events)
		}
	}
}

func TestAFileWithALostBlockReadsUpToIt(t *testing.T) {
	lines := strings.SplitAfter(fixtureText(t), "\n")
	lines[5] = lines[5][:5] + strings.Repeat("\x00", 4096) + lines[5][9:]
	recording, err := readText(t, strings.Join(lines, ""))
	require.NoError(t, err)
	assert.Equal(t, mustRead(t, fixture).Events[:3], recording.Events)
}

func TestHarmlessDifferencesReadTheSame(t *testing.T) {
	text := fixtureText(t)
	for name, variant := range map[string]string{
		"CRLF":             strings.ReplaceAll(text, "\n", "\r\n"),
		"blank lines":      strings.ReplaceAll(text, "\n", "\n\n"),
		"no final newline": strings.TrimSuffix(text, "\n"),
		"byte order mark":  "\uFEFF" + text,
		"members to come":  strings.ReplaceAll(text, `{"us"`, `{"battery":0.5,"us"`),
	} {
		recording, err := readText(t, variant)
		require.NoError(t, err, name)
		assert.Equal(t, mustRead(t, fixture), recording, name)
	}
}

func TestBadFiles(t *testing.T) {
	lines := strings.SplitAfter(fixtureText(t), "\n")
	head := lines[0] + lines[1]
	for text, want := range map[string]string{
		"":        ":1: not a bt_navigator recording",
		"<root/>": ":1: not a bt_navigator recording",
		`{"format":"bt_navigator-recording","version":2}`: ":1: the recording has version 2 and this bt_navigator reads up to version 1",
		head[:100]:                  ":2: the recording was cut short before the end of its tree",
		lines[0] + "{}\n":           ":2: the recording has no tree",
		head + "oops\n" + lines[2]:  ":3: invalid character",
		head + `{"end":{"node":5}}`: ":3: the tree has no node 5",
		head + `{"changes":[{}]}`:   ":3: the tree has no node 0",
		strings.Replace(head, `"parent":1`, `"parent":2`, 1): ":2: node 2 of the tree has uid 2 and parent 2",
	} {
		_, err := readText(t, text)
		assert.ErrorContains(t, err, "goal.jsonl"+want)
	}
	_, err := ReadFile(t.TempDir())
	assert.ErrorContains(t, err, "is a folder")
}
