package bt

import (
	"fmt"
	"reflect"

	"github.com/bt-navigator/bt_navigator/internal/script"
)

// builtins adds built-in nodes to the formats that have them.
type builtins struct {
	registry *Registry
	formats  []Format
}

func (r *Registry) addBuiltins() {
	addCommonNodes(builtins{r, []Format{Format3, Format4}})
	addFormat3Nodes(builtins{r, []Format{Format3}})
	addFormat4Controls(builtins{r, []Format{Format4}})
	addFormat4Others(builtins{r, []Format{Format4}})
	for _, f := range []Format{Format3, Format4} {
		children := WithChildrenAtTick(3, 3)
		if f.dialect().optionalElse {
			children = WithChildrenAtTick(2, 3)
		}
		add(builtins{r, []Format{f}}, KindControl, "WhileDoElse", "Runs its second child while its first succeeds, and otherwise its third.",
			func(n *Node) *whileDoElse { return &whileDoElse{n} }, children)
	}
	inspecting(checkReactiveSequence)(&r.nodes[Format4]["ReactiveSequence"].Manifest)
}

func addCommonNodes(b builtins) {
	add(b, KindControl, "Sequence", "Runs its children in order until one fails.", sequencing(sequenceRules{proceed: Success}))
	add(b, KindControl, "Fallback", "Runs its children in order until one succeeds.", sequencing(sequenceRules{proceed: Failure}))
	add(b, KindControl, "ReactiveSequence", "A Sequence that starts again at its first child on every tick.",
		func(n *Node) *reactive { return &reactive{n, Success} })
	add(b, KindControl, "ReactiveFallback", "A Fallback that starts again at its first child on every tick.",
		func(n *Node) *reactive { return &reactive{n, Failure} })
	add(b, KindControl, "IfThenElse", "Runs its second child if its first succeeds, and otherwise its third.",
		func(n *Node) *ifThenElse { return &ifThenElse{node: n} }, WithChildrenAtTick(2, 3))
	for cases := 2; cases <= 6; cases++ {
		add(b, KindControl, fmt.Sprint("Switch", cases), "Runs the child whose case equals the variable, or else its last child.",
			newSwitch, withPorts(switchPorts(cases)...), WithChildrenAtTick(cases+1, cases+1))
	}

	add(b, KindDecorator, "Inverter", "Swaps its child's SUCCESS and FAILURE.", mapping(Failure, Success, Skipped))
	add(b, KindDecorator, "ForceSuccess", "Succeeds when its child completes.", mapping(Success, Success, Skipped))
	add(b, KindDecorator, "ForceFailure", "Fails when its child completes.", mapping(Failure, Failure, Skipped))
	add(b, KindDecorator, "KeepRunningUntilFailure", "Runs its child again and again until it fails.", mapping(Running, Failure, Running))
	add(b, KindDecorator, "Repeat", "Runs its child a number of times, unless it fails.", repeating(Success),
		withPorts(InputPort[int32]("num_cycles", "times to run the child; -1 is for ever")), needsPorts("num_cycles"))
	add(b, KindDecorator, "RetryUntilSuccessful", "Runs its child until it succeeds, up to a number of times.", repeating(Failure),
		withPorts(InputPort[int32]("num_attempts", "times to try the child; -1 is for ever")), needsPorts("num_attempts"))
	add(b, KindDecorator, "Delay", "Waits, and then runs its child.", func(n *Node) *delay { return &delay{node: n} }, needsPorts("delay_msec"))
	add(b, KindDecorator, "Timeout", "Halts its child and fails if that runs for too long.",
		func(n *Node) *timeout { return &timeout{node: n} }, needsPorts("msec"))

	add(b, KindAction, "AlwaysSuccess", "Succeeds.", func(*Node) *always { return &always{Success} })
	add(b, KindAction, "AlwaysFailure", "Fails.", func(*Node) *always { return &always{Failure} })
	add(b, KindAction, "SetBlackboard", "Stores a text, or a copy of another key, under a key.", newSetBlackboard,
		needsPorts("value", "output_key"), inspecting(checkSetBlackboard))
}

func addFormat3Nodes(b builtins) {
	add(b, KindControl, "SequenceStar", "A Sequence that resumes at the child that failed.",
		sequencing(sequenceRules{proceed: Success, survivesFailure: true}))
	add(b, KindControl, "Parallel", "Runs its children side by side until enough have succeeded or failed.",
		func(n *Node) *parallel3 { return &parallel3{node: n, tally: newTally(n)} }, needsPorts("success_threshold"), inspecting(checkThresholds))

	const check = "Runs its child while two values are equal."
	add(b, KindDecorator, "BlackboardCheckInt", check, checkingBlackboard(identical[int32]))
	add(b, KindDecorator, "BlackboardCheckDouble", check, checkingBlackboard(script.Equal))
	add(b, KindDecorator, "BlackboardCheckString", check, checkingBlackboard(identical[string]))
	add(b, KindDecorator, "BlackboardCheckBool", check, checkingBlackboard(identical[bool]))

	addCall(b, "SubTree", "Runs another tree. Each attribute names, without braces, the key that one of its keys stands for.",
		sharedAttribute, "use the caller's blackboard")
	addCall(b, subTreePlus, callHelp, "__autoremap", autoremapHelp)
}

