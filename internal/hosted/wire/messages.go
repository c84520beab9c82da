package wire

import "github.com/bt-navigator/bt_navigator/pkg/bt"

type kind uint8

const (
	kindHello kind = iota + 1
	kindLibrary
	kindStart
	kindConstruct
	kindCall
	kindStep
	kindFetch
	kindGoal
	kindAnswer
	kindKeep
	kindWake
)

func newMessage(k kind) Message {
	switch k {
	case kindHello:
		return new(Hello)
	case kindLibrary:
		return new(Library)
	case kindStart:
		return new(Start)
	case kindConstruct:
		return new(Construct)
	case kindCall:
		return new(Call)
	case kindStep:
		return new(Step)
	case kindFetch:
		return new(Fetch)
	case kindGoal:
		return new(Goal)
	case kindAnswer:
		return new(Answer)
	case kindKeep:
		return new(Keep)
	case kindWake:
		return new(Wake)
	}
	return nil
}

func (*Hello) kind() kind     { return kindHello }
func (*Library) kind() kind   { return kindLibrary }
func (*Start) kind() kind     { return kindStart }
func (*Construct) kind() kind { return kindConstruct }
func (*Call) kind() kind      { return kindCall }
func (*Step) kind() kind      { return kindStep }
func (*Fetch) kind() kind     { return kindFetch }
func (*Goal) kind() kind      { return kindGoal }
func (*Answer) kind() kind    { return kindAnswer }
func (*Keep) kind() kind      { return kindKeep }
func (*Wake) kind() kind      { return kindWake }

// Hello is the host's first message, in every version.
type Hello struct{ Version uint32 }

func (m *Hello) fields(c *coder) { number(c, &m.Version) }

// Library describes what one library adds to those before it, or why it does not load.
type Library struct {
	Error string
	Nodes []Manifest
	Enums []Enum
}

// A Manifest describes a type of node.
type Manifest struct {
	ID, Help string
	Kind     bt.Kind
	Ports    []Port
}

// A Port has no Type if it takes any.
type Port struct {
	Name, Type, Default, Help string
	Direction                 bt.Direction
}

// An Enum is a name for scripts. Its Value is signed.
type Enum struct {
	Name  string
	Value uint32
}

func (m *Library) fields(c *coder) {
	text(c, &m.Error)
	list(c, &m.Nodes, func(c *coder, n *Manifest) {
		text(c, &n.ID)
		text(c, &n.Help)
		number(c, &n.Kind)
		list(c, &n.Ports, func(c *coder, p *Port) {
			texts(c, &p.Name, &p.Type, &p.Default, &p.Help)
			number(c, &p.Direction)
		})
	})
	list(c, &m.Enums, func(c *coder, e *Enum) {
		text(c, &e.Name)
		number(c, &e.Value)
	})
}

func texts(c *coder, all ...*string) {
	for _, s := range all {
		text(c, s)
	}
}

// Start has the host join the graph and load the libraries. The times are in milliseconds.
type Start struct {
	Node, Listener, Namespace string // the plugins' ROS node, and the one that listens to TF and odometry
	TF, StaticTF, Odometry    string
	Libraries                 []string
	Parameters                [][]byte // each an rcl_interfaces/Parameter

	LoopDuration, ServerTimeout, CancelTimeout, ServerWait, FilterDuration uint64
}

func (m *Start) fields(c *coder) {
	texts(c, &m.Node, &m.Listener, &m.Namespace, &m.TF, &m.StaticTF, &m.Odometry)
	list(c, &m.Libraries, text)
	list(c, &m.Parameters, text)
	for _, n := range []*uint64{&m.LoopDuration, &m.ServerTimeout, &m.CancelTimeout, &m.ServerWait, &m.FilterDuration} {
		number(c, n)
	}
}

// Construct runs a node's constructor.
type Construct struct {
	Node, UID      uint32
	ID, Name, Path string
	Ports          []Attribute // those in the XML
	Children       []string    // their names
	Keys           []string    // that the tree names in the node's scope
}

// An Attribute is a literal or a {key}.
type Attribute struct{ Name, Text string }

func (m *Construct) fields(c *coder) {
	number(c, &m.Node)
	number(c, &m.UID)
	texts(c, &m.ID, &m.Name, &m.Path)
	list(c, &m.Ports, func(c *coder, a *Attribute) { texts(c, &a.Name, &a.Text) })
	list(c, &m.Children, text)
	list(c, &m.Keys, text)
}

// A Verb says what a Call is for.
type Verb uint8

