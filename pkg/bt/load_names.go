package bt

import "strings"

// The rules for names are those of BehaviorTree.CPP 4.

func isControlCharacter(r rune) bool { return r < ' ' || r == 0x7f }

func hasForbiddenCharacter(name string) bool {
	return strings.ContainsAny(name, ` <>&"'/\:*?|.`) || strings.ContainsFunc(name, isControlCharacter)
}

// isModelName reports whether a name can be the ID of a node or of a tree.
func isModelName(name string) bool {
	return name != "" && name != "root" && name != "Root" && !hasForbiddenCharacter(name)
}

// isPortName reports whether an attribute can be a port.
func isPortName(name string) bool {
	startsWithLetter := name != "" && name[0]|0x20 >= 'a' && name[0]|0x20 <= 'z'
	return startsWithLetter && name != "name" && name != "ID" && !hasForbiddenCharacter(name)
}

// isInstanceName reports whether a text can be the name attribute of a node.
func isInstanceName(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return isControlCharacter(r) && r != '\t' && r != '\n' && r != '\r' })
}
