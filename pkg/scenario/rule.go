package scenario

import (
	"fmt"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/runcheck"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
)

// A rule must hold throughout every run.
type rule struct {
	yamlnode.Pair
	never, always, after, until *occasion
	while                       []yamlnode.Pair
	within                      time.Duration
	unless                      []string // the results that cancel what is still owed
}

// An occasion is a call, or else keys that hold certain values.
type occasion struct {
	source *yaml.Node
	call   expectedCall
	keys   []yamlnode.Pair
}

func (r *reader) rule(pair yamlnode.Pair) rule {
	values := r.Known(r.Pairs(pair.Value, `a rule with "never" or "always"`), "never", "always", "within", "after", "until", "while", "unless")
	u := rule{
		Pair: pair, never: r.occasion(values["never"]), always: r.occasion(values["always"]),
		after: r.occasion(values["after"]), until: r.occasion(values["until"]), while: r.Pairs(values["while"], "keys, each with a value"),
	}
	switch within := values["within"]; {
	case (u.never == nil) == (u.always == nil):
		r.Errorf(pair.Key, `a rule has either "never" or "always"`)
	case (u.always == nil) != (within == nil):
		r.Errorf(pair.Key, `"always" and "within" go together`)
	case within != nil:
		u.within = r.duration(within)
	case values["unless"] != nil:
		r.Errorf(values["unless"], `"unless" goes with "always"`)
	}
	for _, n := range r.oneOrMore(values["unless"]) {
		result, _ := r.choice(n, "result", success, failure, canceled)
		u.unless = append(u.unless, result)
	}
	return u
}

func (r *reader) occasion(n *yaml.Node) *occasion {
	if n == nil {
		return nil
	}
	o := &occasion{source: n}
	switch pairs := r.wordOrPairs(n, `a call, or "blackboard" with keys`); {
	case len(pairs) > 1:
		r.Errorf(pairs[1].Key, `give one call, or "blackboard" with keys`)
	case len(pairs) == 0:
	case pairs[0].Name == "blackboard":
		if o.keys = r.Pairs(pairs[0].Value, "keys, each with a value"); len(o.keys) == 0 {
			r.Errorf(pairs[0].Key, "expected keys, each with a value")
		}
	default:
		o.call = expectedCall{r.deed(pairs[0]), pairs[0].Key, pairs[0].Value}
	}
	return o
}

func (u rule) occasions() []*occasion {
	return slices.DeleteFunc([]*occasion{u.never, u.always, u.after, u.until}, func(o *occasion) bool { return o == nil })
}

// A warden follows one rule through a run.
type warden struct {
	rule
	*trial
	open      bool          // from "after" to "until", or until "always" has come
	since     time.Duration // when it opened
	afterHeld bool          // at the last tick, if "after" is about keys
	breach    string
}

// see takes a call, or nil for the end of a tick.
func (w *warden) see(call *entry, message Message) {
	happens := func(o *occasion) bool {
		if o == nil || (call == nil) != (o.keys != nil) {
			return false
		}
		if call == nil {
			return w.keysHold(o.keys)
		}
		return o.call.deed == call.deed && w.patternOf(o.call).mismatch(message) == ""
	}
	now := w.history.now()
	switch {
	case !w.open || w.breach != "":
	case w.always != nil && now > w.since+w.within:
		w.breach = w.missed()
	case happens(w.until), happens(w.always):
		w.open = false
	case happens(w.never) && w.keysHold(w.while):
		w.breach = fmt.Sprintf("%s at %s", flow(w.never.source), seconds(now))
	}
	begins := happens(w.after)
	if call == nil {
		begins, w.afterHeld = begins && !w.afterHeld, begins
	}
	if begins && !w.open && (w.never != nil || w.keysHold(w.while)) {
		w.open, w.since = true, now
	}
}

func (w *warden) missed() string {
	trigger := "the start"
	if w.after != nil {
		trigger = flow(w.after.source) + " at " + seconds(w.since)
	}
	return fmt.Sprintf("no %s within %v of %s", flow(w.always.source), w.within, trigger)
}

// waits reports whether something is owed, and not yet late.
func (w *warden) waits() bool {
	return w.open && w.always != nil && w.breach == "" && w.history.now() <= w.since+w.within
}

// verdict returns the breach of the rule, if any. What is still owed when the tree has ended will never come.
func (w *warden) verdict() (runcheck.Fault, bool) {
	w.see(nil, Message{})
	if w.waits() && w.over() && !slices.Contains(w.unless, w.ending.result) {
		w.breach = w.missed()
	}
	return runcheck.Fault{Kind: runcheck.BrokenRule, Diagnostic: diag.Diagnostic{
		Pos: w.problems.Pos(w.Key), Message: fmt.Sprintf("the rule %q is broken: %s", w.Name, w.breach),
	}}, w.breach != ""
}

func (t *trial) keysHold(pairs []yamlnode.Pair) bool {
	return !slices.ContainsFunc(pairs, func(pair yamlnode.Pair) bool { return t.tree == nil || t.keyMismatch(pair) != "" })
}
