// Package builtin_interfaces converts its stamps and durations to and from package time.
package builtin_interfaces

import (
	"math"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// TimeOf returns t as a stamp. The zero time.Time is the zero stamp.
func TimeOf(t time.Time) Time {
	sec, nanosec := rosidl.SplitTime(t)
	return Time{Sec: sec, Nanosec: nanosec}
}

// Std returns the stamp as a time.Time. The zero stamp is the zero time.Time.
func (m Time) Std() time.Time { return rosidl.JoinTime(m.Sec, m.Nanosec) }

// DurationOf returns d as a message, limited to the 68 years that one can hold.
// Nanosec is never negative: -1.5 s is -2 s and 500,000,000 ns.
func DurationOf(d time.Duration) Duration {
	d = min(max(d, math.MinInt32*time.Second), math.MaxInt32*time.Second)
	sec, rest := d/time.Second, d%time.Second
	if rest < 0 {
		sec, rest = sec-1, rest+time.Second
	}
	return Duration{Sec: int32(sec), Nanosec: uint32(rest)}
}

// Std returns the message as a time.Duration.
func (m Duration) Std() time.Duration {
	return time.Duration(m.Sec)*time.Second + time.Duration(m.Nanosec)
}
