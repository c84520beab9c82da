//go:build cgo

package fastdds

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUserDataRulesOutADialect(t *testing.T) {
	assert.False(t, fastDialect.ruledOutBy(nil))
	assert.False(t, fastDialect.ruledOutBy([]byte("clientid=01;")))
	assert.True(t, fastDialect.ruledOutBy([]byte("clientid=01;"+cycloneMark)))
	assert.False(t, cycloneDialect.ruledOutBy([]byte("serviceid=01;")))
	assert.True(t, cycloneDialect.ruledOutBy([]byte("typehash=RIHS01_00;")))
}
