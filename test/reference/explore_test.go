package reference_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/btconvert"
	"github.com/bt-navigator/bt_navigator/internal/explore"
	"github.com/bt-navigator/bt_navigator/pkg/app"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

var (
	departures = flag.Int("departures", 1, "how far to explore the stock trees")
	faultSeed  = flag.Uint64("faults", 0, "seed faults into stock trees with this seed, and count those that explore finds")
)

func exploring(d distro.Distro, file string) explore.Options {
	config := scenario.Config{NodeSets: []rosaction.NodeSet{nav2.Register}, Distro: d}
	return explore.Options{Config: config, Tree: file, Departures: *departures, MaxRuns: 50_000}
}

func explored(t *testing.T, d distro.Distro, file string) (errors, warnings []string) {
	report, err := explore.Explore(t.Context(), exploring(d, file))
	require.NoError(t, err, file)
	for _, f := range report.Findings {
		if text := fmt.Sprintf("%v when %s", f.Diagnostic, f.When()); f.IsError() {
			errors = append(errors, text)
		} else {
			warnings = append(warnings, text)
		}
	}
	return errors, warnings
}

func TestExploreFindsNoErrorInStockTrees(t *testing.T) {
	for _, d := range distro.All() {
		for _, file := range referenceFiles(t, "nav2/trees/"+d.String()+"/*.xml") {
			errors, warnings := explored(t, d, file)
			assert.Empty(t, errors)
			if d == distro.Lyrical && filepath.Base(file) == "navigate_to_pose_w_replanning_and_recovery.xml" {
				assertExplained(t, warnings, []string{"BackUp succeeds, but the tree then gives up"})
			}
		}
	}
}

func TestExploreFindsOnlyTrueErrorsInFieldTrees(t *testing.T) {
	folder, rows := fieldIndex(t)
	for _, row := range rows {
		name, likelyDistro, customNodes := row[0], row[4], row[5]
		if customNodes != "-" {
			continue
		}
		d, err := distro.Parse(likelyDistro)
		if err != nil { // one before or after Humble, with its format
			d = distro.Humble
		}
		var want []string
		if strings.HasPrefix(name, "nav2_cooperative") {
			want = []string{"it needs exactly 2 children, and has 1"}
		}
		errors, _ := explored(t, d, filepath.Join(folder, name))
		assertExplained(t, errors, want)
	}
}

func TestStockTreesOfFormat3Convert(t *testing.T) {
	for _, file := range referenceFiles(t, "nav2/trees/humble/*.xml") {
		converted := filepath.Join(t.TempDir(), "new.xml")
		args := []string{"convert", "--distro", "humble", "--departures", "0", file, "--out", converted}
		require.NoError(t, app.Run(t.Context(), app.Config{NodeSets: []rosaction.NodeSet{nav2.Register}}, args))
		assert.Empty(t, validate(t, converted, "--distro", "jazzy").errors, file)
	}
}

// A mistake changes one element of a tree, and reports false if it does not apply there.
type mistake struct {
	name  string
	apply func(*etree.Element) bool
}

func mistakes() []mistake {
	isLeaf := func(e *etree.Element) bool { return len(e.ChildElements()) == 0 }
	isAction := func(e *etree.Element) bool { return strings.HasPrefix(e.Tag, "Compute") || e.Tag == "FollowPath" }
	isCondition := func(e *etree.Element) bool {
		return isLeaf(e) && (strings.HasPrefix(e.Tag, "Is") || strings.HasPrefix(e.Tag, "Would") || strings.Contains(e.Tag, "Updated"))
	}
	hasSiblings := func(e *etree.Element) bool { return len(e.Parent().ChildElements()) > 1 }
	wrap := func(tag string, applies func(*etree.Element) bool) func(*etree.Element) bool {
		return func(e *etree.Element) bool {
			wrapper := etree.NewElement(tag)
			e.Parent().InsertChildAt(e.Index(), wrapper)
			wrapper.AddChild(e)
			return applies(e)
		}
	}
	retag := func(tags map[string]string) func(*etree.Element) bool {
		return func(e *etree.Element) bool {
			if e.Tag = tags[e.Tag]; e.Tag == "Parallel" && e.FindElement("/root[@BTCPP_format]") == nil {
				e.CreateAttr("success_threshold", "-1") // format 3 has no default
			}
			return e.Tag != ""
		}
	}
	return []mistake{
		{"misspell a key", func(e *etree.Element) bool {
			i := slices.IndexFunc(e.Attr, func(a etree.Attr) bool { return strings.HasPrefix(a.Value, "{") })
			if i >= 0 {
				e.Attr[i].Value = strings.Replace(e.Attr[i].Value, "}", "2}", 1)
			}
			return i >= 0
		}},
		{"delete a node", func(e *etree.Element) bool { return isLeaf(e) && hasSiblings(e) && e.Parent().RemoveChild(e) != nil }},
		{"swap two nodes", func(e *etree.Element) bool {
			next := e.NextSibling()
			if next != nil {
				e.Parent().InsertChildAt(e.Index(), next)
			}
			return next != nil
		}},
		{"ignore a failure", wrap("ForceSuccess", isAction)},
		{"ignore a condition", wrap("ForceSuccess", isCondition)},
		{"invert a node", wrap("Inverter", isLeaf)},
		{"exchange Sequence and Fallback", retag(map[string]string{
			"Sequence": "Fallback", "Fallback": "Sequence", "ReactiveSequence": "ReactiveFallback", "ReactiveFallback": "ReactiveSequence",
		})},
		{"take the wrong kind of sequence", retag(map[string]string{"PipelineSequence": "ReactiveSequence", "ReactiveSequence": "Sequence", "ReactiveFallback": "Fallback"})},
		{"run steps side by side", retag(map[string]string{"RoundRobin": "Parallel", "PipelineSequence": "Parallel"})},
		{"retry for ever", func(e *etree.Element) bool {
			return e.Tag == "RecoveryNode" && e.CreateAttr("number_of_retries", "999999") != nil
		}},
	}
}

