package scenario

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// A history is what happened in a run, in order.
type history struct {
	loop    *loop.Loop
	start   time.Time
	entries []*entry
	counts  map[deed]int
	// onCall sees each call with its message, which is too large to keep.
	onCall func(*entry, dynamic.Value)
}

// An entry is a call by the tree, or else a note on the world.
type entry struct {
	at      time.Duration
	deed    deed
	note    string
	sent    string // the message, if the timeline is to show it
	outcome string
}

func (h *history) now() time.Duration { return h.loop.Now().Sub(h.start) }

func (h *history) call(d deed, message dynamic.Value) *entry {
	e := &entry{at: h.now(), deed: d}
	h.entries = append(h.entries, e)
	h.counts[d]++
	h.onCall(e, message)
	return e
}

func (h *history) note(format string, args ...any) {
	h.entries = append(h.entries, &entry{at: h.now(), note: "(" + diag.Printable(fmt.Sprintf(format, args...)) + ")"})
}

// end records what became of a call. Its line has the time of the call, so it says how much later that was.
func (h *history) end(call *entry, outcome string) {
	if took := h.now() - call.at; took >= 100*time.Millisecond {
		outcome += " after " + seconds(took)
	}
	call.outcome = outcome
}

func (e *entry) String() string {
	if e.outcome != "" {
		return e.deed.String() + e.sent + ": " + e.outcome
	}
	return e.deed.String() + e.sent + e.note
}

// lines returns the entries as text. One line stands for the repeats of a short cycle, such as replanning.
func (h *history) lines() (lines []string) {
	texts := make([]string, len(h.entries))
	for i, e := range h.entries {
		texts[i] = e.String()
	}
	for i := 0; i < len(texts); {
		length, repeats := cycle(texts[i:])
		line := fmt.Sprintf("%9s  %s", seconds(h.entries[i].at), strings.Join(texts[i:i+length], ", "))
		if i += length * repeats; repeats > 1 {
			line += fmt.Sprintf("  (%d times, until %s)", repeats, seconds(h.entries[i-1].at))
		}
		lines = append(lines, line)
	}
	return lines
}

// cycle finds the short run at the start of texts whose repeats cover the most.
func cycle(texts []string) (length, repeats int) {
	const longest, fewest = 4, 3
	length, repeats = 1, 1
	for l := 1; l <= longest; l++ {
		n := 1
		for (n+1)*l <= len(texts) && slices.Equal(texts[:l], texts[n*l:(n+1)*l]) {
			n++
		}
		if n >= fewest && n*l > length*repeats {
			length, repeats = l, n
		}
	}
	return length, repeats
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2fs", d.Seconds()) }
