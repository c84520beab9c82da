package bt_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
)

func TestAKeyKeepsItsTypeUntilItIsUnset(t *testing.T) {
	blackboard := bt.NewBlackboard()
	speed := bt.KeyOf[float64](blackboard, "speed")
	require.NoError(t, speed.Set(0.5))
	require.NoError(t, bt.Set(blackboard, "speed", 2))
	require.NoError(t, blackboard.SetText("speed", "1.5"))
	require.EqualError(t, blackboard.SetText("speed", "fast"), `{speed} is of type double: "fast" is not a number`)
	view, _ := blackboard.View("speed")
	assert.Equal(t, bt.EntryView{Value: 1.5, Type: "double", Version: speed.Version()}, view)

	speed.Clear()
	_, err := speed.Get()
	require.ErrorIs(t, err, bt.ErrUnset)
	assert.Empty(t, blackboard.Keys())
	require.EqualError(t, bt.Set(blackboard, "speed", pose{}), "{speed} is of type double and cannot take bt_test.pose")

	blackboard.Unset("speed")
	require.NoError(t, bt.Set(blackboard, "speed", pose{}))
	_, err = speed.Get()
	assert.EqualError(t, err, "{speed}: it holds bt_test.pose, not double")
}

func TestTextSetBeforeOrAfterLoadingBecomesARegisteredType(t *testing.T) {
	f := newFixture(t)
	addPorts[pose](f, "Copy")
	bt.RegisterType(f.registry, "Pose", parsePose)
	require.NoError(t, f.blackboard.SetText("a", "1,2"))
	f.load(`<Copy in="{a}" out="{b}"/>`).tick(bt.Success)
	assert.Equal(t, pose{X: 1, Y: 2}, get[pose](t, f.blackboard, "b"))
	require.NoError(t, f.blackboard.SetText("b", "3,4"))
	assert.Equal(t, pose{X: 3, Y: 4}, get[pose](t, f.blackboard, "b"))
}

func TestCheckAndAFailedBuildLeaveTheBlackboardAlone(t *testing.T) {
	f := newFixture(t)
	f.action("Bad", stub{init: func() error {
		return errors.Join(bt.Set(f.blackboard, "kept", pose{X: 2}), bt.Set(f.blackboard, "added", 1), errors.New("no server"))
	}})
	require.NoError(t, bt.Set(f.blackboard, "kept", pose{X: 1}))
	_, problems := f.check(`<ProbeInt in="{k}"/>`)
	require.Empty(t, problems)
	require.ErrorContains(t, f.loadError(`<Sequence><ProbeInt in="{k}"/><Nope/></Sequence>`), "unknown node")
	require.EqualError(t, f.loadError(`<Sequence><ProbeInt in="{k}"/><Bad/></Sequence>`), "tree.xml:2:31: Bad: no server")
	assert.Equal(t, []string{"kept"}, f.blackboard.Keys())
	assert.Equal(t, pose{X: 1}, get[pose](t, f.blackboard, "kept"))
	f.load(`<ProbeBool in="{k}"/>`)
}

func TestOnlyOpenTreesAndTheProgramBindTheTypeOfAKey(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, bt.Set(f.blackboard, "mine", 1))
	const ints = `<ProbeInt name="p" in="{mine}" out="{k}"/>`
	first := f.load(ints).tree
	second := f.load(ints).tree
	f.tick(bt.Success, "p.in=int:1")

	first.Close()
	require.ErrorContains(t, f.loadError(`<ProbeBool in="{k}"/>`), "needs {k} to be bool, but it is int on the blackboard")
	second.Close()
	require.ErrorContains(t, f.loadError(`<ProbeBool in="{mine}" out="{k}"/>`), "needs {mine} to be bool")
	assert.Equal(t, map[string]string{"mine": "int:1", "k": "int:1"}, bttest.Contents(f.blackboard))

	f.load(`<ProbeBool name="p" in="true" out="{k}"/>`).tick(bt.Success, "p.in=bool:true")
	f.tree.Close()
	assert.NoError(t, bt.Set(f.blackboard, "k", pose{}))
}

func TestUnsettingALiteralUncoversTheCallersKey(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, bt.Set(f.blackboard, "n", 1))
	f.load(`<SubTree ID="Mid" n="2" _autoremap="true"/>`,
		subtree("Mid", `<Sequence><SubTree ID="Read" n="{n}"/><UnsetBlackboard key="n"/></Sequence>`),
		subtree("Read", `<ProbeInt name="p" in="{n}"/>`))
	for range 2 {
		f.tick(bt.Success, "p.in=int:2")
		f.tick(bt.Success, "p.in=int:1")
		f.tree.Reset()
	}
}
