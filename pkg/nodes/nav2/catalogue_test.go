package nav2_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

// reference returns a path in the folder of Nav2's own files, which are not part of this repository.
func reference(t *testing.T, parts ...string) string {
	t.Helper()
	root := os.Getenv("BT_NAVIGATOR_REFERENCE")
	if root == "" {
		t.Skip("BT_NAVIGATOR_REFERENCE is not set")
	}
	return filepath.Join(root, filepath.Join(parts...))
}

type cataloguedPort struct {
	Name, Direction, Type string
	Default               json.RawMessage
}

type cataloguedNode struct {
	Name, Kind, Library string
	Ports               []cataloguedPort
	ErrorCodes          []uint16 `json:"error_codes"`
	Endpoints           []struct {
		DefaultName string `json:"default_name"`
		NamePort    string `json:"name_port"`
	}
}

func catalogue(t *testing.T, d distro.Distro) []cataloguedNode {
	t.Helper()
	data, err := os.ReadFile(reference(t, "nav2", "nodes", d.String()+".json"))
	require.NoError(t, err)
	var file struct{ Nodes []cataloguedNode }
	require.NoError(t, json.Unmarshal(data, &file))
	require.NotEmpty(t, file.Nodes)
	return file.Nodes
}

func offline(t *testing.T, d distro.Distro) (*bt.Registry, map[string]bt.Manifest) {
	t.Helper()
	r := bt.NewRegistry()
	require.NoError(t, nav2.Register(r, rosaction.NewHost(rosaction.HostConfig{Distro: d}).Env))
	manifests := map[string]bt.Manifest{}
	for _, m := range r.Manifests() {
		if !m.Builtin {
			manifests[m.ID] = m
		}
	}
	return r, manifests
}

func TestRegistryHasAllOfNav2sCatalogue(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		_, manifests := offline(t, d)
		for _, node := range catalogue(t, d) {
			m, found := manifests[node.Name]
			require.True(t, found, node.Name)
			assert.Empty(t, m.Unavailable, node.Name)
			assert.Equal(t, node.Kind, strings.ToLower(m.Kind.String()), node.Name)
			assert.True(t, nav2.IsStockLibrary(node.Library), node.Library)
			for _, port := range node.Ports {
				assertPort(t, &m, port)
			}
			for _, endpoint := range node.Endpoints {
				if port := m.Port(endpoint.NamePort); port != nil && endpoint.DefaultName != "" && !port.HasDefault {
					assert.Contains(t, port.Help, "; "+endpoint.DefaultName+" if not set", node.Name)
				}
			}
			if node.ErrorCodes != nil {
				assert.Contains(t, m.Help, fmt.Sprint(node.ErrorCodes))
			}
		}
	})
}

func assertPort(t *testing.T, m *bt.Manifest, want cataloguedPort) {
	t.Helper()
	label := m.ID + "." + want.Name
	got := m.Port(want.Name)
	if !assert.NotNil(t, got, label) {
		return
	}
	directions := map[string]bt.Direction{"in": bt.Input, "out": bt.Output, "inout": bt.InputOutput}
	assert.Equal(t, directions[want.Direction], got.Direction, label)
	assert.Contains(t, []string{want.Type, widened(want)}, got.Type, label)
	if want.Name == "server_name" || want.Name == "service_name" {
		return // Nav2 keeps these defaults outside its ports
	}
	if slices.Contains([]string{"global_frame", "robot_base_frame", "robot_frame"}, want.Name) {
		assert.False(t, got.HasDefault, "%s follows the parameter", label)
		return
	}
	assert.Equal(t, want.Default != nil, got.HasDefault, label)
	text := strings.Trim(string(want.Default), `"`)
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		text = strconv.FormatFloat(number, 'g', -1, 64)
		number, _ = strconv.ParseFloat(got.Default, 64)
		assert.Equal(t, text, strconv.FormatFloat(number, 'g', -1, 64), label)
		return
	}
	assert.Equal(t, text, got.Default, label)
}

// widened returns the type that takes the place of a port's own, so that one node serves every distribution.
func widened(port cataloguedPort) string {
	switch {
	case port.Name == "server_timeout":
		return "" // any, for its several spellings
	case port.Type == "float", port.Name == "wait_duration":
		return "double"
	case strings.HasSuffix(port.Name, "goals"):
		return "nav_msgs::msg::Goals"
	default:
		return port.Type
	}
}

func TestStockTreesLoad(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		files, err := filepath.Glob(reference(t, "nav2", "trees", d.String(), "*.xml"))
		require.NoError(t, err)
		require.NotEmpty(t, files)
		for _, file := range files {
			xml, err := os.ReadFile(file)
			require.NoError(t, err)
			_, err = actiontest.New(t, d, nav2.Register).TryLoad(string(xml))
			assert.NoError(t, err, file)
		}
	})
}
