package declared

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// fields fills a served action's feedback or result from the blackboard.
type fields struct {
	message  *dynamic.Type
	mappings []mapping
	board    *bt.Blackboard
	copiers  []copier // for board, in the order of the mappings
}

// A copier sets a field from a key.
type copier func(field dynamic.Value) error

func (e *entry) readFields(section string, message *dynamic.Type) *fields {
	f := &fields{message: message, mappings: e.readKeys(section, message)}
	slices.SortStableFunc(f.mappings, func(a, b mapping) int { return depth(a.path) - depth(b.path) })
	return f
}

func (f *fields) maps(field string) bool {
	return slices.ContainsFunc(f.mappings, func(m mapping) bool { return m.path.String() == field })
}

// fill leaves a field alone if its key has no value.
func (f *fields) fill(board *bt.Blackboard, message *dynamic.Value) (err error) {
	if f.board != board {
		f.board, f.copiers = board, nil
		for _, m := range f.mappings {
			f.copiers = append(f.copiers, copierOf(board, m.port, portType(m.path.Type())))
		}
	}
	for i, m := range f.mappings {
		field, _ := message.At(m.path) // it enters no sequence
		if failure := f.copiers[i](field); failure != nil && !errors.Is(failure, bt.ErrUnset) {
			err = errors.Join(err, fmt.Errorf("%s: %w", m.path, failure))
		}
	}
	return err
}

// copierOf converts numbers and texts as a port would, since a script's numbers have no fixed type.
func copierOf(board *bt.Blackboard, key string, port reflect.Type) copier {
	switch zero := reflect.Zero(port); {
	case zero.CanInt():
		return copierAs(board, key, func(field dynamic.Value, n int64) error {
			return setIfFits(field, n, reflect.Value.OverflowInt, reflect.Value.SetInt)
		})
	case zero.CanUint():
		return copierAs(board, key, func(field dynamic.Value, n uint64) error {
			return setIfFits(field, n, reflect.Value.OverflowUint, reflect.Value.SetUint)
		})
	case zero.CanFloat():
		return copierAs(board, key, func(field dynamic.Value, x float64) error {
			if field.Reflect().CanFloat() {
				return setIfFits(field, x, reflect.Value.OverflowFloat, reflect.Value.SetFloat)
			}
			return fromPort(field, x) // a Duration
		})
	case port.Kind() == reflect.Bool:
		return copierAs(board, key, func(field dynamic.Value, b bool) error { field.Reflect().SetBool(b); return nil })
	case port.Kind() == reflect.String:
		return copierAs(board, key, dynamic.Value.SetText)
	}
	return copierAs(board, key, func(field dynamic.Value, value any) error {
		if reflect.TypeOf(value) != port {
			return fmt.Errorf("{%s} holds a %T, not a %s", key, value, field.Type())
		}
		return fromPort(field, value)
	})
}

func copierAs[T any](board *bt.Blackboard, name string, set func(dynamic.Value, T) error) copier {
	key := bt.KeyOf[T](board, name)
	return func(field dynamic.Value) error {
		value, err := key.Get()
		if err != nil {
			return err
		}
		return set(field, value)
	}
}

func setIfFits[T int64 | uint64 | float64](field dynamic.Value, value T, overflows func(reflect.Value, T) bool, set func(reflect.Value, T)) error {
	if overflows(field.Reflect(), value) {
		return fmt.Errorf("%v does not fit a %s", value, field.Type())
	}
	set(field.Reflect(), value)
	return nil
}

type progress = nav2_msgs.NavigateToPoseFeedback

// feedbackHook also fills each unmapped field that has the name and type of one in NavigateToPose's feedback.
func feedbackHook(f *fields) func(*bt.Blackboard, func() *progress, *dynamic.Value) (bool, error) {
	type measured struct {
		path  dynamic.Path
		index int // in progress
	}
	var shared []measured
	for member := range reflect.TypeFor[progress]().Fields() {
		name := member.Tag.Get("json")
		if path, err := f.message.Path(name); err == nil && path.Type().GoType() == member.Type && !f.maps(name) {
			shared = append(shared, measured{path, member.Index[0]})
		}
	}
	if len(shared)+len(f.mappings) == 0 {
		return nil
	}
	return func(board *bt.Blackboard, measure func() *progress, feedback *dynamic.Value) (bool, error) {
		if len(shared) > 0 {
			latest := reflect.ValueOf(measure()).Elem()
			for _, m := range shared {
				field, _ := feedback.At(m.path)
				field.Reflect().Set(latest.Field(m.index))
			}
		}
		return true, f.fill(board, feedback)
	}
}

// addEnding fills the fields that say how a goal went. What the tree gave stands, except for a success that was none.
func (f *fields) addEnding(ending rosaction.Ending, result *dynamic.Value) {
	if field, err := result.Field(successField); err == nil && field.Reflect().Kind() == reflect.Bool {
		field.Reflect().SetBool(ending.Succeeded && (!f.maps(successField) || field.Reflect().Bool()))
	}
	var codes []string
	if ending.Code != 0 {
		codes = append(codes, strconv.Itoa(int(ending.Code)))
	}
	if ending.LoadFailed {
		codes = append(codes, "FAILED_TO_LOAD_BEHAVIOR_TREE")
	}
	if !ending.Succeeded && !ending.Canceled {
		codes = append(codes, "UNKNOWN")
	}
	fillEmpty(result, codeField, codes...)
	fillEmpty(result, messageField, ending.Reason)
}

// fillEmpty gives a field that is still empty the first value that fits it.
func fillEmpty(message *dynamic.Value, name string, candidates ...string) {
	field, err := message.Field(name)
	if err != nil || !field.Reflect().IsZero() {
		return
	}
	for _, text := range candidates {
		if field.SetText(text) == nil {
			return
		}
	}
}

func isText(t *dynamic.Type) bool { return t.GoType().Kind() == reflect.String }
