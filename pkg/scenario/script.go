package scenario

import (
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
)

// What a server can do with a call. It can also answer cancel, which stands for a cancel by another client.
const (
	succeed = "succeed"
	abort   = "abort"
	reject  = "reject"
	hang    = "hang"
	vanish  = "vanish"
)

// A script is what one server answers to successive calls. Its last answer repeats.
type script struct {
	yamlnode.Pair
	answers []answer
}

// An answer is how a server treats one call.
type answer struct {
	source   *yaml.Node
	verb     string
	fields   *yaml.Node // of the result or response, or an error code; may be nil
	feedback []*yaml.Node
	times    int

	after       *time.Duration // nil: as long as such a server takes
	away        *time.Duration // after it vanishes; nil: for good
	acceptAfter time.Duration
	stopAfter   time.Duration
}

func (r *reader) script(pair yamlnode.Pair) script {
	s := script{Pair: pair}
	for _, item := range r.oneOrMore(pair.Value) {
		if slices.ContainsFunc(s.answers, func(a answer) bool { return a.verb == vanish && a.away == nil }) {
			r.Errorf(item, `the server has vanished for good by then: say how long it is away, as in "vanish: 20s"`)
		}
		s.answers = append(s.answers, r.answer(item))
	}
	return s
}

func (r *reader) answer(n *yaml.Node) answer {
	verbs := []string{succeed, abort, reject, cancel, hang, vanish}
	pairs := r.wordOrPairs(n, "an answer such as succeed or abort")
	if isKind(n, yaml.ScalarNode) {
		verb, _ := r.choice(n, "answer", verbs...)
		return answer{source: n, verb: verb, times: 1}
	}
	values := r.Known(pairs, append(verbs, "after", "feedback", "times", "accept_after", "stop_after")...)
	a := answer{source: n, verb: succeed, times: 1, feedback: r.oneOrMore(values["feedback"])}
	given := slices.DeleteFunc(pairs, func(p yamlnode.Pair) bool { return !slices.Contains(verbs, p.Name) })
	if len(given) > 1 {
		r.Errorf(given[1].Key, "one answer cannot both %s and %s: for successive calls, write a list", given[0].Name, given[1].Name)
	}
	if len(given) > 0 {
		r.verb(&a, given[0])
	}
	r.timing(&a, values)
	return a
}

func (r *reader) verb(a *answer, pair yamlnode.Pair) {
	switch a.verb = pair.Name; {
	case yamlnode.IsNull(pair.Value) || yamlnode.Resolve(pair.Value).Value == "true":
	case a.verb == succeed || a.verb == abort:
		a.fields = pair.Value
	case a.verb == vanish:
		a.away = new(r.duration(pair.Value))
	default:
		r.flag(pair.Value)
	}
}

func (r *reader) timing(a *answer, values keys) {
	if n := values["after"]; n != nil {
		if a.after = new(r.duration(n)); a.verb == reject || a.verb == hang {
			r.Errorf(n, `"after" does not go with %s; a server that is slow to accept or reject has "accept_after"`, a.verb)
		}
	}
	if n := values["accept_after"]; n != nil {
		a.acceptAfter = r.duration(n)
	}
	if n := values["stop_after"]; n != nil {
		a.stopAfter = r.duration(n)
	}
	if n := values["times"]; n != nil {
		before := len(r.Problems)
		if a.times = scalar(r, n, "a count", parseCount); a.times == 0 && len(r.Problems) == before {
			r.Errorf(n, "an answer is given at least once")
		}
	}
}

// An exception is the answer to certain calls, whatever the script says.
type exception struct {
	yamlnode.Pair // the server or mock
	calls         span[int]
	answer
}

func (r *reader) exceptions(s *Scenario, pair yamlnode.Pair) (exceptions []exception) {
	read := r.answer
	if s.hasModelOf(pair.Name) || slices.ContainsFunc(s.events[0].mocks, func(mock script) bool { return mock.Name == pair.Name }) {
		read = r.mockAnswer
	}
	for _, call := range r.Pairs(pair.Value, "numbers of calls such as 2 or 3.., each with an answer") {
		e := exception{pair, readSpan(r, call.Key, parseCount), read(call.Value)}
		if e.calls.most == 0 || e.times != 1 {
			r.Errorf(call.Key, `calls count from 1, and a range such as 2..4 takes the place of "times"`)
		}
		exceptions = append(exceptions, e)
	}
	return exceptions
}

func (s *Scenario) exceptionsOf(name string) []exception {
	return slices.DeleteFunc(slices.Clone(s.except), func(e exception) bool { return e.Name != name })
}

// A playback is a server's place in its script.
type playback struct {
	answers    []answer
	given      int // times that answers[0] was
	exceptions []exception
	calls      int
	latest     string // the verb of the last answer
}

func (p *playback) play(s script) { p.answers, p.given = s.answers, 0 }

// peek returns the answer to the next call.
func (p *playback) peek() answer {
	scripted := p.scripted()
	for _, e := range slices.Backward(p.exceptions) {
		if !e.calls.holds(p.calls + 1) {
			continue
		}
		if e.verb == scripted.verb && e.fields == nil && e.feedback == nil { // it changes only the timing
			e.fields, e.feedback = scripted.fields, scripted.feedback
		}
		return e.answer
	}
	return scripted
}

func (p *playback) scripted() answer {
	if len(p.answers) == 0 {
		return answer{verb: succeed}
	}
	return p.answers[0]
}

func (p *playback) next() answer {
	a := p.peek()
	p.calls, p.latest = p.calls+1, a.verb
	if p.given++; len(p.answers) > 1 && p.given == p.answers[0].times {
		p.answers, p.given = p.answers[1:], 0
	}
	return a
}
