package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
)

type testCase struct {
	ID      string            `json:"id"`
	Profile string            `json:"profile"`
	XML     string            `json:"xml"`
	Init    map[string]string `json:"init"`
	Error   string            `json:"error"`
	Steps   []step            `json:"steps"`
}

type step struct {
	Op         string            `json:"op"`
	Key        string            `json:"key"`
	Value      string            `json:"value"`
	Status     string            `json:"status"`
	Events     []string          `json:"events"`
	Wake       bool              `json:"wake"`
	Blackboard map[string]string `json:"bb"`
	Error      string            `json:"error"`
}

// replay is a case under way.
type replay struct {
	tree       *bt.Tree
	events     bttest.Recorder
	woken      bool
	blackboard map[string]string // what the root blackboard should hold
}

func (c *testCase) run() (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v", value)
		}
	}()
	r := &replay{blackboard: c.Init}
	registry, format, err := newProfile(c.Profile, &r.events)
	if err != nil {
		return err
	}
	blackboard := bt.NewBlackboard()
	for key, value := range c.Init {
		if err := set(blackboard, key, value); err != nil {
			return fmt.Errorf("init: %w", err)
		}
	}
	r.tree, err = registry.LoadText(c.XML, bt.Options{Blackboard: blackboard, Format: format, Wake: func() { r.woken = true }})
	if err != nil {
		if c.Error == "load" {
			return nil
		}
		return fmt.Errorf("it does not load: %w", err)
	}
	defer r.tree.Close()
	if c.Error != "" {
		return errors.New("it loads, and should not")
	}
	for i, s := range c.Steps {
		if err := r.check(s); err != nil {
			return fmt.Errorf("step %d (%s): %w", i+1, s.Op, err)
		}
	}
	return nil
}

func (r *replay) check(want step) error {
	var status bt.Status
	var err error
	switch want.Op {
	case "tick":
		r.woken = false
		status, err = r.tree.Tick()
	case "halt":
		err = r.tree.Halt()
	case "set":
		err = set(r.tree.Blackboard(), want.Key, want.Value)
	default:
		return errors.New("unknown operation")
	}
	if want.Blackboard != nil {
		r.blackboard = want.Blackboard
	}
	fault, isFault := errors.AsType[*bt.Fault](err)
	switch events, blackboard := r.events.Take(), bttest.Contents(r.tree.Blackboard()); {
	case err != nil && (want.Error == "" || isFault && fault.Stack != nil):
		return err
	case err == nil && want.Error != "":
		return errors.New("no error, and there should be one")
	case !slices.Equal(events, want.Events):
		return fmt.Errorf("events %v, want %v", events, want.Events)
	case want.Status != "" && status.String() != want.Status:
		return fmt.Errorf("status %v, want %s", status, want.Status)
	case want.Status != "" && r.woken != want.Wake:
		return fmt.Errorf("wake %t, want %t", r.woken, want.Wake)
	case !maps.Equal(blackboard, r.blackboard):
		return fmt.Errorf("blackboard %v, want %v", blackboard, r.blackboard)
	}
	return nil
}

// set stores a value written as type:text. One that is not well written is a fault in the case, not in the engine.
func set(blackboard *bt.Blackboard, key, value string) error {
	switch kind, text, _ := strings.Cut(value, ":"); kind {
	case "int":
		return bt.Set(blackboard, key, int32(must(strconv.ParseInt(text, 10, 32))))
	case "double":
		return bt.Set(blackboard, key, must(strconv.ParseFloat(text, 64)))
	case "bool":
		return bt.Set(blackboard, key, must(strconv.ParseBool(text)))
	case "string":
		return bt.Set(blackboard, key, text)
	}
	panic("unknown type in " + value)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
