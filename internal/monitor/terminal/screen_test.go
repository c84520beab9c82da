package terminal

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRepaint(t *testing.T) {
	assert.Equal(t, "log\n", string(repaint(0, []byte("log\n"), nil)), "a pipe gets no escape sequence")
	assert.Equal(t, "\r\x1b[2A\x1b[?7l\x1b[Krow\n\x1b[?7h\x1b[J", string(repaint(2, nil, []string{"row"})))
	assert.Equal(t, "\r\x1b[1A\x1b[Jlog\n\x1b[?7l\x1b[Krow\n\x1b[?7h\x1b[J", string(repaint(1, []byte("log\n"), []string{"row"})),
		"the old frame is erased first, or it would show behind a line that wraps")
}

func TestAStalledReaderLosesLinesAndHoldsNobodyUp(t *testing.T) {
	reader, writer := io.Pipe()
	screen := newScreen(writer, nil, false)
	for range 3 * maxBacklog / 1000 {
		fmt.Fprintln(screen, strings.Repeat("x", 999))
	}
	go func() {
		screen.Drain()
		writer.Close()
	}()
	output, err := io.ReadAll(reader)
	require.NoError(t, err)
	assert.Less(t, len(output), 3*maxBacklog)
	assert.Contains(t, string(output), "lines were dropped while the output was stalled")
}

func TestABrokenOutputIsReportedByTheNextWrite(t *testing.T) {
	reader, writer := io.Pipe()
	require.NoError(t, reader.Close())
	screen := newScreen(writer, nil, false)
	fmt.Fprintln(screen, "lost")
	screen.Drain()
	_, err := fmt.Fprintln(screen, "refused")
	assert.ErrorIs(t, err, io.ErrClosedPipe)
}

func TestOnErrorTakesTheErrorsFromWrite(t *testing.T) {
	reader, writer := io.Pipe()
	require.NoError(t, reader.Close())
	screen := newScreen(writer, nil, false)
	var heard error
	screen.OnError(func(err error) { heard = err })
	fmt.Fprintln(screen, "lost")
	screen.Drain()
	_, err := fmt.Fprintln(screen, "taken")
	assert.NoError(t, err)
	assert.ErrorIs(t, heard, io.ErrClosedPipe)
}

func TestRender(t *testing.T) {
	line := Line{{Red, "ab"}, {Plain, "日本"}}
	assert.Equal(t, "\x1b[31mab\x1b[m日本", line.render(80, true))
	assert.Equal(t, "ab日", line.render(5, false), "a wide character is not cut in two")
	assert.Equal(t, `\x1b[2J`, Styled(Plain, "\x1b[2J").render(80, false))
}
