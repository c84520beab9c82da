//go:build cgo

package faults

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// patience bounds every wait. Only a failing test uses it up.
const patience = 3 * time.Minute

// A process takes commands on its input, and reports events as lines of output.
type process struct {
	t     *testing.T
	cmd   *exec.Cmd
	input io.Writer
	ended chan struct{}
	news  chan struct{}

	mu     sync.Mutex
	lines  []string
	passed int // lines that await has gone past
}

// start runs this binary in a role, with no environment but env, until the test ends.
func (h *host) start(role string, env []string, args ...string) *process {
	t := h.t
	p := &process{t: t, cmd: exec.Command("/proc/self/exe", args...), ended: make(chan struct{}), news: make(chan struct{}, 1)}
	p.cmd.Env = slices.Concat(h.env, env, []string{roleVariable + "=" + role, "ROS_HOME=" + h.rosHome, "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH")})
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	output, err := p.cmd.StdoutPipe()
	require.NoError(t, err)
	p.cmd.Stderr = p.cmd.Stdout
	p.input, err = p.cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, h.do(p.cmd.Start))
	go p.record(output)
	t.Cleanup(func() {
		p.kill()
		assert.NotContains(t, p.output(), "DATA RACE")
		if t.Failed() {
			t.Logf("%s %v said:\n%s", role, args, p.output())
		}
	})
	return p
}

func (p *process) record(output io.Reader) {
	defer close(p.ended)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		p.mu.Lock()
		p.lines = append(p.lines, lines.Text())
		p.mu.Unlock()
		select {
		case p.news <- struct{}{}:
		default:
		}
	}
	_ = p.cmd.Wait() // it is usually killed
}

func (p *process) output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return strings.Join(p.lines, "\n")
}

func (p *process) tell(command ...string) {
	_, err := fmt.Fprintln(p.input, strings.Join(command, "\t"))
	require.NoError(p.t, err)
}

// await returns the next line that matches pattern.
func (p *process) await(pattern string) string {
	p.t.Helper()
	wanted := regexp.MustCompile(pattern)
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	for last := false; ; {
		if line, found := p.next(wanted); found {
			return line
		}
		require.False(p.t, last, "no line matched %q", pattern)
		select {
		case <-p.news:
		case <-p.ended:
			last = true
		case <-ctx.Done():
			last = true
		}
	}
}

func (p *process) next(wanted *regexp.Regexp) (line string, found bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for !found && p.passed < len(p.lines) {
		line = p.lines[p.passed]
		found = wanted.MatchString(line)
		p.passed++
	}
	return line, found
}

// awaitEnd returns once the process has ended, and so has its watchdog, which shares its output.
func (p *process) awaitEnd() {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		require.Fail(p.t, "the process or its watchdog is still there")
	}
}

// kill sends SIGKILL, so that the process says no goodbye.
func (p *process) kill() {
	_ = p.cmd.Process.Kill() // fails only if it has ended
	<-p.ended
}