func addFormat4Controls(b builtins) {
	add(b, KindControl, "AsyncSequence", "A Sequence that gives the tick back between children.",
		sequencing(sequenceRules{proceed: Success, yields: true}))
	add(b, KindControl, "AsyncFallback", "A Fallback that gives the tick back between children.",
		sequencing(sequenceRules{proceed: Failure, yields: true}))
	add(b, KindControl, "SequenceWithMemory", "A Sequence that resumes at the child that failed or was halted.",
		sequencing(sequenceRules{proceed: Success, yields: true, survivesFailure: true, survivesHalt: true}))
	add(b, KindControl, "Parallel", "Runs its children side by side until enough have succeeded or failed.",
		func(n *Node) *parallel { return &parallel{node: n, tally: newTally(n)} }, inspecting(checkThresholds))
	add(b, KindControl, "ParallelAll", "Runs its children side by side until all have completed.",
		func(n *Node) *parallelAll { return &parallelAll{node: n, tally: newTally(n)} }, inspecting(checkThresholds))
	add(b, KindControl, "TryCatch", "A Sequence whose last child runs only to clean up after a failure.",
		newTryCatch, WithChildren(2, Unlimited))
}

func addFormat4Others(b builtins) {
	add(b, KindDecorator, "RunOnce", "Runs its child to completion only once.", func(n *Node) *runOnce { return &runOnce{node: n} })
	add(b, KindDecorator, "Precondition", "Starts its child only if a script is true.",
		func(n *Node) *precondition { return &precondition{code: newCode(n)} }, inspecting(checkCode))
	const each = "Runs its child for each item of a list."
	add(b, KindDecorator, "LoopInt", each, newLoop[int], inspecting(checkLoop[int32]))
	add(b, KindDecorator, "LoopBool", each, newLoop[bool], inspecting(checkLoop[bool]))
	add(b, KindDecorator, "LoopDouble", each, newLoop[float64], inspecting(checkLoop[float64]))
	add(b, KindDecorator, "LoopString", each, newLoop[string], inspecting(checkLoop[string]))

	watch := []Option{withPorts(watchPorts()...), inspecting(checkWatch)}
	add(b, KindDecorator, "SkipUnlessUpdated", "Runs its child if a key has been written, and is otherwise skipped.", updating(Skipped), watch...)
	add(b, KindDecorator, "WaitValueUpdate", "Waits until a key is written, and then runs its child.", updating(Running), watch...)
	add(b, KindAction, "WasEntryUpdated", "Succeeds if a key has been written since its last tick.",
		func(n *Node) *wasEntryUpdated { return &wasEntryUpdated{newEntryWatch(n)} }, watch...)

	add(b, KindAction, "Script", "Runs a script.", func(n *Node) *scriptAction { return &scriptAction{newCode(n)} },
		withPorts(InputPort[string]("code", "script to run")), inspecting(checkCode))
	add(b, KindCondition, "ScriptCondition", "Succeeds if a script is true.",
		func(n *Node) *scriptCondition { return &scriptCondition{newCode(n)} },
		withPorts(InputPort[any]("code", "script that yields true or false")), inspecting(checkCode))
	add(b, KindAction, "Sleep", "Waits, and then succeeds.", func(n *Node) *sleep { return &sleep{node: n} }, needsPorts("msec"))
	add(b, KindAction, "UnsetBlackboard", "Removes a key.", func(n *Node) *unsetBlackboard { return &unsetBlackboard{node: n} }, needsPorts("key"))

	addCall(b, "SubTree", callHelp, autoremapAttribute, autoremapHelp)
}

const (
	callHelp      = "Runs another tree. Each attribute gives one of its keys a literal, or a {key} of the caller."
	autoremapHelp = "connect every other key to the caller's key of the same name"
)

func addCall(b builtins, id, help, switchName, switchHelp string) {
	add(b, KindSubTree, id, help, func(n *Node) *subtree { return &subtree{n} },
		withPorts(InputPort[bool](switchName, switchHelp)), WithDefault(switchName, "false"))
}

// withPorts declares ports that the constructor connects itself.
func withPorts(ports ...PortInfo) Option { return func(m *Manifest) { m.Ports = ports } }

func add[T any](b builtins, kind Kind, id, help string, construct func(*Node) T, options ...Option) {
	l, err := layoutOf(reflect.TypeFor[T]())
	if err != nil {
		panic(err) // the tags of a struct in this package are wrong
	}
	t := nodeType{Manifest: Manifest{ID: id, Kind: kind, Help: help, Ports: l.ports, Builtin: true, emptyIsText: true}}
	for _, option := range options {
		option(&t.Manifest)
	}
	t.construct = func(n *Node) (behavior Behavior, err error) {
		value := any(construct(n))
		switch v := value.(type) {
		case Control:
			behavior = Composite(v)
		case Stateful:
			behavior = Async(v)
		case Ticker:
			behavior = Sync(v)
		}
		return behavior, l.bind(n, value)
	}
	for _, f := range b.formats {
		own := t
		b.registry.nodes[f][id] = &own
	}
}
