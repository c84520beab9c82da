package bt_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

func manifest(r *bt.Registry, f bt.Format, id string) *bt.Manifest {
	all := r.ManifestsFor(f)
	if i := slices.IndexFunc(all, func(m bt.Manifest) bool { return m.ID == id }); i >= 0 {
		return &all[i]
	}
	return nil
}

func TestPortsOfFindsEmbeddedPortsAndRefusesMistakes(t *testing.T) {
	type composed struct {
		ports[[]pose]
		Count bt.InOut[uint16] `port:"count" default:"3" help:"how many"`
	}
	found, err := bt.PortsOf[*composed]()
	require.NoError(t, err)
	require.Len(t, found, 3)
	assert.EqualExportedValues(t, bt.PortInfo{
		Name: "count", Direction: bt.InputOutput, Type: "uint16_t", Default: "3", HasDefault: true, Help: "how many",
	}, found[2])

	_, err = bt.PortsOf[composed]()
	require.ErrorContains(t, err, "not a pointer to a struct")
	_, err = bt.PortsOf[*struct{ Goal bt.In[int] }]()
	require.ErrorContains(t, err, "Goal needs a tag")
	_, err = bt.PortsOf[*struct {
		Goal int `port:"goal"`
	}]()
	assert.ErrorContains(t, err, "must be an exported In, Out or InOut")
}

func TestRegistrationErrors(t *testing.T) {
	r := bt.NewRegistry()
	register := func(id string, options ...bt.Option) error {
		return bt.RegisterAction(r, id, "", stub{}.construct, options...)
	}
	named := func(names ...string) bt.Option {
		return func(m *bt.Manifest) {
			for _, name := range names {
				m.Ports = append(m.Ports, bt.InputPort[int](name, ""))
			}
		}
	}
	require.NoError(t, register("Mine"))
	require.NoError(t, r.RegisterEnum("A", 1))
	assert.ErrorContains(t, register("Mine"), "taken")
	assert.ErrorContains(t, register("Sequence"), "taken")
	assert.ErrorContains(t, register("Two words"), "cannot be the ID")
	assert.ErrorContains(t, register("Other", named("name")), "cannot be the name of a port")
	assert.ErrorContains(t, register("Other", named("a", "a")), "two ports")
	assert.ErrorContains(t, register("Other", bt.WithDefault("a", "1")), `no port "a"`)
	assert.ErrorContains(t, r.RegisterEnum("A", 2), "already 1")
}

func TestAUsersNodeReplacesABuiltinOfOneFormat(t *testing.T) {
	f := newFixture(t)
	assert.Nil(t, manifest(f.registry, bt.Format3, "Sleep"))
	f.action("Sleep", stub{tick: returning(bt.Failure, nil)})
	f.load(`<Sleep/>`).tick(bt.Failure)
	assert.False(t, manifest(f.registry, bt.Format3, "Sleep").Builtin)
}

func TestManifestsShowRegisteredTypeNames(t *testing.T) {
	f := newFixture(t)
	addPorts[[]pose](f, "Copy")
	bt.RegisterType(f.registry, "Pose", parsePose)
	assert.Equal(t, "std::vector<Pose>", manifest(f.registry, bt.Format4, "Copy").Port("in").Type)
}

func TestAManifestWithPortsKnownOnlyAtRunTime(t *testing.T) {
	f := newFixture(t)
	m := bt.Manifest{ID: "Copy", Kind: bt.KindAction, Ports: []bt.PortInfo{bt.InputPort[int]("from", ""), bt.OutputPort[int]("to", "")}}
	require.NoError(t, f.registry.RegisterManifest(m, func(n *bt.Node) (bt.Behavior, error) {
		_, err := bt.InputOf[int](n, "other")
		assert.EqualError(t, err, `Copy declares no port "other"`)
		in, inErr := bt.InputOf[int](n, "from")
		out, outErr := bt.OutputOf[int](n, "to")
		return bt.Sync(&ports[int]{In: in, Out: out}), errors.Join(inErr, outErr)
	}))
	f.load(`<Copy from="4" to="{k}"/>`).tick(bt.Success)
	assert.Equal(t, 4, get[int](t, f.blackboard, "k"))
}

func TestAFailedBuildClosesWhatItConstructed(t *testing.T) {
	f, closed := newFixture(t), 0
	f.action("Fine", stub{release: func() { closed++ }})
	require.NoError(t, bt.RegisterAction(f.registry, "Bad", "", func(*bt.Node) (*stub, error) { panic("oops") }))
	const body = `<Sequence><Fine/><Bad/><Fine/></Sequence>`
	_, problems := f.check(body)
	assert.Empty(t, problems, "Check runs no constructor")
	require.EqualError(t, f.loadError(body), "tree.xml:2:18: Bad: panic: oops")
	assert.Equal(t, 2, closed)
}
