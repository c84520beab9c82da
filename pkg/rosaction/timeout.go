package rosaction

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

const (
	timeoutPort = "server_timeout"
	// maxDecimalSeconds is where "100.0" becomes likelier a sloppy 100 ms than 100 s.
	maxDecimalSeconds = 60
	maxTimeout        = 24 * time.Hour
)

// ParseTimeout reads every spelling found in users' trees. A whole number is
// milliseconds, as Nav2 reads it; a number with a decimal point is seconds;
// "250ms" and "2s" say which they mean.
func ParseTimeout(text string) (time.Duration, error) {
	text = strings.TrimSpace(text)
	if millis, err := strconv.ParseInt(text, 10, 64); err == nil {
		return timeoutOf(text, float64(millis)*float64(time.Millisecond))
	}
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, ".") {
		if seconds > maxDecimalSeconds {
			return 0, fmt.Errorf(`%q is ambiguous: write "%[2]gms" for milliseconds or "%[2]gs" for seconds`, text, seconds)
		}
		return timeoutOf(text, seconds*float64(time.Second))
	}
	if d, err := time.ParseDuration(text); err == nil {
		return timeoutOf(text, float64(d))
	}
	return 0, fmt.Errorf(`%q is not a timeout: write milliseconds as "250" or "250ms", seconds as "2.0" or "2s"`, text)
}

func timeoutOf(text string, nanoseconds float64) (time.Duration, error) {
	if nanoseconds < 0 || nanoseconds > float64(maxTimeout) {
		return 0, fmt.Errorf("a timeout must be between 0 and 24 hours, not %q", text)
	}
	return time.Duration(math.Round(nanoseconds)), nil
}

// timeoutPortInfo declares a port of any type, since a key may hold text, a number or a time.Duration.
func timeoutPortInfo() bt.PortInfo {
	return bt.PortInfo{
		Name: timeoutPort,
		Help: `how long to wait for the server to answer: "20" is milliseconds, "2.0" is seconds`,
		CheckLiteral: func(text string) error {
			_, err := ParseTimeout(text)
			return err
		},
	}
}

// readTimeout takes any number on the blackboard for milliseconds, since a script's arithmetic makes doubles of all.
func readTimeout(port bt.In[any], fallback time.Duration) (time.Duration, error) {
	value, err := port.GetOr(fallback)
	if err != nil {
		return 0, err
	}
	switch value := value.(type) {
	case time.Duration:
		return value, nil
	case string:
		return ParseTimeout(value)
	default:
		return ParseTimeout(fmt.Sprintf("%vms", value))
	}
}
