package ros_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/std_srvs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/cdr"
)

type (
	request  = std_srvs.TriggerRequest
	response = std_srvs.TriggerResponse
)

func TestAServerMayReplyLaterAndOnlyOnce(t *testing.T) {
	r := newRig(t)
	changes := 0
	client := must(ros.NewClient(r.peer, std_srvs.TriggerService(), "/nav/go", func() { changes++ }))
	assert.False(t, client.Ready())
	must(ros.Serve(r.node, std_srvs.TriggerService(), "~/go", func(_ *request, reply func(*response)) {
		r.loop.After(time.Second, func() {
			reply(&response{Message: "first"})
			reply(&response{Message: "second"})
		})
	}))
	var got []string
	keep := func(answer *response, err error) { got = append(got, must(answer, err).Message) }
	must(client.Call(&request{}, keep))
	forget := must(client.Call(&request{}, keep))
	forget()
	r.loop.RunFor(2 * time.Second)
	assert.Equal(t, []string{"first"}, got)
	assert.True(t, client.Ready())
	assert.Equal(t, 1, changes)

	require.NoError(t, client.Close())
	_, err := client.Call(&request{}, keep)
	assert.ErrorIs(t, err, ros.ErrClosed)
}

func TestACorruptResponseIsTheCallersError(t *testing.T) {
	r := newRig(t)
	cut := std_srvs.TriggerService()
	cut.Response.Encode = func(*response, *cdr.Encoder) {}
	require.NoError(t, ros.Answer(r.peer, cut, "go", func(*request) response { return response{} }))
	var got error
	must(must(ros.NewClient(r.node, std_srvs.TriggerService(), "go", nil)).Call(&request{}, func(_ *response, err error) { got = err }))
	r.settle()
	assert.ErrorIs(t, got, cdr.ErrShort)
}

func TestACorruptRequestIsLoggedAndDropped(t *testing.T) {
	r := newRig(t)
	must(ros.Serve(r.node, std_srvs.TriggerService(), "go", func(*request, func(*response)) { t.Error("delivered") }))
	cut := std_srvs.TriggerService()
	cut.Request.Encode = func(*request, *cdr.Encoder) {}
	must(must(ros.NewClient(r.peer, cut, "go", nil)).Call(&request{}, func(*response, error) { t.Error("answered") }))
	r.settle()
	assert.Contains(t, r.console.String(), "Dropped a request to /go")
}
