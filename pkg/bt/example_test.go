package bt_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// Say is a synchronous action with one input.
type Say struct {
	Text bt.In[string] `port:"text" default:"hello" help:"what to say"`
}

func (s *Say) Tick() (bt.Status, error) {
	text, err := s.Text.Get()
	if err != nil {
		return bt.Failure, err
	}
	fmt.Println(text)
	return bt.Success, nil
}

func Example() {
	registry := bt.NewRegistry()
	err := bt.RegisterAction(registry, "Say", "Prints a line.", func(*bt.Node) (*Say, error) { return &Say{}, nil })
	if err != nil {
		log.Fatal(err)
	}
	tree, err := registry.LoadText(`
		<root BTCPP_format="4">
		  <BehaviorTree ID="Main">
		    <Sequence>
		      <Say/>
		      <Script code="greeting := 'robot ' .. 7"/>
		      <Say text="{greeting}"/>
		    </Sequence>
		  </BehaviorTree>
		</root>`, bt.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer tree.Close()
	fmt.Println(tree.Tick())
	// Output:
	// hello
	// robot 7
	// SUCCESS <nil>
}

// Drive is an asynchronous action that covers a metre on each tick.
type Drive struct {
	Covered bt.Out[int] `port:"covered" help:"metres so far"`
	metres  int
}

func (d *Drive) OnStart() (bt.Status, error) {
	d.metres = 0
	return d.OnRunning()
}

func (d *Drive) OnRunning() (bt.Status, error) {
	d.metres++
	d.Covered.Set(d.metres)
	return bt.Running, nil
}

func (d *Drive) OnHalted() { fmt.Println("braking after", d.metres, "m") }

// A reactive parent halts a running action as soon as its condition turns false.
func ExampleRegisterStateful() {
	registry, blackboard := bt.NewRegistry(), bt.NewBlackboard()
	err := errors.Join(
		bt.RegisterStateful(registry, "Drive", "Drives ahead.", func(*bt.Node) (*Drive, error) { return &Drive{}, nil }),
		bt.Set(blackboard, "distance", 0),
	)
	if err != nil {
		log.Fatal(err)
	}
	tree, err := registry.LoadText(`
		<root BTCPP_format="4">
		  <BehaviorTree ID="Main">
		    <ReactiveSequence>
		      <ScriptCondition name="in range" code="distance < 3"/>
		      <Drive covered="{distance}"/>
		    </ReactiveSequence>
		  </BehaviorTree>
		</root>`, bt.Options{Blackboard: blackboard})
	if err != nil {
		log.Fatal(err)
	}
	defer tree.Close()
	status := bt.Running
	for status == bt.Running && err == nil {
		status, err = tree.Tick()
	}
	fmt.Println(status, "because of", tree.Decider().Name())
	// Output:
	// braking after 3 m
	// FAILURE because of in range
}

// Shout stands for work that blocks, such as a request to a web service.
type Shout struct {
	Text bt.InOut[string] `port:"text"`
}

func (s *Shout) Run(context.Context) (bt.Status, error) {
	text, err := s.Text.Get()
	s.Text.Set(strings.ToUpper(text))
	return bt.Success, err
}

func ExampleRegisterThreaded() {
	registry := bt.NewRegistry()
	err := bt.RegisterThreaded(registry, "Shout", "Makes capitals.", func(*bt.Node) (*Shout, error) { return &Shout{}, nil })
	if err != nil {
		log.Fatal(err)
	}
	woken := make(chan struct{}, 1)
	tree, err := registry.LoadText(`
		<root BTCPP_format="4">
		  <BehaviorTree ID="Main">
		    <Sequence><Script code="word := 'stop'"/><Shout text="{word}"/></Sequence>
		  </BehaviorTree>
		</root>`, bt.Options{Wake: func() { woken <- struct{}{} }})
	if err != nil {
		log.Fatal(err)
	}
	defer tree.Close()
	fmt.Println(tree.Tick())
	<-woken
	fmt.Println(tree.Tick())
	fmt.Println(bt.Get[string](tree.Blackboard(), "word"))
	// Output:
	// RUNNING <nil>
	// SUCCESS <nil>
	// STOP <nil>
}

type Point struct{ X, Y float64 }

// Mark is an action with a port of a type of its own.
type Mark struct {
	At bt.In[Point] `port:"at"`
}

func (m *Mark) Tick() (bt.Status, error) {
	at, err := m.At.Get()
	fmt.Printf("%+v\n", at)
	return bt.Success, err
}

func ExampleRegisterType() {
	registry := bt.NewRegistry()
	bt.RegisterType(registry, "Point", func(text string) (p Point, err error) {
		_, err = fmt.Sscanf(text, "%f;%f", &p.X, &p.Y)
		return p, err
	})
	err := bt.RegisterAction(registry, "Mark", "Prints a point.", func(*bt.Node) (*Mark, error) { return &Mark{}, nil })
	if err != nil {
		log.Fatal(err)
	}
	tree, err := registry.LoadText(`
		<root BTCPP_format="4">
		  <BehaviorTree ID="Main">
		    <Sequence><Mark at="1;2"/><Mark at='json:{"x": 3, "y": 4}'/></Sequence>
		  </BehaviorTree>
		</root>`, bt.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer tree.Close()
	fmt.Println(tree.Tick())
	// Output:
	// {X:1 Y:2}
	// {X:3 Y:4}
	// SUCCESS <nil>
}

func ExampleRegistry_Check() {
	doc, err := btxml.Parse("patrol.xml", []byte(`<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Sequense>
      <Sleep msec="soon"/>
    </Sequense>
  </BehaviorTree>
</root>`), btxml.Options{})
	if err != nil {
		log.Fatal(err)
	}
	_, problems := bt.NewRegistry().Check(doc, bt.Options{})
	fmt.Println(problems)
	// Output:
	// patrol.xml:3:5: unknown node "Sequense": did you mean "Sequence"?
	// patrol.xml:4:14: bad value for the port msec of Sleep: "soon" is not a whole number that fits in unsigned int
}
