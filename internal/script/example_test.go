package script_test

import (
	"fmt"
	"log"

	"github.com/bt-navigator/bt_navigator/internal/script"
)

// A condition over values that are not on a blackboard.
func ExampleProgram_Bind() {
	program, err := script.Compile("battery.percentage < 0.2", script.Options{DottedNames: true})
	if err != nil {
		log.Fatal(err)
	}
	percentage := 0.5
	env, err := program.Bind(func(name string) (script.Getter, error) {
		if name != "battery.percentage" {
			return nil, fmt.Errorf("there is no field %s", name)
		}
		return func() (script.Value, error) { return script.Float(percentage), nil }, nil
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(program.Test(env))
	percentage = 0.1
	fmt.Println(program.Test(env))
	// Output:
	// false <nil>
	// true <nil>
}
