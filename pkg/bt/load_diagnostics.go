package bt

import "github.com/bt-navigator/bt_navigator/internal/diag"

type (
	// Pos is a place in a file: File, and Line and Column from 1. Line is 0 for the file as a whole.
	Pos = diag.Pos
	// Diagnostic is one problem in a file: its Pos, Severity and Message.
	Diagnostic = diag.Diagnostic
	// Diagnostics is a list of problems. It is the error of a tree, a file of nodes or a scenario that does not load.
	Diagnostics = diag.Diagnostics
	// Severity says whether a problem keeps a file from loading.
	Severity = diag.Severity
)

// The severities.
const (
	SeverityError   = diag.SeverityError
	SeverityWarning = diag.SeverityWarning
)
