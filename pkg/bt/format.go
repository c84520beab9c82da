package bt

import (
	"fmt"
	"strings"
)

// Format is a version of BehaviorTree.CPP's XML, with the behaviour that goes with it.
type Format int

// The formats.
const (
	Format3 Format = 3 // as BehaviorTree.CPP 3.8
	Format4 Format = 4 // as BehaviorTree.CPP 4.10
)

// Other returns the format that f is not.
func (f Format) Other() Format { return Format3 + Format4 - f }

// dialect is every difference between the formats, apart from which built-in nodes they have (see addBuiltins).
// The rest of the package asks it, and never compares a [Format].
type dialect struct {
	format Format

	// Documents.
	conditions     bool // _skipIf and the like exist, and other attributes that cannot be ports are ignored
	strictShape    bool // names are validated, every node's children are counted, and a tree's ID is mandatory
	strictLiterals bool // a bad literal stops the load, not the tick that reads it
	lastTreeWins   bool // of two trees with one ID
	subtreeModels  bool // a TreeNodesModel gives subtrees mandatory ports and defaults
	treesAsActions bool // <Action ID="Tree"/> calls a subtree

	// Text.
	dollarKeys     bool // ${key} is a key, and {=} is not special
	bareOutputs    bool // an output port takes a key without braces
	cNumbers       bool // numbers may have a plus sign, and real ones may be hexadecimal
	numericLiteral bool // a literal passed to a subtree is a number if it looks like one
	numericSwitch  bool // Switch compares numbers and enums by value

	// Blackboard.
	scopedKeys    bool // @key is the root's, and _key is private to its subtree
	adaptiveTypes bool // an untyped entry takes the type of a write, and numbers convert on writing
	adoptsEntries bool // a subtree that has declared or written a remapped key treats it as its own
	literalsLeak  bool // a literal that follows __autoremap is written to the caller's key
	looseBools    bool // any number can be read as a bool

	// Ticking.
	results      statusSet // what a node may return
	yields       bool      // loops give the tick back between rounds
	optionalElse bool      // WhileDoElse may have two children
}

func (f Format) dialect() *dialect {
	const always = 1<<Running | 1<<Success | 1<<Failure
	if f == Format3 {
		return &dialect{
			format: Format3, results: always,
			treesAsActions: true, dollarKeys: true, bareOutputs: true, cNumbers: true, adoptsEntries: true,
			literalsLeak: true, looseBools: true,
		}
	}
	return &dialect{
		format: Format4, results: always | 1<<Skipped,
		conditions: true, strictShape: true, strictLiterals: true, lastTreeWins: true, subtreeModels: true,
		numericLiteral: true, numericSwitch: true, scopedKeys: true, adaptiveTypes: true, yields: true, optionalElse: true,
	}
}

// braced returns the key in "{key}".
func (d *dialect) braced(text string) (key string, ok bool) {
	if d.dollarKeys {
		text = strings.TrimPrefix(text, "$")
	} else {
		text = strings.Trim(text, " ")
	}
	if !isBraced(text) {
		return "", false
	}
	return text[1 : len(text)-1], true
}

func isBraced(text string) bool { return len(text) > 2 && text[0] == '{' && text[len(text)-1] == '}' }

// portKey returns the blackboard key that the text of a port refers to, if it is not a literal.
func (d *dialect) portKey(port, text string) (key string, ok bool) {
	if text == "=" || text == "{=}" && !d.dollarKeys {
		return port, true
	}
	return d.braced(text)
}

const addFormat4 = `it belongs to format 4: add BTCPP_format="4" to <root>`

// foreignNode explains the name of a node that only the other format has.
func (d *dialect) foreignNode(id string, otherHasIt bool) (advice string, ok bool) {
	var replacement string
	switch {
	case id == "RetryUntilSuccesful": // the name that BehaviorTree.CPP once had
		return "it is now spelt RetryUntilSuccessful", true
	case !otherHasIt:
		return "", false
	case d.format == Format3 && id == "SequenceWithMemory":
		return addFormat4 + ", or use SequenceStar", true
	case d.format == Format3:
		return addFormat4, true
	case id == "SequenceStar":
		replacement = "SequenceWithMemory"
	case id == "SubTreePlus":
		replacement = "SubTree"
	default: // the BlackboardCheck family
		replacement = "Precondition"
	}
	return fmt.Sprintf("it belongs to format 3, and format 4 has %s instead", replacement), true
}

// foreignAttribute explains an attribute that only the other format has on that node.
func (d *dialect) foreignAttribute(id, name string) (advice string, ok bool) {
	if _, isCondition := conditionNamed(name); isCondition && d.format == Format3 {
		return addFormat4, true
	}
	for _, renamed := range [...]struct{ id, in3, in4 string }{
		{"Parallel", "success_threshold", "success_count"},
		{"Parallel", "failure_threshold", "failure_count"},
		{"SubTree", sharedAttribute, "_autoremap"},
		{"SubTree", "__autoremap", "_autoremap"},
		{"SubTreePlus", "__autoremap", "_autoremap"},
	} {
		switch {
		case id != renamed.id:
		case d.format == Format4 && name == renamed.in3:
			return fmt.Sprintf("it belongs to format 3, and format 4 has %s instead", renamed.in4), true
		case d.format == Format3 && name == renamed.in4:
			return addFormat4 + ", or use " + renamed.in3, true
		}
	}
	return "", false
}
