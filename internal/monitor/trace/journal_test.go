package trace

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func anyEvent(t *rapid.T) Event {
	id := rapid.IntRange(1, 4).Draw(t, "id")
	status := rapid.SampledFrom([]Status{Idle, Running, Success, Failure}).Draw(t, "status")
	return rapid.SampledFrom([]Event{
		{Changes: []Change{{Node: id, To: status, Reason: "why"}}},
		{Goals: []Goal{{ID: strconv.Itoa(id), Stage: string(status)}}},
		{Writes: []Write{{Entry: Entry{Scope: id}, Type: "string", Value: string(status)}}},
		{Writes: []Write{{Entry: Entry{Scope: id}}}},
		{End: &End{Node: id}},
		{Changes: []Change{{Node: id, To: status}}, Traffic: []Traffic{{Kind: "called", Name: string(status)}}, Pattern: id},
		{Repeats: []Repeat{{int64(id), 3, 0}}},
		{Scene: Scene{Robot: &Pose{float64(id)}}, Paused: new(id > 2)},
	}).Draw(t, "event")
}

func TestAReaderThatFallsBehindStillReachesTheTrueState(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.IntRange(0, 2000).Draw(t, "limit")
		journal := NewJournal(Run{}, limit)
		var truth, read State
		var cursor Cursor
		t.Repeat(map[string]func(*rapid.T){
			"append": func(t *rapid.T) {
				event := anyEvent(t)
				truth.Apply(event)
				journal.Append(event)
				require.LessOrEqual(t, journal.size, limit)
			},
			"shrink": func(*rapid.T) {
				limit /= 2
				journal.Shrink(limit)
			},
			"read": func(t *rapid.T) {
				events, _ := journal.Read(&cursor)
				for _, event := range events {
					read.Apply(event)
				}
				require.Equal(t, truth.Gap(), read.Gap())
			},
		})
	})
}

func TestAStateForgetsOnlyGoalsThatHaveEnded(t *testing.T) {
	var state State
	for i := range 2 * maxEndedGoals {
		state.Apply(Event{Goals: []Goal{{ID: strconv.Itoa(i), Final: i > 0}}})
	}
	assert.Len(t, state.Goals(), maxEndedGoals+1)
	assert.Equal(t, "0", state.Goals()[0].ID)
}
