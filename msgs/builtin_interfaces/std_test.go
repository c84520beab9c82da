package builtin_interfaces

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTimeRoundTrips(t *testing.T) {
	for stamp, std := range map[Time]time.Time{
		{}:                        {},
		{Nanosec: 1}:              time.Unix(0, 1),
		{1700000000, 999_999_999}: time.Unix(1700000000, 999_999_999),
	} {
		assert.Equal(t, stamp, TimeOf(std))
		assert.Equal(t, std, stamp.Std())
	}
}

func TestDurationRoundTrips(t *testing.T) {
	for message, std := range map[Duration]time.Duration{
		{}:                0,
		{1, 500_000_000}:  1500 * time.Millisecond,
		{-2, 500_000_000}: -1500 * time.Millisecond,
	} {
		assert.Equal(t, message, DurationOf(std))
		assert.Equal(t, std, message.Std())
	}
}

func TestAHugeDurationDoesNotWrap(t *testing.T) {
	assert.Equal(t, Duration{Sec: math.MaxInt32}, DurationOf(math.MaxInt64))
	assert.Equal(t, Duration{Sec: math.MinInt32}, DurationOf(math.MinInt64))
}
