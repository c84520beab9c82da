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

// A playback is a server's place in its script.
type playback struct {
	answers []answer
	given   int // times that answers[0] was
}

// peek returns the answer to the next call.
func (p *playback) peek() answer {
	if len(p.answers) == 0 {
		return answer{verb: succeed}
	}
	return p.answers[0]
}

func (p *playback) next() answer {
	a := p.peek()
	if p.given++; len(p.answers) > 1 && p.given == a.times {
		*p = playback{answers: p.answers[1:]}
	}
	return a
}
