package explore

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/runcheck"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// A Ladder is what the robot does, in order, if a server keeps failing.
type Ladder struct {
	Server string
	Codes  []string // empty if the code makes no difference
	// Rungs are what comes before each new try. One that is empty is a try with nothing before it.
	Rungs [][]string
	// Last is what it does after the last try.
	Last   []string
	Result string
	Took   time.Duration
}

func (s *search) addLadder(at runcheck.Point, codes []string, anyCode bool, r *run) {
	l := Ladder{Server: at.Server, Codes: codes, Result: r.result, Took: r.took - at.At}
	if anyCode {
		l.Codes = nil
	}
	if r.faulted {
		l.Result = "fault"
	}
	failure := runcheck.Step{UID: at.Sender, Result: bt.Failure}
	for _, step := range r.steps[slices.Index(r.steps, failure)+1:] {
		if step == failure {
			l.Rungs, l.Last = append(l.Rungs, l.Last), nil
		} else if s.usual[step.UID-1] == 0 {
			l.Last = append(l.Last, s.plan[step.UID-1].Name)
		}
	}
	if !slices.ContainsFunc(s.Ladders, func(other Ladder) bool { return other.String() == l.String() }) {
		s.Ladders = append(s.Ladders, l)
	}
}

func (l Ladder) String() string {
	text := "If " + l.Server + " keeps failing"
	if n := len(l.Codes); n > 1 {
		text += " with " + strings.Join(l.Codes[:n-1], ", ") + " or " + l.Codes[n-1]
	} else if n == 1 {
		text += " with " + l.Codes[0]
	}
	end := map[string]string{
		"failure": "gives up", "fault": "faults", "success": "succeeds all the same", "canceled": "is canceled", "running": "does not end",
	}[l.Result]
	if len(l.Last) > 0 && l.Result != "running" {
		end = "does " + strings.Join(l.Last, ", ") + " and " + end
	}
	if len(l.Rungs) == 0 {
		return text + ", the tree " + end + "."
	}
	if l.Result != "running" && l.Took >= time.Second {
		end += fmt.Sprint(", after ", l.Took.Round(time.Second))
	}
	return text + ", the tree tries again after each of: " + l.rungs() + ". Then it " + end + "."
}

func (l Ladder) rungs() string {
	const shown = 16
	var texts []string
	for i := 0; i < len(l.Rungs); {
		if len(texts) == shown {
			return strings.Join(texts, "; ") + "; and so on"
		}
		text, repeats := strings.Join(l.Rungs[i], " + "), 1
		for i+repeats < len(l.Rungs) && slices.Equal(l.Rungs[i], l.Rungs[i+repeats]) {
			repeats++
		}
		if text == "" {
			text = "no recovery"
		}
		if i += repeats; i == len(l.Rungs) && l.Result == "running" {
			text += ", again and again"
		} else if repeats > 1 {
			text += fmt.Sprintf(" (%d times)", repeats)
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "; ")
}
