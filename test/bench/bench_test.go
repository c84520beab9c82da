package bench

import (
	"fmt"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// measure also reports the process's CPU time, which a busy machine disturbs less than the time that passes.
// It includes the garbage collector's.
func measure(b *testing.B, work func() error) {
	b.Helper()
	b.ReportAllocs()
	start := cpuTime(b)
	for b.Loop() {
		if err := work(); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(cpuTime(b)-start)/float64(b.N), "cpu-ns/op")
}

func cpuTime(b *testing.B) time.Duration {
	b.Helper()
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func measureTicks(b *testing.B, tree *bt.Tree) {
	b.Helper()
	measure(b, func() error {
		_, err := tree.Tick()
		return err
	})
}

func measureLoads(b *testing.B, xml string) {
	b.Helper()
	r, _ := newRegistry(b)
	measure(b, func() error {
		_, err := r.LoadText(xml, bt.Options{})
		return err
	})
}

func BenchmarkTick(b *testing.B) {
	for _, w := range workloads(b) {
		b.Run(w.name, func(b *testing.B) { measureTicks(b, w.verified(b)) })
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, w := range workloads(b) {
		b.Run(w.name, func(b *testing.B) {
			w.verified(b)
			measureLoads(b, w.xml)
		})
	}
}

// BenchmarkTenTimes shows that costs are linear: compare it with BenchmarkTick and BenchmarkLoad.
func BenchmarkTenTimes(b *testing.B) {
	for _, w := range workloads(b) {
		switch w.name {
		case "load_large":
			b.Run("load/"+w.name, func(b *testing.B) { measureLoads(b, repeated(w.xml, 10)) })
		case "reactive_1000":
			b.Run("tick/"+w.name, func(b *testing.B) {
				r, _ := newRegistry(b)
				tree, err := r.LoadText(repeated(w.xml, 10), bt.Options{})
				require.NoError(b, err)
				measureTicks(b, tree)
			})
		}
	}
}

// repeated returns a document with that many renamed copies of every tree, which runs the main ones in parallel.
func repeated(xml string, copies int) string {
	trees := xml[strings.Index(xml, "<BehaviorTree"):strings.LastIndex(xml, "</root>")]
	treeID := regexp.MustCompile(`<(BehaviorTree|SubTree) ID="`)
	var calls, definitions strings.Builder
	for i := range copies {
		fmt.Fprintf(&calls, `<SubTree ID="Copy%dMain"/>`, i)
		definitions.WriteString(treeID.ReplaceAllString(trees, fmt.Sprintf("${0}Copy%d", i)))
	}
	return `<root BTCPP_format="4" main_tree_to_execute="All"><BehaviorTree ID="All"><Parallel>` + calls.String() +
		`</Parallel></BehaviorTree>` + definitions.String() + `</root>`
}

// BenchmarkPreempt times a new goal for a tree in which each key is made of the one that the next node writes,
// the worst order for finding what a new plan will replace. It must be linear.
func BenchmarkPreempt(b *testing.B) {
	for _, keys := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(keys), func(b *testing.B) {
			var chain strings.Builder
			for i := keys; i > 0; i-- {
				fmt.Fprintf(&chain, `<ProbeInt in="{k%d}" out="{k%d}"/>`, i-1, i)
			}
			r, _ := newRegistry(b)
			require.NoError(b, bt.RegisterStateful(r, "Plan", "", bt.Zero[planner]))
			tree, err := r.LoadText(`<root BTCPP_format="4"><BehaviorTree><Sequence><Plan goal="{goal}" path="{k0}"/>`+
				chain.String()+`</Sequence></BehaviorTree></root>`, bt.Options{})
			require.NoError(b, err)
			require.NoError(b, bt.Set(tree.Blackboard(), "goal", int32(1)))
			tree.StartGoal("goal")
			measure(b, func() error {
				tree.Preempt("goal")
				_, err := tree.Tick()
				return err
			})
		})
	}
}

// A planner reads its goal, and never finishes.
type planner struct {
	Goal bt.In[int32]  `port:"goal"`
	Path bt.Out[int32] `port:"path"`
}

func (p *planner) OnStart() (bt.Status, error) {
	_, err := p.Goal.Get()
	return bt.Running, err
}

func (*planner) OnRunning() (bt.Status, error) { return bt.Running, nil }
func (*planner) OnHalted()                     {}
