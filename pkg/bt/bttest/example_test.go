package bttest_test

import (
	"fmt"
	"log"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
)

// A minute's timeout is tested without waiting for it.
func Example() {
	var clock bttest.Clock
	var events bttest.Recorder
	registry := bt.NewRegistry()
	if err := bttest.RegisterLeaves(registry, &events); err != nil {
		log.Fatal(err)
	}
	tree, err := registry.LoadText(`
		<root BTCPP_format="4">
		  <BehaviorTree ID="Main">
		    <Fallback>
		      <Timeout msec="60000"><Act name="dock" plan="R"/></Timeout>
		      <Sync name="call_for_help"/>
		    </Fallback>
		  </BehaviorTree>
		</root>`, bt.Options{Clock: &clock})
	if err != nil {
		log.Fatal(err)
	}
	defer tree.Close()
	for range 2 {
		status, err := tree.Tick()
		fmt.Println(status, err, events.Take())
		clock.Advance(time.Minute)
	}
	// Output:
	// RUNNING <nil> [dock.start=R]
	// SUCCESS <nil> [dock.halted call_for_help.tick=S]
}
