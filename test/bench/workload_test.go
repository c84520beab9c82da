package bench

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
)

// outcome is the state after a number of ticks.
type outcome struct {
	Nodes      int               `json:"nodes"`
	Ticks      int               `json:"ticks"`
	Statuses   map[string]int    `json:"statuses"`
	Events     int               `json:"events"`
	Blackboard map[string]string `json:"bb"`
}

type workload struct {
	name     string
	xml      string
	recorded outcome // from BehaviorTree.CPP
}

func workloads(tb testing.TB) []workload {
	tb.Helper()
	data, err := os.ReadFile("testdata/check.json")
	require.NoError(tb, err)
	var recorded map[string]outcome
	require.NoError(tb, json.Unmarshal(data, &recorded))
	var all []workload
	for _, file := range slices.Sorted(maps.Keys(recorded)) {
		xml, err := os.ReadFile(filepath.Join("testdata", file))
		require.NoError(tb, err)
		all = append(all, workload{name: strings.TrimSuffix(file, ".xml"), xml: string(xml), recorded: recorded[file]})
	}
	return all
}

func newRegistry(tb testing.TB) (*bt.Registry, *bttest.Recorder) {
	tb.Helper()
	r, events := bt.NewRegistry(), &bttest.Recorder{CountOnly: true}
	require.NoError(tb, bttest.RegisterLeaves(r, events))
	require.NoError(tb, bttest.RegisterProbes(r, events))
	require.NoError(tb, bttest.RegisterEnums(r))
	return r, events
}

// verified returns the workload's tree, once it has done the same work as it does in BehaviorTree.CPP.
func (w workload) verified(tb testing.TB) *bt.Tree {
	tb.Helper()
	r, events := newRegistry(tb)
	tree, err := r.LoadText(w.xml, bt.Options{})
	require.NoError(tb, err)
	got := outcome{Nodes: len(tree.Nodes()), Statuses: map[string]int{}}
	for ; got.Ticks < w.recorded.Ticks; got.Ticks++ {
		status, err := tree.Tick()
		require.NoError(tb, err)
		got.Statuses[status.String()]++
	}
	got.Events, got.Blackboard = events.Count(), bttest.Contents(tree.Blackboard())
	require.Equal(tb, w.recorded, got)
	return tree
}

func TestWorkloadsMatchTheRecordAndDoNotAllocate(t *testing.T) {
	for _, w := range workloads(t) {
		t.Run(w.name, func(t *testing.T) {
			tree := w.verified(t)
			var texts float64
			if w.name == "scripts" {
				texts = 2 * 40 // each of its blocks may join three texts
			}
			assert.LessOrEqual(t, testing.AllocsPerRun(100, func() { _, _ = tree.Tick() }), texts)
		})
	}
}
