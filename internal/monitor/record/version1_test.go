package record

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Release 0.1.0 wrote the files in testdata/version1, except for failed and gap, which are older and have no serial.
// Never change them: users have files like them.
func TestVersion1OpensWhole(t *testing.T) {
	endings := map[string]string{
		"demo":      "succeeded after",
		"failed":    "failed after 2.0 s",
		"faulted":   "faulted after 0.4 s",
		"full":      "was canceled after 6.0 s",
		"gap":       "was canceled after 1.0 s",
		"inherited": "was canceled after 1.0 s",
		"preempted": "was preempted after 1.0 s",
		"unended":   "has no end",
	}
	require.Len(t, filesIn(t, "testdata/version1"), len(endings))
	for name, ending := range endings {
		path := filepath.Join("testdata/version1", name+".jsonl")
		recording := mustRead(t, path)
		var again bytes.Buffer
		require.NoError(t, encodeLine(&again, runLine{recording.Run}))
		for event := range recording.Events() {
			require.NoError(t, encodeLine(&again, event))
		}
		written, err := os.ReadFile(path)
		require.NoError(t, err)
		_, afterHeader, _ := strings.Cut(string(written), "\n")
		assert.Equal(t, afterHeader, again.String(), "every member of %s is read", name)
		assert.Contains(t, explain(t, path), ending, name)
	}
}
