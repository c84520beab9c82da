package demo

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// freeDomain returns the domain that a simulator would take.
func freeDomain(t *testing.T, users string) int {
	domain, claim, err := claimDomain(users)
	require.NoError(t, err)
	require.NoError(t, claim.Close())
	return domain
}

func TestTheUsersDomainIsNeverClaimed(t *testing.T) {
	for _, spelling := range []string{strconv.Itoa(firstDomain), " 0xd7"} {
		assert.NotEqual(t, firstDomain, freeDomain(t, spelling))
	}
}

func TestADomainInUseIsNeverClaimed(t *testing.T) {
	taken, claim, err := claimDomain("")
	require.NoError(t, err)
	assert.NotEqual(t, taken, freeDomain(t, ""), "another simulator has claimed it")

	const secondParticipant = 12
	robot, err := bindLoopback(firstPort + portsPerDomain*taken + secondParticipant)
	require.NoError(t, err)
	defer robot.Close()
	require.NoError(t, claim.Close())
	assert.NotEqual(t, taken, freeDomain(t, ""), "a robot is on it")
}
