package simulation_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var mutate = flag.Bool("mutate", false, "remove each rule in turn, and expect a seed to fail")

const (
	moduleRoot     = "../.."
	seedsPerMutant = 10_000
	switchSource   = "package %s\nimport \"os\"\nvar removedRule = os.Getenv(\"REMOVED_RULE\")\n"
)

// mutatedSources returns the files that hold all mutants at once, so that one build serves for all.
func mutatedSources(t *testing.T) map[string]string {
	sources := map[string]string{}
	for _, m := range mutants() {
		path, err := filepath.Abs(filepath.Join(moduleRoot, m.file))
		require.NoError(t, err)
		if sources[path] == "" {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			sources[path] = string(text)
		}
		require.Equal(t, 1, strings.Count(sources[path], m.before), "%s must hold %q once, for the mutant %q", m.file, m.before, m.rule)
		after := strings.ReplaceAll(m.after, "REMOVED", fmt.Sprintf("(removedRule == %q)", m.rule))
		sources[path] = strings.Replace(sources[path], m.before, after, 1)
		dir := filepath.Dir(path)
		sources[filepath.Join(dir, "removed_rule.go")] = fmt.Sprintf(switchSource, filepath.Base(dir))
	}
	return sources
}

func TestEveryMutantStillFitsTheSource(t *testing.T) { mutatedSources(t) }

// buildMutants compiles this package's tests against the mutated sources. No file of the module changes.
func buildMutants(t *testing.T) (binary string) {
	dir := t.TempDir()
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for path, source := range mutatedSources(t) {
		copied := filepath.Join(dir, strconv.Itoa(len(overlay.Replace))+".go")
		require.NoError(t, os.WriteFile(copied, []byte(source), 0o600))
		overlay.Replace[path] = copied
	}
	text, err := json.Marshal(overlay)
	require.NoError(t, err)
	overlayFile, binary := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "mutants.test")
	require.NoError(t, os.WriteFile(overlayFile, text, 0o600))
	output, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-overlay", overlayFile, "-o", binary).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return binary
}

func TestRemovingAnyRuleBreaksAnInvariant(t *testing.T) {
	if !*mutate {
		t.Skip("needs -mutate, as in make soak")
	}
	binary, verdict := buildMutants(t), regexp.MustCompile(`seed (\d+) breaks the invariant that ([^:]*)`)
	play := func(rule string, seeds int) []string {
		run := exec.CommandContext(t.Context(), binary, "-test.run", "^TestSeeds$", "-seeds", strconv.Itoa(seeds))
		run.Env = append(os.Environ(), "REMOVED_RULE="+rule)
		output, _ := run.CombinedOutput() // it is meant to fail
		return verdict.FindStringSubmatch(string(output))
	}
	highest := 0
	for _, m := range mutants() {
		if caught := play(m.rule, seedsPerMutant); assert.NotNil(t, caught, "no seed misses the rule %q", m.rule) {
			t.Logf("without %q, seed %s breaks: %s", m.rule, caught[1], caught[2])
			seed, _ := strconv.Atoi(caught[1])
			highest = max(highest, seed)
		}
	}
	assert.Nil(t, play("", highest), "those seeds must pass with every rule in place")
}
