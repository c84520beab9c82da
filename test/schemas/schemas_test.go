// Package schemas_test keeps the JSON Schemas in step with the readers of node and scenario files.
package schemas_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/declared"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

const (
	root      = "../.."
	nodes     = root + "/schemas/nodes.schema.json"
	scenarios = root + "/schemas/scenarios.schema.json"
)

var (
	hasScenarios = regexp.MustCompile(`(?m)^scenarios:`)
	hasNodes     = regexp.MustCompile(`\btype: \w+/`)
	yamlBlock    = regexp.MustCompile("(?s)```yaml\n(.*?)```")
	choices      = regexp.MustCompile(`the choices are (.*)`)
)

func compile(t *testing.T, location string) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(location)
	require.NoError(t, err)
	return schema
}

// validate checks a text as an editor would, to which every key is a string.
func validate(t *testing.T, schema *jsonschema.Schema, text string) error {
	t.Helper()
	var document yaml.Node
	require.NoError(t, yaml.Unmarshal([]byte(strings.Replace(text, "%YAML 1.2", "%YAML 1.1", 1)), &document))
	quoteKeys(&document)
	var decoded map[string]any
	require.NoError(t, document.Decode(&decoded))
	value, err := json.Marshal(decoded)
	require.NoError(t, err)
	instance, err := jsonschema.UnmarshalJSON(strings.NewReader(string(value)))
	require.NoError(t, err)
	return schema.Validate(instance)
}

func quoteKeys(n *yaml.Node) {
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 && child.Value != "<<" {
			child.Tag = "!!str"
		}
		quoteKeys(child)
	}
}

// samples returns the repository's YAML files and the YAML in its manual, by where each is.
func samples(t *testing.T) map[string]string {
	texts := map[string]string{}
	for _, folder := range []string{"docs", "examples", "pkg", "test", "trees"} {
		require.NoError(t, filepath.WalkDir(filepath.Join(root, folder), func(path string, _ fs.DirEntry, err error) error {
			if ext := filepath.Ext(path); err != nil || ext != ".yaml" && ext != ".md" {
				return err
			}
			text, err := os.ReadFile(path)
			if filepath.Ext(path) == ".yaml" {
				texts[path] = string(text)
			}
			for i, block := range yamlBlock.FindAllStringSubmatch(string(text), -1) {
				texts[fmt.Sprint(path, "#", i+1)] = block[1]
			}
			return err
		}))
	}
	return texts
}

func TestEveryFileAndEveryExampleOfTheManualIsValid(t *testing.T) {
	nodeSchema, scenarioSchema, checked := compile(t, nodes), compile(t, scenarios), 0
	for name, text := range samples(t) {
		schema := nodeSchema
		if hasScenarios.MatchString(text) {
			schema = scenarioSchema
		} else if !hasNodes.MatchString(text) {
			continue
		}
		assert.NoError(t, validate(t, schema, text), name)
		checked++
	}
	assert.Greater(t, checked, 40)
}

// read returns what the product says of a text.
func read(t *testing.T, schema, text string) error {
	if schema == scenarios {
		_, err := scenario.Config{}.Parse("s.yaml", []byte(text))
		return err
	}
	file := filepath.Join(t.TempDir(), "n.yaml")
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	return declared.LoadWith(nil, file)(bt.NewRegistry(), rosaction.NewHost(rosaction.HostConfig{Distro: distro.Jazzy}).Env)
}

// Each text has a word that is like no other, so the reader lists all that it would take there.
func TestTheSchemasOfferWhatTheReadersTake(t *testing.T) {
	const spin = "N: {action: a, type: nav2_msgs/Spin, "
	for _, c := range []struct{ schema, at, text string }{
		{nodes, "action", "N: {action: a, $: 1}"},
		{nodes, "service", "N: {service: a, $: 1}"},
		{nodes, "publish", "N: {publish: a, $: 1}"},
		{nodes, "topic", "N: {topic: a, $: 1}"},
		{nodes, "queue", "N: {queue: a, $: 1}"},
		{nodes, "serve", "N: {serve: a, $: 1}"},
		{nodes, "alias", "N: {alias: a, $: 1}"},
		{nodes, "input", spin + "inputs: {target_yaw: {$: 1}}}"},
		{nodes, "output", spin + "result: {error_code: {$: 1}}}"},
		{nodes, "qos", "N: {topic: a, type: std_msgs/Bool, qos: $}"},
		{scenarios, "", "{$: 1, scenarios: {s: {}}}"},
		{scenarios, "scenario", "scenarios: {s: {$: 1}}"},
		{scenarios, "event", "scenarios: {s: {at: {1s: {$: 1}}}}"},
		{scenarios, "expect", "scenarios: {s: {expect: {$: 1}}}"},
		{scenarios, "result", "scenarios: {s: {expect: $}}"},
		{scenarios, "fault", "scenarios: {s: {expect: {free_of: $}}}"},
		{scenarios, "distroName", "scenarios: {s: {distro: $}}"},
		{scenarios, "answer", "scenarios: {s: {servers: {spin: {$: 1}}}}"},
		{scenarios, "anyAnswer/anyOf/0", "scenarios: {s: {servers: {spin: $}}}"},
		{scenarios, "mock", "scenarios: {s: {mocks: {Spin: {$: 1}}}}"},
		{scenarios, "anyMock/anyOf/0", "scenarios: {s: {mocks: {Spin: $}}}"},
		{scenarios, "rule", "scenarios: {s: {rules: {r: {$: 1}}}}"},
	} {
		t.Run(c.text, func(t *testing.T) {
			text := strings.ReplaceAll(c.text, "$", "zzzzzzzz")
			taken := choices.FindStringSubmatch(fmt.Sprint(read(t, c.schema, text)))
			require.NotNil(t, taken)
			part := compile(t, strings.TrimSuffix(c.schema+"#/definitions/"+c.at, "#/definitions/"))
			offered := slices.Collect(maps.Keys(part.Properties))
			if part.Enum != nil {
				for _, value := range part.Enum.Values {
					offered = append(offered, fmt.Sprint(value))
				}
			}
			assert.ElementsMatch(t, strings.Split(taken[1], ", "), offered)
			assert.Error(t, validate(t, compile(t, c.schema), text))
		})
	}
}

func TestAValueThatTheReaderRefusesIsInvalid(t *testing.T) {
	const topic, run = "type: std_msgs/Bool, ", "scenarios: {s: {expect: success, goal: [1, 0], "
	for schema, texts := range map[string][]string{
		nodes: {
			"N: {type: std_msgs/Bool}",
			"N: {topic: a}",
			"N: {topic: a, " + topic + "publish: b}",
			"N: {topic: a, " + topic + "max_age: soon}",
			"N: {queue: a, " + topic + "depth: 0}",
			"N: {publish: a, " + topic + "rate: 0}",
			"N: {serve: a, type: nav2_msgs/Spin, tree: t.xml, role: leader}",
		},
		scenarios: {"goal: [1, 0]", run + "timeout: 5}}", run + "robot: [1]}}", run + "at: {5: cancel}}}", run + "at: {5s: stop}}}"},
	} {
		compiled := compile(t, schema)
		for _, text := range texts {
			assert.Error(t, read(t, schema, text), text)
			assert.Error(t, validate(t, compiled, text), text)
		}
	}
}
