package bt

import "time"

// The built-in nodes that are [Steady]. Those that write or watch the blackboard are not.

func (*always) SteadyFor() time.Duration             { return Indefinitely }
func (*blackboardCheck[T]) SteadyFor() time.Duration { return Indefinitely }
func (*ifThenElse) SteadyFor() time.Duration         { return Indefinitely }
func (*mapper) SteadyFor() time.Duration             { return Indefinitely }
func (*reactive) SteadyFor() time.Duration           { return Indefinitely }
func (*repeat) SteadyFor() time.Duration             { return Indefinitely }
func (*runOnce) SteadyFor() time.Duration            { return Indefinitely }
func (*sequence) SteadyFor() time.Duration           { return Indefinitely }
func (*subtree) SteadyFor() time.Duration            { return Indefinitely }
func (*switchNode) SteadyFor() time.Duration         { return Indefinitely }
func (*tally) SteadyFor() time.Duration              { return Indefinitely }
func (*whileDoElse) SteadyFor() time.Duration        { return Indefinitely }

// The tree's alarm says when these run out.

func (*countdown) SteadyFor() time.Duration { return Indefinitely }
func (*sleep) SteadyFor() time.Duration     { return Indefinitely }

func (c *code) SteadyFor() time.Duration { return steadyIf(!c.script.assigns()) }

func (l *loop[T]) SteadyFor() time.Duration { return steadyIf(l.busy) }

func steadyIf(steady bool) time.Duration {
	if steady {
		return Indefinitely
	}
	return 0
}