// seed makes a mistake at a random place of a random stock tree.
func seed(t *testing.T, dice *rand.Rand, m mistake) (file, place string, text []byte) {
	for files := referenceFiles(t, "nav2/trees/*/*.xml"); ; {
		file, doc := files[dice.IntN(len(files))], etree.NewDocument()
		require.NoError(t, doc.ReadFromFile(file))
		elements := doc.FindElements("//BehaviorTree//*")
		e := elements[dice.IntN(len(elements))]
		if place = e.Parent().Tag + "/" + e.Tag + " " + e.SelectAttrValue("name", ""); m.apply(e) {
			text, err := doc.WriteToBytes()
			require.NoError(t, err)
			return file, place, text
		}
	}
}

// TestSeededFaults makes each mistake three times. Whether one changes behaviour is asked of the search that convert uses.
func TestSeededFaults(t *testing.T) {
	if *faultSeed == 0 {
		t.Skip("it takes minutes: ask for it with -faults SEED")
	}
	dice, verdicts := rand.New(rand.NewPCG(*faultSeed, 0)), map[string]int{}
	made := map[string]bool{"": true}
	for _, m := range slices.Repeat(mistakes(), 3) {
		var file, place string
		var text []byte
		for made[string(text)] {
			file, place, text = seed(t, dice, m)
		}
		made[string(text)] = true
		var verdict, detail string
		for depth := 1; depth <= *departures && verdict != "found"; depth++ {
			verdict, detail = judge(t, file, text, depth)
		}
		verdicts[verdict]++
		t.Logf("%s at %s in %s: %s %s", m.name, place, filepath.Join(filepath.Base(filepath.Dir(file)), filepath.Base(file)), verdict, detail)
	}
	t.Log(verdicts)
	assert.Greater(t, verdicts["found"], verdicts["missed"])
}

func judge(t *testing.T, file string, text []byte, depth int) (verdict, detail string) {
	d, err := distro.Parse(filepath.Base(filepath.Dir(file)))
	require.NoError(t, err)
	stock, faulty := exploring(d, file), exploring(d, file)
	stock.Departures, faulty.Departures = depth, depth
	faulty.Config.FS = btconvert.Files{file: text}
	after, err := explore.Explore(t.Context(), faulty)
	if err != nil {
		return "refused", err.Error()
	}
	before, err := explore.Explore(t.Context(), stock)
	require.NoError(t, err)
	for _, f := range after.Findings {
		if !slices.ContainsFunc(before.Findings, func(old *explore.Finding) bool { return old.Message == f.Message }) {
			return "found", fmt.Sprintf("(%v) %s", f.Severity, f.Message)
		}
	}
	stock.Config.ShowSent, faulty.Config.ShowSent, stock.Twin = true, true, &faulty.Config
	compared, err := explore.Explore(t.Context(), stock)
	require.NoError(t, err)
	untried := func(r *explore.Report) int { return len(r.Unreached) + len(r.NeverTrue) + len(r.NeverFalse) }
	switch {
	case len(compared.Findings) == 0:
		return "harmless", ""
	case untried(after) > untried(before) || fmt.Sprint(after.Ladders) != fmt.Sprint(before.Ladders):
		return "shown by the ladder or the coverage", compared.Findings[0].Message
	}
	return "missed", compared.Findings[0].Message
}
