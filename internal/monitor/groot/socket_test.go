package groot

import (
	"io"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyAStalledWriteTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ours, theirs := net.Pipe()
		defer ours.Close()
		go func() { _, _ = io.CopyN(io.Discard, theirs, 2) }()
		conn := newBoundedConn(ours)
		for range 2 {
			_, err := conn.Write([]byte{0})
			require.NoError(t, err)
			time.Sleep(2 * patience)
		}
		_, err := conn.Write([]byte{0})
		assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
	})
}