// The verbs.
const (
	Tick    Verb = iota // or go on with a tick that was Suspended
	Halt                // which also ends such a tick
	Destroy             // with no halt
	Resume              // after the child that the node asked for
	Unwind              // instead: the tree is being halted, or the child had a fault
)

// Call runs a node's code until its next Step.
type Call struct {
	Verb Verb
	Node uint32
	// Status is the child's result for Resume. For Tick, Idle has the node start anew.
	Status   bt.Status
	Children []bt.Status
	Changes  []Change
}

// A Change says that a key, of which the node has a copy, was written.
type Change struct {
	Key     string
	Version uint64
	Differs bool
}

func (m *Call) fields(c *coder) {
	number(c, &m.Verb)
	number(c, &m.Node)
	number(c, &m.Status)
	list(c, &m.Children, number)
	list(c, &m.Changes, func(c *coder, change *Change) {
		text(c, &change.Key)
		number(c, &change.Version)
		flag(c, &change.Differs)
	})
}

// A Stage says where a node's code has stopped.
type Stage uint8

// The stages. The last two await Resume or Unwind.
const (
	Returned  Stage = iota
	Threw           // Step.Error
	Suspended       // in a tick, until the goal that it offered has been answered
	TicksChild
	HaltsChild
)

// Step is the host's one reply to each Start, Construct and Call.
type Step struct {
	Stage    Stage
	Status   bt.Status // the result of a tick that Returned, and otherwise the node's state
	Child    uint32
	Error    string
	Missing  string // the server that a constructor last looked for in vain
	Stateful bool   // the constructed node keeps its result until it is reset
	Children []bt.Status
	Reads    []string
	Writes   []Write
}

// A Write gives a key a value.
type Write struct {
	Key  string
	Same bool // as the node's copy, so the value is left out
	Value
}

// A Value has no Type if the key is not set. One of a type that only plugins know stays in the host, and has a Handle.
type Value struct {
	Type   string
	Handle uint64
	Data   []byte
}

func (v *Value) value(c *coder) {
	text(c, &v.Type)
	number(c, &v.Handle)
	text(c, &v.Data)
}

func (m *Step) fields(c *coder) {
	number(c, &m.Stage)
	number(c, &m.Status)
	number(c, &m.Child)
	texts(c, &m.Error, &m.Missing)
	flag(c, &m.Stateful)
	list(c, &m.Children, number)
	list(c, &m.Reads, text)
	list(c, &m.Writes, func(c *coder, w *Write) {
		text(c, &w.Key)
		flag(c, &w.Same)
		w.value(c)
	})
}

// Fetch asks for the value of a key.
type Fetch struct {
	Question uint64
	Node     uint32
	Key      string
}

func (m *Fetch) fields(c *coder) {
	number(c, &m.Question)
	number(c, &m.Node)
	text(c, &m.Key)
}

// An Event is something that an action client does or hears.
type Event uint8

// The events. The offers and Cancels are questions.
const (
	Connects        Event = iota
	OffersAndYields       // the tick is about to be Suspended
	OffersAndBlocks       // the tick, or another thread, waits for the answer
	Cancels               // every goal, if the ID is zero
	Accepted
	Rejected
	GaveFeedback // the first time
	Ended        // with Status
)

// Goal reports an Event. Node is 0 if the host cannot tell whose it is.
type Goal struct {
	Event                                    Event
	Question                                 uint64
	Node                                     uint32
	ID                                       [16]byte
	Status                                   uint8
	Type, Server, CancelService, StatusTopic string
}

func (m *Goal) fields(c *coder) {
	number(c, &m.Event)
	number(c, &m.Question)
	number(c, &m.Node)
	id(c, &m.ID)
	number(c, &m.Status)
	texts(c, &m.Type, &m.Server, &m.CancelService, &m.StatusTopic)
}

// Answer answers a question: with Yes for a goal, and with the rest for a Fetch.
type Answer struct {
	Question uint64
	Yes      bool
	Version  uint64
	Value
}

func (m *Answer) fields(c *coder) {
	number(c, &m.Question)
	flag(c, &m.Yes)
	number(c, &m.Version)
	m.value(c)
}

// Keep has the host drop the values with handles up to Newest, except these.
type Keep struct {
	Newest  uint64
	Handles []uint64
}

func (m *Keep) fields(c *coder) {
	number(c, &m.Newest)
	list(c, &m.Handles, number)
}

// Wake asks for a tick.
type Wake struct{}

func (*Wake) fields(*coder) {}
