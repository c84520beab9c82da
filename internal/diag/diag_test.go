package diag_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/internal/diag"
)

func TestDiagnosticsAreOneSafeLineEach(t *testing.T) {
	var problems diag.Diagnostics
	problems.Warnf(diag.Pos{File: "a", Line: 10, Column: 1}, "größe %s", "\x1b[2J\nb:1:1: \u202e")
	assert.False(t, problems.HasErrors())
	problems.Errorf(diag.Pos{File: "a", Line: 2, Column: 3}, "twice")
	problems.Errorf(diag.Pos{File: "a", Line: 2, Column: 3}, "twice")
	problems.Errorf(diag.Pos{File: "a"}, "whole file")
	assert.True(t, problems.HasErrors())
	assert.EqualError(t, problems.Sorted(), "a: whole file\na:2:3: twice\n"+`a:10:1: warning: größe \x1b[2J\nb:1:1: \u202e`)
}

func TestSuggest(t *testing.T) {
	candidates := []string{"Sequence", "Spin", "Wait", "FollowPath", "goals", "goal", "x"}
	for word, want := range map[string]string{
		"sequence": "Sequence", "Seqeunce": "Sequence", "follow_path": "FollowPath", "gaol": "goal",
		"X": "x", "y": "", "Fly": "", "Scan": "", "Spim": "Spin", "Dock": "", "Wait": "", "": "",
	} {
		got, found := diag.Suggest(word, candidates)
		assert.Equal(t, want, got, word)
		assert.Equal(t, want != "", found, word)
	}
}
