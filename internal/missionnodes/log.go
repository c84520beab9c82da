package missionnodes

import (
	"fmt"
	"regexp"

	"go.uber.org/zap/zapcore"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

var placeholder = regexp.MustCompile(`\{@?\w+\}`)

// logLine is Log. Ahead of a running node in a reactive parent, it writes only a line that has changed.
type logLine struct {
	Message bt.In[any]    `port:"message" help:"text, in which each {key} stands for that key's value"`
	Level   bt.In[string] `port:"level" default:"info" help:"debug, info, warn or error"`

	node    *bt.Node
	env     *rosaction.Env
	polling bt.Polling
	last    string
}

func checkingLevel(m *bt.Manifest) {
	m.Port("level").CheckLiteral = func(text string) error {
		_, err := parseLevel(text)
		return err
	}
}

func parseLevel(text string) (zapcore.Level, error) {
	level, err := zapcore.ParseLevel(text)
	if err != nil || level > zapcore.ErrorLevel {
		return 0, fmt.Errorf("%q is not debug, info, warn or error", text)
	}
	return level, nil
}

func (l *logLine) Tick() (bt.Status, error) {
	name, err := l.Level.Get()
	if err != nil {
		return bt.Idle, err
	}
	level, err := parseLevel(name)
	if err != nil {
		return bt.Idle, err
	}
	if line := l.line(); !l.polling.Guards(l.node) || line != l.last {
		l.last = line
		l.env.Logger().Log(level, diag.Printable(line))
	}
	return bt.Success, nil
}

// line fills in the text as the tree has it, so braces within a value stay as they are. So does a key with no value.
func (l *logLine) line() string {
	port := l.node.Ports()[0]
	if value, err := l.Message.Get(); port.Key != "" && err == nil {
		return show(value)
	}
	return placeholder.ReplaceAllStringFunc(port.Text, func(braced string) string {
		value, err := bt.Get[any](l.node.Blackboard(), braced[1:len(braced)-1])
		if err != nil {
			return braced
		}
		return show(value)
	})
}

func show(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return bt.Summarize(value)
}
