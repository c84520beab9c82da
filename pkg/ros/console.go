package ros

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.uber.org/zap/zapcore"
)

// NewConsoleLog returns a core that writes every level to w, in ROS's format:
//
//	[INFO] [1700000000.000000000] [bt_navigator]: message key=value
//
// A message's further lines are indented and its control characters escaped, so
// that no text can pass for another entry or command the terminal.
func NewConsoleLog(w io.Writer) zapcore.Core {
	out := zapcore.Lock(zapcore.AddSync(w))
	return textCore{write: func(entry zapcore.Entry, text string) error {
		name := ""
		if entry.LoggerName != "" {
			name = " [" + entry.LoggerName + "]"
		}
		_, err := fmt.Fprintf(out, "[%s] [%d.%09d]%s: %s\n",
			entry.Level.CapitalString(), entry.Time.Unix(), entry.Time.Nanosecond(), name, text)
		return err
	}}
}

// textCore renders an entry and its fields as plain text, which is all that ROS logs hold.
type textCore struct {
	fields []zapcore.Field
	write  func(entry zapcore.Entry, text string) error
}

func (textCore) Enabled(zapcore.Level) bool { return true }

func (textCore) Sync() error { return nil }

func (c textCore) With(fields []zapcore.Field) zapcore.Core {
	c.fields = slices.Concat(c.fields, fields)
	return c
}

func (c textCore) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	return checked.AddCore(entry, c)
}

func (c textCore) Write(entry zapcore.Entry, fields []zapcore.Field) error {
	text := entry.Message
	var cause string
	for _, field := range slices.Concat(c.fields, fields) {
		if field.Type == zapcore.ErrorType && field.Key == "error" {
			cause += fmt.Sprint(": ", field.Interface)
			continue
		}
		values := zapcore.NewMapObjectEncoder()
		field.AddTo(values)
		for _, key := range slices.Sorted(maps.Keys(values.Fields)) {
			text += " " + key + "=" + quoteIfUnclear(fmt.Sprint(values.Fields[key]))
		}
	}
	return c.write(entry, escapeControls(text+cause))
}

func quoteIfUnclear(value string) string {
	if value == "" || strings.ContainsAny(value, " \"\n") {
		return strconv.Quote(value)
	}
	return value
}

func escapeControls(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		switch {
		case r == '\n':
			escaped.WriteString("\n    ")
		case unicode.IsGraphic(r):
			escaped.WriteRune(r)
		default:
			escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return escaped.String()
}
