package scenario_test

import (
	"fmt"
	"log"

	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

// In a Go test, bttest.RunScenarios(t, config, "testdata/*.test.yaml") does the same with a subtest for each scenario.
func Example() {
	config := scenario.Config{NodeSets: []rosaction.NodeSet{nav2.Register}, Distro: distro.Jazzy}
	scenarios, err := config.Load("testdata/fetch.test.yaml")
	if err != nil {
		log.Fatal(err)
	}
	result := scenarios[0].Run()
	fmt.Println(result.Name, result.Err())
	fmt.Println(result.Report())
	// Output:
	// a server succeeds unless told otherwise <nil>
	// what happened:
	//     0.00s  lamp: answered
	//     0.00s  pick: succeeded after 1.00s
	//     1.00s  speech
	//     1.00s  (result: success)
}
