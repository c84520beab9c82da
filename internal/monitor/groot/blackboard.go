package groot

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

const (
	// readPeriod keeps eager clients from taking the loop's time.
	readPeriod = 20 * time.Millisecond

	// A value is summarised from where it passes one of these.
	maxListItems  = 32
	maxValueParts = 1000
	maxTextBytes  = 4096
)

// An object is a JSON object, which the protocol sends as MessagePack. A nil one is null.
type object = map[string]any

func (p *Publisher) dumpBlackboards(ctx context.Context, t *publishedTree, names []string) ([]byte, error) {
	asked := map[string]bool{}
	for _, name := range names {
		asked[name] = true
	}
	p.reading.Lock()
	defer p.reading.Unlock()
	pause(ctx, time.Until(p.nextRead))
	read := make(chan object, 1)
	p.config.Loop.Post(func() { read <- t.readBlackboards(asked) })
	select {
	case blackboards := <-read:
		p.nextRead = time.Now().Add(readPeriod)
		return encode(blackboards)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func encode(blackboards object) ([]byte, error) {
	var out bytes.Buffer
	encoder := msgpack.NewEncoder(&out).SetSortMapKeys(true)
	encoder.UseCompactInts(true)
	err := encoder.Encode(blackboards)
	return out.Bytes(), err
}

// readBlackboards runs on the loop. What it returns shares nothing that can change.
func (t *publishedTree) readBlackboards(asked map[string]bool) object {
	blackboards := object{}
	for _, s := range t.subtrees {
		if asked[s.name()] {
			blackboards[s.name()] = readBlackboard(s.root.Blackboard())
		}
	}
	return nullIfEmpty(blackboards)
}

func readBlackboard(blackboard *bt.Blackboard) object {
	entries := object{}
	for _, key := range blackboard.Keys() {
		view, _ := blackboard.View(key)
		budget := copier(maxValueParts)
		value := budget.copy(reflect.ValueOf(view.Value))
		switch v := value.(type) {
		case object:
			v["__type"] = view.Type
		case bool: // a blackboard of BehaviorTree.CPP holds it as a number
			value = map[bool]int{true: 1}[v]
		}
		entries[key] = value
	}
	return nullIfEmpty(entries)
}

func nullIfEmpty(o object) object {
	if len(o) == 0 {
		return nil
	}
	return o
}

// A copier turns a value into JSON's types. It is the number of parts that it may still copy.
type copier int

func (c *copier) copy(v reflect.Value) any {
	*c--
	switch kind := v.Kind(); {
	case !v.IsValid():
		return nil
	case v.Type().Implements(reflect.TypeFor[fmt.Stringer]()):
		return bt.Summarize(v.Interface())
	case kind == reflect.Bool:
		return v.Bool()
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return v.Float()
	case kind == reflect.String && v.Len() <= maxTextBytes:
		return strings.ToValidUTF8(v.String(), "\uFFFD")
	case *c <= 0:
		return "…"
	case kind == reflect.Pointer, kind == reflect.Interface:
		return c.copy(v.Elem())
	case kind == reflect.Struct:
		return c.copyFields(v)
	case (kind == reflect.Slice || kind == reflect.Array) && v.Len() <= maxListItems:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = c.copy(v.Index(i))
		}
		return items
	default:
		return bt.Summarize(v.Interface())
	}
}

func (c *copier) copyFields(v reflect.Value) object {
	fields := object{}
	for field, value := range v.Fields() {
		if field.IsExported() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			fields[cmp.Or(name, field.Name)] = c.copy(value)
		}
	}
	return fields
}
