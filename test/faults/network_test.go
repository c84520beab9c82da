//go:build cgo

package faults

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// A host starts processes from one thread, whose network namespace they inherit.
type host struct {
	t       *testing.T
	env     []string
	address string
	rosHome string
	work    chan func()
}

func newHost(t *testing.T, env ...string) *host {
	h := &host{t: t, rosHome: t.TempDir(), env: append(env, "ROS_DISTRO="+testDistro.String()), work: make(chan func())}
	go func() {
		runtime.LockOSThread() // for good, so that no other goroutine meets its namespace
		for f := range h.work {
			f()
		}
	}()
	t.Cleanup(func() { close(h.work) })
	return h
}

func (h *host) do(f func() error) error {
	result := make(chan error)
	h.work <- func() { result <- f() }
	return <-result
}

// isolate moves the host to a network of its own, with only loopback.
func (h *host) isolate() error {
	if _, err := exec.LookPath("ip"); err != nil { // or the host would be left in a network with no loopback
		return fmt.Errorf("making a network namespace, which takes iproute2: %w", err)
	}
	if err := h.do(func() error { return unix.Unshare(unix.CLONE_NEWNET) }); err != nil {
		return fmt.Errorf("making a network namespace, which takes CAP_SYS_ADMIN: %w", err)
	}
	return h.ip("link set lo up")
}

func (h *host) ip(commands ...string) error {
	return h.do(func() error {
		cmd := exec.Command("ip", "-batch", "-")
		cmd.Stdin = strings.NewReader(strings.Join(commands, "\n"))
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("running ip: %w %s", err, output)
		}
		return nil
	})
}

// newLoopbackHost returns a host that reaches only itself. Where it cannot be
// isolated, the domain keeps it from the hosts of other tests.
func newLoopbackHost(t *testing.T) *host {
	const firstDomain, domains = 20, 60
	h := newHost(t, "ROS_LOCALHOST_ONLY=1", fmt.Sprint("ROS_DOMAIN_ID=", firstDomain+rand.N(domains)))
	if err := h.isolate(); err != nil {
		t.Log("sharing this machine's loopback:", err)
	}
	return h
}

// plugIn isolates the host, and returns the far end of its only cable.
func (h *host) plugIn(address string) (cable *os.File, err error) {
	const device = "cable0"
	if err := h.isolate(); err != nil {
		return nil, err
	}
	if err := h.do(func() error { cable, err = openTunnel(device); return err }); err != nil {
		return nil, fmt.Errorf("making a TUN device: %w", err)
	}
	h.t.Cleanup(func() { cable.Close() })
	h.address = address
	return cable, h.ip("address add "+address+"/24 dev "+device, "link set "+device+" up", "route add default dev "+device)
}

func openTunnel(name string) (*os.File, error) {
	request, err := unix.NewIfreq(name)
	if err != nil {
		return nil, err
	}
	request.SetUint16(unix.IFF_TUN | unix.IFF_NO_PI)
	fd, err := unix.Open("/dev/net/tun", unix.O_RDWR|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if err := unix.IoctlIfreq(fd, unix.TUNSETIFF, request); err != nil {
		unix.Close(fd)
		return nil, err
	}
	return os.NewFile(uintptr(fd), name), nil
}

// A network is two hosts that reach nothing but each other. The test carries
// their IP packets, of at most 1500 bytes, so that it can lose some.
type network struct {
	near, far *host

	lossPercent atomic.Int32
	noMulticast atomic.Bool
	lost        atomic.Int64
}

func newNetwork(t *testing.T) *network {
	n := &network{near: newHost(t), far: newHost(t)}
	near, err := n.near.plugIn("192.0.2.1")
	if err != nil {
		t.Skip(err)
	}
	far, err := n.far.plugIn("192.0.2.2")
	require.NoError(t, err)
	go n.carry(near, far, 1)
	go n.carry(far, near, 2)
	return n
}

func (n *network) carry(from, to *os.File, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	for packet := make([]byte, 1500); ; {
		size, err := from.Read(packet)
		if err != nil {
			return
		}
		if random.Int32N(100) < n.lossPercent.Load() || n.noMulticast.Load() && isMulticast(packet) {
			n.lost.Add(1)
			continue
		}
		_, _ = to.Write(packet[:size]) // a network may lose a packet
	}
}

func isMulticast(ipv4Packet []byte) bool { return ipv4Packet[16]>>4 == 0xe }

func (n *network) cut()  { n.lossPercent.Store(100) }
func (n *network) heal() { n.lossPercent.Store(0) }
