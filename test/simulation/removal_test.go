package simulation_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/printer"
	"go/token"
	"go/types"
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

var (
	mutate   = flag.Bool("mutate", false, "remove each rule in turn, and expect a seed to fail")
	onlyRule = flag.String("rule", "", "with -mutate, remove only the rules whose name holds this text")
)

const (
	moduleRoot      = "../.."
	seedsPerRemoval = 10_000
	switchSource    = "package %s\nimport \"os\"\nvar removedRule = os.Getenv(\"REMOVED_RULE\")\n"
)

// A source is a parsed file of the module.
type source struct {
	path string
	file *ast.File
}

func parsePackage(t *testing.T, positions *token.FileSet, pkg string) (sources []source) {
	dir, err := filepath.Abs(filepath.Join(moduleRoot, pkg))
	require.NoError(t, err)
	found, err := build.ImportDir(dir, 0)
	require.NoError(t, err)
	for _, name := range found.GoFiles {
		path := filepath.Join(dir, name)
		file, err := parser.ParseFile(positions, path, nil, parser.ParseComments)
		require.NoError(t, err)
		sources = append(sources, source{path, file})
	}
	return sources
}

// nameOf returns "name" or "Type.name".
func nameOf(function *ast.FuncDecl) string {
	if function.Recv == nil {
		return function.Name.Name
	}
	receiver, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(function.Recv.List[0].Type), "*"), "[")
	return receiver + "." + function.Name.Name
}

// apply has the function run the removal's body, and not its own, in a process whose REMOVED_RULE names the rule.
func (r removal) apply(t *testing.T, sources []source) source {
	for _, s := range sources {
		for _, declaration := range s.file.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok || nameOf(function) != r.function {
				continue
			}
			body := r.body
			if function.Type.Results == nil {
				body += "\nreturn"
			}
			wrapped, err := parser.ParseExpr(fmt.Sprintf("func() { if removedRule == %q { %s } }", r.rule, body))
			require.NoError(t, err, r.rule)
			function.Body.List = append(wrapped.(*ast.FuncLit).Body.List, function.Body.List...)
			return s
		}
	}
	require.Failf(t, "a rule has moved", "%s has no function %s, for the rule %q", r.pkg, r.function, r.rule)
	return source{}
}

// writeOverlay returns a build overlay that holds all removals, so that one build serves for all.
// No file of the module changes.
func writeOverlay(t *testing.T) (overlayFile string) {
	positions, packages, texts := token.NewFileSet(), map[string][]source{}, map[string][]byte{}
	for _, r := range removals() {
		if packages[r.pkg] == nil {
			packages[r.pkg] = parsePackage(t, positions, r.pkg)
		}
		changed := r.apply(t, packages[r.pkg])
		changed.file.Comments = nil // they would be printed into the new statements
		var text bytes.Buffer
		require.NoError(t, printer.Fprint(&text, positions, changed.file))
		texts[changed.path] = text.Bytes()
		texts[filepath.Join(filepath.Dir(changed.path), "removed_rule.go")] = fmt.Appendf(nil, switchSource, changed.file.Name)
	}
	dir, overlay := t.TempDir(), struct{ Replace map[string]string }{map[string]string{}}
	for path, text := range texts {
		overlay.Replace[path] = filepath.Join(dir, strconv.Itoa(len(overlay.Replace))+".go")
		require.NoError(t, os.WriteFile(overlay.Replace[path], text, 0o600))
	}
	text, err := json.Marshal(overlay)
	require.NoError(t, err)
	overlayFile = filepath.Join(dir, "overlay.json")
	require.NoError(t, os.WriteFile(overlayFile, text, 0o600))
	return overlayFile
}

func TestEveryRemovalNamesAFunction(t *testing.T) { writeOverlay(t) }

func TestRemovingAnyRuleBreaksAnInvariant(t *testing.T) {
	if !*mutate {
		t.Skip("needs -mutate, as in make soak")
	}
	binary, verdict := filepath.Join(t.TempDir(), "removals.test"), regexp.MustCompile(`seed (\d+) breaks the invariant that ([^:]*)`)
	output, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-overlay", writeOverlay(t), "-o", binary).CombinedOutput()
	require.NoError(t, err, "%s", output)
	play := func(rule string, seeds int) []string {
		run := exec.CommandContext(t.Context(), binary, "-test.run", "^TestSeeds$", "-seeds", strconv.Itoa(seeds))
		run.Env = append(os.Environ(), "REMOVED_RULE="+rule)
		output, _ := run.CombinedOutput() // it is meant to fail
		return verdict.FindStringSubmatch(string(output))
	}
	highest := 0
	for _, r := range removals() {
		if !strings.Contains(r.rule, *onlyRule) {
			continue
		}
		if caught := play(r.rule, seedsPerRemoval); assert.NotNil(t, caught, "no seed misses the rule %q", r.rule) {
			t.Logf("without %q, seed %s breaks: %s", r.rule, caught[1], caught[2])
			seed, _ := strconv.Atoi(caught[1])
			highest = max(highest, seed)
		}
	}
	assert.Nil(t, play("", highest), "those seeds must pass with every rule in place")
}
