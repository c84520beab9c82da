package record

import (
	"bufio"
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

const fixture = "testdata/version1/failed.jsonl"

func fixtureText(t testing.TB) string {
	data, err := os.ReadFile(fixture)
	require.NoError(t, err)
	return string(data)
}

func writeText(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "goal.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func readText(t *testing.T, text string) (*Recording, error) { return ReadFile(writeText(t, text)) }

func TestAFileCutAnywhereKeepsItsWholeLines(t *testing.T) {
	text, whole := fixtureText(t), mustRead(t, fixture)
	lines := strings.SplitAfter(text, "\n")
	for size := len(lines[0]) + len(lines[1]); size < len(text); size += 37 {
		for _, padding := range []string{"", "\x00\x00\x00"} { // a loss of power can leave zeros
			cut := strings.TrimSuffix(text[:size], "}")
			recording, err := readText(t, cut+padding)
			require.NoError(t, err)
			assert.ElementsMatch(t, eventsOf(whole)[:strings.Count(cut, "\n")-2], eventsOf(recording))
		}
	}
}

func TestAFileWithALostBlockReadsUpToIt(t *testing.T) {
	lines := strings.SplitAfter(fixtureText(t), "\n")
	lines[5] = lines[5][:5] + strings.Repeat("\x00", 4096) + lines[5][9:]
	recording, err := readText(t, strings.Join(lines, ""))
	require.NoError(t, err)
	assert.Equal(t, eventsOf(mustRead(t, fixture))[:3], eventsOf(recording))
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
		assert.Equal(t, mustRead(t, fixture).Run, recording.Run, name)
		assert.Equal(t, eventsOf(mustRead(t, fixture)), eventsOf(recording), name)
	}
}

func TestBadFiles(t *testing.T) {
	lines := strings.SplitAfter(fixtureText(t), "\n")
	head := lines[0] + lines[1]
	for text, want := range map[string]string{
		"":        ":1: not a bt_navigator recording",
		"<root/>": ":1: not a bt_navigator recording",
		`{"format":"bt_navigator-recording","version":3}`:             ":1: the recording has version 3 and this bt_navigator reads up to version 2",
		head + `{"repeats":[[1,1,0]]}`:                                ":3: there is no pattern 1 to repeat",
		head + `{"pattern":17}`:                                       ":3: patterns are numbered from 1 to 16",
		head + "{\"pattern\":1}\n" + `{"repeats":[[1,-1,0]]}`:         ":4: a pattern cannot be repeated -1 times",
		head + `{"snapshot":{"patterns":[{"changes":[{"node":9}]}]}}`: ":3: the tree has no node 9",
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

func TestALineOfManyShortItemsIsRefusedBeforeItIsDecoded(t *testing.T) {
	lines := strings.SplitAfter(fixtureText(t), "\n")
	many := func(item string) string { return "[" + strings.Repeat(item+",", maxShortItems+1) + item + "]" }
	for text, want := range map[string]string{
		lines[0] + `{"run":{"tree":{"nodes":` + many("{}") + "}}}\n":         ":2: the line's lists have more than 400000 items",
		lines[0] + lines[1] + `{"goal":"\"[","changes":` + many("0") + "}\n": ":3: the line's lists",
		lines[0] + lines[1] + `{"path":` + many("[]") + "}\n":                ":3: the line's lists",
	} {
		_, err := readText(t, text)
		assert.ErrorContains(t, err, "goal.jsonl"+want)
	}
}

func TestTheRecordersDensestLinesAreWithinTheLimit(t *testing.T) {
	const many = maxShortItems + 2
	for _, event := range []trace.Event{
		{Snapshot: &trace.Snapshot{Patterns: []trace.Pattern{{Changes: slices.Repeat([]trace.Change{{Node: 1, To: trace.Idle}}, many)}}}},
		{Repeats: slices.Repeat([]trace.Repeat{{1, 1, 0}}, 175_000), End: &trace.End{Running: slices.Repeat([]int{1}, bt.MaxNodes)}},
		{Writes: []trace.Write{{Value: strings.Repeat(`"{[,,`, many)}}},
	} {
		var line bytes.Buffer
		require.NoError(t, encodeLine(&line, event))
		_, err := nextLine[trace.Event](&reader{in: bufio.NewReader(&line)})
		assert.NoError(t, err)
	}
}

func FuzzExplain(f *testing.F) {
	head := strings.Join(strings.SplitAfter(fixtureText(f), "\n")[:2], "")
	f.Add(strings.TrimPrefix(fixtureText(f), head))
	f.Add(`{"changes":[{"node":2,"to":"FAILURE"}],"traffic":[{"kind":"called"}],"pattern":2}` + "\n" + `{"us":9,"repeats":[[2,5,1]],"robot":[1,2,3]}`)
	f.Add(`{"snapshot":{"gap":true,"patterns":[{}],"nodes":[{"node":1,"failures":2}]},"repeats":[[1,1,0]],"end":{"node":1,"running":[4]}}`)
	f.Fuzz(func(t *testing.T, events string) {
		path := writeText(t, head+events)
		assert.LessOrEqual(t, countItems([]byte(events)), strings.Count(events, ","))
		_, readErr := ReadFile(path)
		lines, err := Explain(path)
		assert.Equal(t, readErr, err)
		assert.Equal(t, err == nil, len(lines) > 0)
	})
}
