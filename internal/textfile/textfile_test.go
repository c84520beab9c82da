package textfile_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/textfile"
)

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestReadDecodes(t *testing.T) {
	for name, c := range map[string]struct{ saved, want string }{
		"plain":     {"é\r\n", "é\r\n"},
		"empty":     {"", ""},
		"BOM":       {"\ufeffé", "é"},
		"UTF-16LE":  {"\xff\xfe\xe9\x00a\x00", "éa"},
		"UTF-16BE":  {"\xfe\xff\x00\xe9\x00a", "éa"},
		"not UTF-8": {"caf\xe9", "caf\xe9"},
	} {
		text, err := textfile.Read(write(t, c.saved), 100)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, string(text), name)
	}
}

func TestReadKeepsToTheLimit(t *testing.T) {
	path := write(t, "12345")
	_, err := textfile.Read(path, 5)
	require.NoError(t, err)
	_, err = textfile.Read(path, 4)
	require.ErrorIs(t, err, textfile.ErrTooLarge)
	assert.EqualError(t, err, "read "+path+": the file is too large: the limit is 4 bytes")
}

func TestReadRefusesWhatIsNotAFile(t *testing.T) {
	dir := t.TempDir()
	pipe := filepath.Join(dir, "pipe")
	require.NoError(t, syscall.Mkfifo(pipe, 0o600))
	for _, path := range []string{dir, pipe, os.DevNull} {
		_, err := textfile.Read(path, 100)
		require.ErrorIs(t, err, textfile.ErrNotRegular, path)
	}
	_, err := textfile.Read(filepath.Join(dir, "absent"), 100)
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.EqualError(t, textfile.Cause(err), "no such file or directory")
}
