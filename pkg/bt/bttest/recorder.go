package bttest

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// Recorder collects the events of the test leaves, each of the form NAME.TEXT. The zero value is ready.
type Recorder struct {
	// CountOnly spares making the events, for benchmarks.
	CountOnly bool

	count  int
	events []string
}

// Take returns the events since the last call.
func (r *Recorder) Take() []string {
	events := r.events
	r.events = nil
	return events
}

// Count returns the number of events so far, taken or not.
func (r *Recorder) Count() int { return r.count }

// wants counts an event, and reports whether to record it.
func (r *Recorder) wants() bool {
	r.count++
	return !r.CountOnly
}

func (r *Recorder) record(n *bt.Node, text string) { r.events = append(r.events, n.Name()+"."+text) }

// Describe writes a value as events do: int:-3 for any integer type, bool:true, double:2.5 or string:text.
func Describe(value any) string {
	switch v := reflect.ValueOf(value); {
	case v.CanInt():
		return "int:" + strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return "int:" + strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return "double:" + strconv.FormatFloat(v.Float(), 'f', -1, 64)
	}
	return fmt.Sprintf("%T:%v", value, value)
}

// Contents returns everything that a blackboard holds, each value as [Describe] writes it.
func Contents(b *bt.Blackboard) map[string]string {
	contents := map[string]string{}
	for _, key := range b.Keys() {
		if view, ok := b.View(key); ok {
			contents[key] = Describe(view.Value)
		}
	}
	return contents
}
