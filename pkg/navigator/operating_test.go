package navigator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/ros/lifecycle"
	"github.com/bt-navigator/bt_navigator/msgs/diagnostic_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// diagnosis returns the next report, with its level and message among its values.
func (r *rig) diagnosis() (values map[string]string) {
	subscription := must(ros.Subscribe(r.peer, diagnostic_msgs.DiagnosticArrayType(), "/diagnostics", ros.QoS{}, func(m *diagnostic_msgs.DiagnosticArray) {
		status := m.Status[0]
		values = map[string]string{"summary": []string{"OK", "WARN", "ERROR"}[status.Level] + " " + status.Message}
		for _, pair := range status.Values {
			values[pair.Key] = pair.Value
		}
	}))
	defer subscription.Close()
	require.True(r.t, r.loop.Await(2*time.Second, func() bool { return values != nil }))
	return values
}

func TestDiagnosticsFollowTheGoals(t *testing.T) {
	r := active(t, distro.Jazzy)
	assert.Equal(t, "OK idle", r.diagnosis()["summary"])
	r.navigate(10, r.tree("once.xml", planOnce))
	assert.Equal(t, `navigate_to_pose to (10.00, 0.00) in "map"`, r.diagnosis()["Goal"])
	r.ask("pause")
	assert.Equal(t, "WARN paused", r.diagnosis()["summary"])
	r.ask("resume")
	r.getStuck()
	assert.Equal(t, "WARN idle; the last goal failed", r.diagnosis()["summary"])

	r.navigate(10, "once.xml")
	r.arrive()
	report := r.diagnosis()
	assert.Equal(t, "OK idle", report["summary"])
	assert.Contains(t, report["Last failure"], "stuck on a rug")

	require.NoError(t, r.Servers["follow_path"].Close())
	report = r.diagnosis()
	assert.Equal(t, "ERROR idle; a server is missing", report["summary"])
	assert.Equal(t, "/follow_path", report["Missing servers"])
}

func TestDiagnosticsSayWhyTheNavigatorIsNotActive(t *testing.T) {
	r := newRig(t, distro.Jazzy, "default_nav_to_pose_bt_xml:=absent.xml")
	require.Error(t, r.start())
	report := r.diagnosis()
	assert.Equal(t, "ERROR inactive; it failed to start", report["summary"])
	assert.Contains(t, report["Last failure"], "absent.xml")
}

func TestAnOptionalServerThatIsMissingIsOnlyAWarning(t *testing.T) {
	r := patrolling(t, distro.Jazzy, asMission+"  optional_servers: [brush]\n", `<Spin server_name="brush"/>`)
	assert.Equal(t, "WARN idle; an optional server is missing", r.diagnosis()["summary"])
}

type slowNode struct{ env *rosaction.Env }

func (s *slowNode) Tick() (bt.Status, error) {
	s.env.Await(50*ms, func() bool { return false })
	return bt.Success, nil
}

func TestDiagnosticsCountOverruns(t *testing.T) {
	r := newRig(t, distro.Jazzy)
	r.config.NodeSets = append(r.config.NodeSets, func(registry *bt.Registry, env *rosaction.Env) error {
		return bt.RegisterAction(registry, "Slow", "", func(*bt.Node) (*slowNode, error) { return &slowNode{env}, nil })
	})
	require.NoError(t, r.start())
	r.navigate(1, r.tree("slow.xml", "<Slow/>"))
	assert.Equal(t, "WARN idle; ticks overrun", r.diagnosis()["summary"])
	r.loop.RunFor(10 * time.Second)
	report := r.diagnosis()
	assert.Equal(t, "OK idle", report["summary"])
	assert.Equal(t, "1", report["Tick overruns"])
}

func TestPinnedTreesOutlastADeploymentUntilTheNextActivation(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := newRig(t, d, "pin_trees:=true", "default_nav_to_pose_bt_xml:=a.xml")
		r.tree("a.xml", "<AlwaysSuccess/>")
		require.NoError(t, r.start())
		require.Equal(t, succeeded, r.navigate(1, r.tree("b.xml", "<AlwaysSuccess/>")).status)

		r.tree("a.xml", "<AlwaysFail")
		delete(r.files, "b.xml")
		for _, tree := range []string{"", "", "b.xml", "a.xml"} {
			assert.Equal(t, succeeded, r.navigate(1, tree).status, tree)
		}

		r.tree("a.xml", "<AlwaysFailure/>")
		require.NoError(t, r.trigger(lifecycle.Deactivate))
		require.NoError(t, r.trigger(lifecycle.Activate))
		assert.Equal(t, aborted, r.navigate(1, "").status)
	})
}
