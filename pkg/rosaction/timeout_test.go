package rosaction_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func TestParseTimeoutReadsEverySpelling(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"20": 20 * time.Millisecond, "1000": time.Second, "0": 0,
		"10.0": 10 * time.Second, "0.3": 300 * time.Millisecond, "60.0": time.Minute,
		"250ms": 250 * time.Millisecond, "2s": 2 * time.Second, "90.5s": 90500 * time.Millisecond,
	} {
		got, err := rosaction.ParseTimeout(" " + text + " ")
		assert.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
}

func TestParseTimeoutRefusesWhatItWouldHaveToGuess(t *testing.T) {
	for text, want := range map[string]string{
		"100.0":            `write "100ms" for milliseconds or "100s" for seconds`,
		"1,5":              "not a timeout",
		"1e3":              "not a timeout",
		"NaN":              "not a timeout",
		"-5":               "between 0 and 24 hours",
		"9999999999999999": "between 0 and 24 hours",
	} {
		_, err := rosaction.ParseTimeout(text)
		assert.ErrorContains(t, err, want, text)
	}
}
