package watchdog

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func someGoal(id byte) rosaction.SentGoal {
	return rosaction.SentGoal{
		ID: [16]byte{id}, Server: "/follow_path", CancelService: "/" + strings.Repeat("c", 254), StatusTopic: "/status", Moves: true,
	}
}

func TestALedgerReadsUpToItsLastWholeSlot(t *testing.T) {
	freed := encodeSlot(someGoal(2))
	require.Len(t, freed, slotSize)
	freed[0] = 0
	ledger := slices.Concat(encodeSlot(someGoal(1)), freed, encodeSlot(someGoal(0)), encodeSlot(someGoal(3)), encodeSlot(someGoal(4))[:100])

	assert.Equal(t, []rosaction.SentGoal{someGoal(1), someGoal(3)}, readLedger(bytes.NewReader(ledger)))
}

func FuzzReadLedger(f *testing.F) {
	f.Add(encodeSlot(someGoal(1)))
	f.Add(bytes.Repeat([]byte{1}, 2*slotSize))
	f.Fuzz(func(t *testing.T, ledger []byte) {
		for _, goal := range readLedger(bytes.NewReader(ledger)) {
			require.NotZero(t, goal.ID)
			require.Equal(t, []rosaction.SentGoal{goal}, readLedger(bytes.NewReader(encodeSlot(goal))))
		}
	})
}

func TestOnlyTheLedgerOfAProcessThatIsGoneIsTaken(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "goals")
	keep := func(id byte) (*os.File, string) {
		file, path, err := createLedger(folder)
		require.NoError(t, err)
		_, err = file.Write(encodeSlot(someGoal(id)))
		require.NoError(t, err)
		return file, path
	}
	living, livingPath := keep(1)
	defer living.Close()
	gone, gonePath := keep(2)
	require.NoError(t, gone.Close())
	var adopted []rosaction.SentGoal

	takeAbandoned(folder, func(goals []rosaction.SentGoal) { adopted = append(adopted, goals...) })

	assert.Equal(t, []rosaction.SentGoal{someGoal(2)}, adopted)
	assert.FileExists(t, livingPath)
	assert.NoFileExists(t, gonePath)
}

func TestEachRobotHasItsOwnFolder(t *testing.T) {
	for _, c := range []struct {
		env             map[string]string
		namespace, want string
	}{
		{map[string]string{"HOME": "/home/a"}, "/", "/home/a/.ros/bt_navigator/goals/0%2F"},
		{map[string]string{"HOME": "/home/a", "ROS_HOME": "/ros", "ROS_DOMAIN_ID": "00"}, "/", "/ros/bt_navigator/goals/0%2F"},
		{map[string]string{"ROS_HOME": "/ros", "ROS_DOMAIN_ID": "10"}, "/fleet/r2", "/ros/bt_navigator/goals/10%2Ffleet%2Fr2"},
		{nil, "/", ""},
	} {
		folder, err := ledgerFolder(func(name string) string { return c.env[name] }, c.namespace)
		assert.Equal(t, c.want, folder)
		assert.Equal(t, c.want == "", err != nil)
	}
}
