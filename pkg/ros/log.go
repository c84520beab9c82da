package ros

import (
	"strings"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/bt-navigator/bt_navigator/internal/ros/names"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// LogLevels holds the least severe level that each named logger passes. The
// empty name holds the default, which is otherwise info.
type LogLevels map[string]zapcore.Level

// Of returns the level of a logger, or else that of its nearest dotted ancestor.
func (levels LogLevels) Of(logger string) zapcore.Level {
	for {
		if level, ok := levels[logger]; ok || logger == "" {
			return level
		}
		logger = logger[:max(0, strings.LastIndexByte(logger, '.'))]
	}
}

func newLogger(node names.Node, levels LogLevels, l *loop.Loop, sinks []zapcore.Core) *zap.Logger {
	lowest := levels.Of("")
	for _, level := range levels {
		lowest = min(lowest, level)
	}
	core := nodeCore{Core: zapcore.NewTee(sinks...), levels: levels, lowest: lowest, loop: l}
	return zap.New(core).Named(strings.ReplaceAll(node.String()[1:], "/", "."))
}

// nodeCore applies --log-level, and stamps entries with the loop's time.
type nodeCore struct {
	zapcore.Core
	levels LogLevels
	lowest zapcore.Level
	loop   *loop.Loop
}

func (c nodeCore) Enabled(level zapcore.Level) bool {
	return level >= c.lowest && c.Core.Enabled(level)
}

func (c nodeCore) With(fields []zapcore.Field) zapcore.Core {
	c.Core = c.Core.With(fields)
	return c
}

func (c nodeCore) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if entry.Level < c.levels.Of(entry.LoggerName) {
		return checked
	}
	entry.Time = c.loop.Now()
	return c.Core.Check(entry, checked)
}

// throttlePeriod is the least time between two warnings of a Throttle.
const throttlePeriod = 5 * time.Second

// A Throttle logs a fault that may recur at a high rate, at most once in five
// seconds. The zero Throttle is ready for use on the loop.
type Throttle struct {
	quietUntil time.Time
	skipped    int
}

// Warn logs err on node's logger, with how many it has left out since the last.
func (t *Throttle) Warn(node *Node, message string, err error) {
	now := node.loop.Now()
	if now.Before(t.quietUntil) {
		t.skipped++
		return
	}
	log := node.logger
	if t.skipped > 0 {
		log = log.With(zap.Int("not_shown", t.skipped))
	}
	log.Warn(message, zap.Error(err))
	*t = Throttle{quietUntil: now.Add(throttlePeriod)}
}
