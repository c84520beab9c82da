package ros

import (
	"sync"
	"time"

	"go.uber.org/zap/zapcore"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/rcl_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

const (
	rosoutDepth    = 1000
	rosoutLifespan = 10 * time.Second
)

// rosout publishes log entries. Any goroutine may log, so they queue for the loop.
type rosout struct {
	loop      *loop.Loop
	publisher *Publisher[rcl_interfaces.Log] // nil until opened, and once closed

	mu      sync.Mutex
	pending []rcl_interfaces.Log
}

func (r *rosout) open(node *Node) (err error) {
	qos := QoS{Depth: rosoutDepth, TransientLocal: true, Lifespan: rosoutLifespan}
	r.publisher, err = NewPublisher(node, rcl_interfaces.LogType(), "/rosout", qos)
	return err
}

func (r *rosout) enqueue(entry zapcore.Entry, text string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.pending) == 0 {
		r.loop.Post(r.flush)
	}
	if len(r.pending) < rosoutDepth {
		r.pending = append(r.pending, rcl_interfaces.Log{
			Stamp: builtin_interfaces.TimeOf(entry.Time), Level: severity(entry.Level), Name: entry.LoggerName, Msg: text,
		})
	}
	return nil
}

func (r *rosout) flush() {
	r.mu.Lock()
	entries := r.pending
	r.pending = nil
	r.mu.Unlock()
	if r.publisher == nil {
		return
	}
	for i := range entries {
		_ = r.publisher.Publish(&entries[i]) // Logging this failure would cause the next.
	}
}

func (r *rosout) close() {
	r.flush()
	r.publisher = nil
}

func severity(level zapcore.Level) uint8 {
	switch level {
	case zapcore.DebugLevel:
		return rcl_interfaces.LogDebug
	case zapcore.InfoLevel:
		return rcl_interfaces.LogInfo
	case zapcore.WarnLevel:
		return rcl_interfaces.LogWarn
	case zapcore.ErrorLevel:
		return rcl_interfaces.LogError
	}
	return rcl_interfaces.LogFatal
}
