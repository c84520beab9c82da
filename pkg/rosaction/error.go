package rosaction

import (
	"errors"
	"fmt"
	"time"
)

// ErrNotYet is what an action's OnTick hook returns to keep the node RUNNING
// with nothing sent. The hook is called again on the next tick.
var ErrNotYet = errors.New("the goal is not ready yet")

// Cause is why a goal or a request got no result.
type Cause uint8

// The causes.
const (
	BadGoal         Cause = iota + 1 // a port could not be read, or a hook failed
	ServerAbsent                     // no server answered within the timeout; nothing was sent
	StillMoving                      // a goal that we gave up has not stopped; nothing was sent
	SendFailed                       // the transport refused it
	NotAcknowledged                  // no acknowledgement, or for a service no reply, within the timeout
	Rejected                         // the server said no
	ServerLost                       // the server left, or restarted and forgot the goal
	BadReply                         // the reply could not be decoded
	Navigating                       // a navigation goal runs, so a mission may not move the robot; nothing was sent
)

// An Error says why a goal or a request got no result.
type Error struct {
	Cause   Cause
	Server  string        // for StillMoving, the server that has not stopped
	Timeout time.Duration // how long we waited, if we did
	Err     error         // for BadGoal, SendFailed and BadReply
	Code    uint16        // the action's own code for the cause, or 0 if it has none
}

func (e *Error) Error() string {
	switch e.Cause {
	case BadGoal:
		return e.Err.Error()
	case ServerAbsent:
		return fmt.Sprintf("server %s is not available after %v", e.Server, e.Timeout)
	case StillMoving:
		return fmt.Sprintf("a cancelled goal on %s has not stopped after %v", e.Server, e.Timeout)
	case Navigating:
		return fmt.Sprintf("a navigation goal is still running after %v, and this node would move the robot too", e.Timeout)
	case SendFailed:
		return fmt.Sprintf("cannot send to %s: %v", e.Server, e.Err)
	case NotAcknowledged:
		return fmt.Sprintf("%s did not answer within %v", e.Server, e.Timeout)
	case Rejected:
		return e.Server + " rejected the goal"
	case ServerLost:
		return fmt.Sprintf("server %s was lost before it finished", e.Server)
	default:
		return fmt.Sprintf("cannot read the reply of %s: %v", e.Server, e.Err)
	}
}

func (e *Error) Unwrap() error { return e.Err }
