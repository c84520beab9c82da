package goalstate

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestLastEventOfAStory(t *testing.T) {
	const cancel = SendCancel | ArmRetry
	for name, story := range map[string]struct {
		events []Event
		want   Effects
		phase  Phase
	}{
		"acknowledged":                       {[]Event{Alive}, AskResult, Live},
		"acknowledged twice":                 {[]Event{Alive, Alive}, 0, Live},
		"rejected":                           {[]Event{Rejected}, FailRejected, Ended},
		"a duplicate was rejected":           {[]Event{Alive, Rejected}, 0, Live},
		"status overtakes acknowledgement":   {[]Event{Stopped}, AskResult | ArmRetry, Finished},
		"result is missing after the status": {[]Event{Alive, Stopped, RetryDue}, AskResult | ArmRetry, Finished},
		"result":                             {[]Event{Alive, Stopped, Result}, DeliverResult, Ended},
		"halt":                               {[]Event{Alive, GiveUp}, cancel, Live},
		"halt after the end":                 {[]Event{Alive, Stopped, GiveUp}, 0, Ended},
		"timeout":                            {[]Event{AckOverdue}, FailUnacknowledged | cancel, Sent},
		"late acknowledgement":               {[]Event{AckOverdue, CancelMissed, Alive}, AskResult | cancel, Live},
		"refused cancel is sent again":       {[]Event{Alive, GiveUp, CancelRefused, RetryDue}, cancel, Live},
		"update cancels nothing":             {[]Event{Alive, Replace}, 0, Live},
		"replaced result is ignored":         {[]Event{Alive, Replace, Result}, 0, Ended},
		"halt cancels the replaced goal":     {[]Event{Alive, Replace, GiveUp}, cancel, Live},
		"server leaves":                      {[]Event{Alive, ServerLeft}, FailLost | cancel, Live},
		"server returns":                     {[]Event{Alive, ServerLeft, ServerBack}, AskResult | cancel, Live},
		"question to a successor is lost":    {[]Event{Alive, ServerBack, RetryDue}, AskResult | ArmRetry, Live},
		"dead server's acknowledgement":      {[]Event{ServerBack, Alive}, AskResult | ArmRetry, Live},
		"healthy server is not asked again":  {[]Event{Alive, RetryDue}, 0, Live},
		"successor does not know the goal":   {[]Event{Alive, ServerBack, Unknown}, FailLost | SendCancel, Ended},
	} {
		t.Run(name, func(t *testing.T) {
			var s State
			var got Effects
			for _, e := range story.events {
				got = s.Step(e)
			}
			assert.Equal(t, story.want, got)
			assert.Equal(t, story.phase, s.Phase)
		})
	}
}

func TestCancelsOfADeniedGoalBackOffThenRestUntilItShowsUp(t *testing.T) {
	var s State
	var delays []time.Duration
	for effects := s.Step(GiveUp); effects.Has(SendCancel); effects = s.Step(RetryDue) {
		delays = append(delays, s.RetryDelay()/time.Millisecond)
		s.Step(CancelMissed)
	}

	assert.Equal(t, []time.Duration{100, 200, 400, 800, 1600, 1600}, delays)
	assert.True(t, s.Step(Alive).Has(SendCancel))
}
