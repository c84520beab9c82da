package reference_test

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// A verdict is the distinct messages about a file.
type verdict struct{ errors, warnings []string }

func validate(t *testing.T, file string, flags ...string) (v verdict) {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), self, append([]string{"validate", "--json", file}, flags...)...)
	cmd.Env = []string{asProgram + "=1"}
	out, err := cmd.Output()
	var problems []struct{ Severity, Message string }
	require.NoError(t, json.Unmarshal(out, &problems), "%s: %v", file, err)
	for _, p := range problems {
		list := &v.errors
		if p.Severity == "warning" {
			list = &v.warnings
		}
		if !slices.Contains(*list, p.Message) {
			*list = append(*list, p.Message)
		}
	}
	assert.Equal(t, min(len(v.errors), 1), cmd.ProcessState.ExitCode(), file)
	return v
}

func TestStockTreesValidate(t *testing.T) {
	// That tree has no selector nodes.
	warnings := map[string][]string{"lyrical/navigate_to_pose_w_bounds_check.xml": {
		"ComputePathToPose reads {selected_planner}, but nothing writes it",
		"FollowPath reads {selected_controller}, but nothing writes it",
	}}
	for _, d := range distro.All() {
		for _, file := range referenceFiles(t, "nav2/trees/"+d.String()+"/*.xml") {
			name := d.String() + "/" + filepath.Base(file)
			assert.Equal(t, verdict{warnings: warnings[name]}, validate(t, file, "--distro", d.String()), name)
		}
	}
}

// fieldFaults holds patterns for what is truly wrong with a field tree, besides the custom nodes that its index lists.
func fieldFaults(name string) (v verdict) {
	const (
		format3   = `"BlackboardCheck\w+": it belongs to format 3`
		noMain    = "name the main one"
		oneChild  = "RecoveryNode needs exactly 2 children, and has 1"
		afterLoop = `can never run: the KeepRunningUntilFailure on line \d+ never succeeds`
	)
	return map[string]verdict{
		"atlas_bringup__compute_path_to_pose.xml":   {warnings: []string{"{selected_planner}, but nothing writes it"}},
		"cabot-navigation__navigate_for_narrow.xml": {errors: []string{`package "cabot_bt" is not in`, `there is no tree "Navigation"`}},
		"elsabot_bt__bt_cat_game.xml":               {errors: []string{format3}, warnings: []string{afterLoop}},
		"elsabot_bt__bt_greeter.xml":                {errors: []string{format3}, warnings: []string{afterLoop}},
		"mep3__blue_panel_simple.xml":               {errors: []string{noMain, "there is no tree"}},
		"nav2_cooperative__asd.xml":                 {warnings: []string{oneChild}},
		"pb2025_sentry_behavior__rmul_2025.xml":     {errors: []string{noMain}},

		"nav2_cooperative__navigate_through_poses_w_replanning_and_recovery.xml": {warnings: []string{oneChild, "the text .* is ignored"}},
	}[name]
}

// fieldIndex returns the folder of the field trees, and the rows of their index.
func fieldIndex(t *testing.T) (folder string, rows [][]string) {
	index := referenceFiles(t, "field-trees/index.tsv")[0]
	text, err := os.ReadFile(index)
	require.NoError(t, err)
	table := csv.NewReader(strings.NewReader(string(text)))
	table.Comma = '\t'
	rows, err = table.ReadAll()
	require.NoError(t, err)
	return filepath.Dir(index), rows[1:]
}

func TestFieldTreesValidateOrAreRefusedForATrueReason(t *testing.T) {
	folder, rows := fieldIndex(t)
	for _, row := range rows {
		name, format, likelyDistro, customNodes := row[0], row[3], row[4], row[5]
		flags := []string{"--format", format}
		if _, err := distro.Parse(likelyDistro); err == nil {
			flags = append(flags, "--distro", likelyDistro)
		}
		t.Run(name, func(t *testing.T) {
			got, want := validate(t, filepath.Join(folder, name), flags...), fieldFaults(name)
			custom := regexp.MustCompile(`^(unknown|the) node "(` + strings.ReplaceAll(customNodes, ",", "|") + `)"`)
			assertExplained(t, slices.DeleteFunc(got.errors, custom.MatchString), want.errors)
			assertExplained(t, got.warnings, want.warnings)
		})
	}
}

// assertExplained checks that every pattern matches a message, and every message a pattern.
func assertExplained(t *testing.T, messages, patterns []string) {
	t.Helper()
	for _, pattern := range patterns {
		assert.Regexp(t, pattern, strings.Join(messages, "\n"))
		messages = slices.DeleteFunc(messages, regexp.MustCompile(pattern).MatchString)
	}
	assert.Empty(t, messages)
}
