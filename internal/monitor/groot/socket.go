package groot

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const (
	maxClients = 16
	// patience is how long a client may take over its handshake, or over one reply.
	patience = 10 * time.Second
	// maxRequestBytes has room for the names of thousands of blackboards.
	maxRequestBytes = 1 << 20
)

var errTooLarge = errors.New("the request is too large")

// frames are the parts of a ZeroMQ message.
type frames = [][]byte

// A socket is a bound ZeroMQ socket. zmq4's own serves all clients in turn, so
// that one silent client would shut out the rest; this gives each a goroutine.
type socket struct {
	listener net.Listener
	kind     zmq4.SocketType
	answer   func(context.Context, frames) frames // nil discards what comes in
	cancel   context.CancelFunc
	serving  sync.WaitGroup
}

func bind(address string, kind zmq4.SocketType, answer func(context.Context, frames) frames) (*socket, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	s := &socket{listener: listener, kind: kind, answer: answer, cancel: cancel}
	s.serving.Go(func() { s.accept(ctx) })
	return s, nil
}

func (s *socket) close() error {
	s.cancel()
	err := s.listener.Close()
	s.serving.Wait()
	return err
}

func (s *socket) accept(ctx context.Context) {
	seats := make(chan struct{}, maxClients)
	for ctx.Err() == nil {
		conn, err := s.listener.Accept()
		if err != nil {
			pause(ctx, time.Second) // as when the process is out of descriptors
			continue
		}
		select {
		case seats <- struct{}{}:
			s.serving.Go(func() {
				s.serve(ctx, conn)
				<-seats
			})
		default:
			conn.Close()
		}
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// serve returns when the client leaves, stalls or breaks the protocol.
func (s *socket) serve(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	defer func() { _ = recover() }() // zmq4 panics on some malformed handshakes, and the navigator must go on
	if conn.SetReadDeadline(time.Now().Add(patience)) != nil {
		return
	}
	peer, err := zmq4.Open(newBoundedConn(conn), null.Security(), s.kind, nil, false, nil)
	if err != nil || conn.SetReadDeadline(time.Time{}) != nil {
		return
	}
	for {
		request, err := peer.RecvMsg()
		if err != nil {
			return
		}
		// The envelope, which ends with an empty frame, goes back with the reply.
		body := slices.IndexFunc(request.Frames, func(frame []byte) bool { return len(frame) == 0 }) + 1
		if s.answer == nil || request.Type == zmq4.CmdMsg || body == 0 {
			continue
		}
		reply := slices.Concat(request.Frames[:body], s.answer(ctx, request.Frames[body:]))
		if peer.SendMsg(zmq4.NewMsgFrom(reply...)) != nil {
			return
		}
	}
}

// A boundedConn refuses a message that is too large before zmq4 sees its size,
// because zmq4 allocates whatever a frame claims to hold.
type boundedConn struct {
	net.Conn
	in      *bufio.Reader
	left    int // of the greeting or the current frame
	message int // bytes so far
}

func newBoundedConn(conn net.Conn) *boundedConn {
	const greetingBytes = 64
	return &boundedConn{Conn: conn, in: bufio.NewReader(conn), left: greetingBytes}
}

func (c *boundedConn) Read(p []byte) (int, error) {
	if c.left == 0 {
		if err := c.startFrame(); err != nil {
			return 0, err
		}
	}
	n, err := c.in.Read(p[:min(len(p), c.left)])
	c.left -= n
	return n, err
}

// Write gives each write its own deadline, including zmq4's answers to an idle client's heartbeats.
func (c *boundedConn) Write(p []byte) (int, error) {
	if err := c.SetWriteDeadline(time.Now().Add(patience)); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}

func (c *boundedConn) startFrame() error {
	const more, long = 1, 2 // ZMTP's flags
	head, err := c.in.Peek(2)
	if err != nil {
		return err
	}
	size := uint64(head[1])
	if head[0]&long != 0 {
		if head, err = c.in.Peek(9); err != nil {
			return err
		}
		size = binary.BigEndian.Uint64(head[1:])
	}
	c.left = len(head) + int(min(size, maxRequestBytes))
	if c.message += c.left; c.message > maxRequestBytes {
		return errTooLarge
	}
	if head[0]&more == 0 {
		c.message = 0
	}
	return nil
}
