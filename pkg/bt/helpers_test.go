package bt_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// What each built-in node does, tick by tick, is tested against recordings in test/conformance.
// These tests cover what no recording can: the Go API, time, threads, messages and limits.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fixture is a registry with the test leaves, and one tree at a time.
type fixture struct {
	t          testing.TB
	registry   *bt.Registry
	events     bttest.Recorder
	clock      bttest.Clock
	options    bt.Options
	blackboard *bt.Blackboard
	tree       *bt.Tree
}

func newFixture(t testing.TB) *fixture {
	f := &fixture{t: t, registry: bt.NewRegistry(), blackboard: bt.NewBlackboard()}
	f.options = bt.Options{Blackboard: f.blackboard, Clock: &f.clock}
	require.NoError(t, bttest.RegisterLeaves(f.registry, &f.events))
	require.NoError(t, bttest.RegisterProbes(f.registry, &f.events))
	require.NoError(t, bttest.RegisterEnums(f.registry))
	return f
}

// document puts the body of a main tree on line 2, and whatever else on the lines after it.
func document(body string, rest ...string) string {
	return "<root main_tree_to_execute=\"Main\"><BehaviorTree ID=\"Main\">\n" + body + "\n</BehaviorTree>" + strings.Join(rest, "\n") + "</root>"
}

func subtree(id, body string) string {
	return `<BehaviorTree ID="` + id + `">` + body + `</BehaviorTree>`
}

func (f *fixture) load(body string, rest ...string) *fixture {
	f.t.Helper()
	tree, err := f.registry.LoadText(document(body, rest...), f.options)
	require.NoError(f.t, err)
	f.t.Cleanup(tree.Close)
	f.tree = tree
	return f
}

func (f *fixture) loadError(body string, rest ...string) error {
	f.t.Helper()
	_, err := f.registry.LoadText(document(body, rest...), f.options)
	require.Error(f.t, err)
	return err
}

func (f *fixture) check(body string, rest ...string) (*bt.Plan, diag.Diagnostics) {
	f.t.Helper()
	doc, err := btxml.Parse("tree.xml", []byte(document(body, rest...)), btxml.Options{})
	require.NoError(f.t, err)
	return f.registry.Check(doc, f.options)
}

func (f *fixture) tick(want bt.Status, events ...string) {
	f.t.Helper()
	status, err := f.tree.Tick()
	require.NoError(f.t, err)
	assert.Equal(f.t, want, status)
	assert.Equal(f.t, events, f.events.Take())
}

func (f *fixture) fault() *bt.Fault {
	f.t.Helper()
	_, err := f.tree.Tick()
	var fault *bt.Fault
	require.ErrorAs(f.t, err, &fault)
	f.events.Take()
	return fault
}

func (f *fixture) halt(events ...string) {
	f.t.Helper()
	require.NoError(f.t, f.tree.Halt())
	assert.Equal(f.t, events, f.events.Take())
}

// stub is a leaf made of functions, any of which may be nil.
type stub struct {
	node                   *bt.Node
	tick                   func(n *bt.Node) (bt.Status, error)
	init                   func() error
	halted, reset, release func()
}

func call(f func()) {
	if f != nil {
		f()
	}
}

func (s *stub) Tick() (bt.Status, error)      { return s.tick(s.node) }
func (s *stub) OnStart() (bt.Status, error)   { return s.Tick() }
func (s *stub) OnRunning() (bt.Status, error) { return s.Tick() }
func (s *stub) OnHalted()                     { call(s.halted) }
func (s *stub) Reset()                        { call(s.reset) }
func (s *stub) Close()                        { call(s.release) }

func (s *stub) Init() error {
	if s.init == nil {
		return nil
	}
	return s.init()
}

func (s stub) construct(n *bt.Node) (*stub, error) {
	s.node = n
	return &s, nil
}

func (f *fixture) action(id string, s stub) {
	require.NoError(f.t, bt.RegisterAction(f.registry, id, "", s.construct))
}

func (f *fixture) stateful(id string, s stub) {
	require.NoError(f.t, bt.RegisterStateful(f.registry, id, "", s.construct))
}

func returning(status bt.Status, err error) func(*bt.Node) (bt.Status, error) {
	return func(*bt.Node) (bt.Status, error) { return status, err }
}

// ports is a node with one port each way, which tests use directly.
type ports[T any] struct {
	In  bt.In[T]  `port:"in"`
	Out bt.Out[T] `port:"out"`
}

func (p *ports[T]) Tick() (bt.Status, error) {
	value, err := p.In.Get()
	if err == nil {
		p.Out.Set(value)
	}
	return bt.Success, err
}

// addPorts registers a node that copies in to out, and returns the instance that all its elements share.
func addPorts[T any](f *fixture, id string, options ...bt.Option) *ports[T] {
	p := &ports[T]{}
	require.NoError(f.t, bt.RegisterAction(f.registry, id, "", func(*bt.Node) (*ports[T], error) { return p, nil }, options...))
	return p
}

func get[T any](t testing.TB, blackboard *bt.Blackboard, key string) T {
	t.Helper()
	value, err := bt.Get[T](blackboard, key)
	require.NoError(t, err)
	return value
}

type pose struct {
	X, Y  float64
	Trail []int
}
