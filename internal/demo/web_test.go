package demo

import (
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheWebViewFallsBackToAFreePort(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	server, err := listenWeb(taken.Addr().String())
	require.NoError(t, err)
	defer server.Close()
	assert.Regexp(t, `^http://(127\.0\.0\.1|localhost):\d+`, server.URL())
	assert.NotContains(t, server.URL(), taken.Addr().String())
}
