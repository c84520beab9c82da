package bttest

import (
	"iter"
	"path/filepath"
	"testing"
)

// A Suite reads files of scenarios. The one to use is scenario.Config; it is
// passed in so that the engine and its tests need nothing of ROS.
type Suite interface {
	// Cases yields the name of each scenario of a file, and a function that says why it fails.
	Cases(file string) (iter.Seq2[string, func() error], error)
}

// RunScenarios runs each scenario of the files that match a pattern as a subtest,
// as `bt_navigator test` would. It fails if no file matches.
func RunScenarios(t *testing.T, suite Suite, pattern string) {
	t.Helper()
	files, err := filepath.Glob(pattern)
	if err != nil {
		t.Fatalf("%s: %v", pattern, err)
	}
	if len(files) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	for _, file := range files {
		t.Run(file, func(t *testing.T) {
			cases, err := suite.Cases(file)
			if err != nil {
				t.Fatalf("\n%v", err)
			}
			for name, run := range cases {
				t.Run(name, func(t *testing.T) {
					if err := run(); err != nil {
						t.Errorf("\n%v", err)
					}
				})
			}
		})
	}
}
