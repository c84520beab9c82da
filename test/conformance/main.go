// Command conformance replays recordings of BehaviorTree.CPP on the engine, through its public API.
//
//	go run ./test/conformance FILE.jsonl...
//
// It prints a line for each case that fails and then the totals, and exits with 1 if any failed.
// testdata/README.md describes the cases.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: conformance FILE.jsonl...")
		os.Exit(2)
	}
	if !runFiles(os.Stdout, os.Args[1:]) {
		os.Exit(1)
	}
}

// runFiles reports whether everything passed. A file that cannot be read counts as one failure.
func runFiles(out io.Writer, paths []string) bool {
	passed, failed := 0, 0
	for _, path := range paths {
		cases, err := readCases(path)
		if err != nil {
			failed++
			fmt.Fprintf(out, "%s: %v\n", path, err)
		}
		for _, c := range cases {
			if err := c.run(); err != nil {
				failed++
				fmt.Fprintf(out, "%s: %q\n", c.ID, err)
			} else {
				passed++
			}
		}
	}
	fmt.Fprintf(out, "%d passed, %d failed\n", passed, failed)
	return failed == 0
}

func readCases(path string) ([]testCase, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var cases []testCase
	for decoder := json.NewDecoder(file); decoder.More(); {
		var c testCase
		if err := decoder.Decode(&c); err != nil {
			return cases, fmt.Errorf("case %d: %w", len(cases)+1, err)
		}
		if blackboard, departs := intendedBlackboards()[c.ID]; departs {
			c.Steps[0].Blackboard = blackboard
		}
		cases = append(cases, c)
	}
	return cases, nil
}

// intendedBlackboards replaces the blackboard of the recordings that a departure contradicts.
func intendedBlackboards() map[string]map[string]string {
	return map[string]map[string]string{"script-0188": {"r": "double:0"}} // 0 / 0 < 1
}
