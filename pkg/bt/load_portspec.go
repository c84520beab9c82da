package bt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/script"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// portSpec is a port of an element: absent, a literal or a key.
type portSpec struct {
	label
	info    *PortInfo
	typ     *valueType
	text    string
	pos     *diag.Pos
	literal *slot // what reading yields, if not a key

	connected bool
	inXML     bool
	// bare says that the key has no braces, so that it is not declared, and reading the port yields the literal.
	bare bool
	role portRole
}

// portRole says whether the text of a port is the name of a key, as it is for a few built-in nodes.
type portRole uint8

const (
	plainPort portRole = iota
	namesRead
	namesWritten
)

func (s *nodeSpec) port(name string) *portSpec {
	for i := range s.ports {
		if s.ports[i].info.codeName() == name {
			return &s.ports[i]
		}
	}
	return nil
}

func (s *nodeSpec) portWrittenAs(attribute string) *portSpec {
	for i := range s.ports {
		if s.ports[i].port == attribute {
			return &s.ports[i]
		}
	}
	return nil
}

func (c *checker) readPorts(s *nodeSpec) {
	if !s.known {
		return
	}
	s.ports = c.portStore.Make(len(s.Ports))
	for i := range s.Ports {
		p, info := &s.ports[i], &s.Ports[i]
		p.info, p.typ, p.pos = info, c.typeOf(info), &s.element.Pos
		p.port, p.text, p.connected = info.Name, info.Default, info.HasDefault
	}
	for i := range s.element.Attrs {
		attr := &s.element.Attrs[i]
		switch p := s.portWrittenAs(attr.Name); {
		case p == nil:
			c.checkOtherAttribute(s, *attr)
		case p.info.ignored:
		case attr.Value != "" || s.emptyIsText:
			p.text, p.pos, p.connected, p.inXML = attr.Value, &attr.Pos, true, true
		case !p.connected && p.typ.same(stringType):
			p.text = ""
			p.literal = c.literal(p).slot
		}
	}
	for i := range s.ports {
		if p := &s.ports[i]; p.connected {
			c.readPortText(s, p)
		}
	}
	if s.inspect != nil {
		s.inspect(c, s)
	}
}

func (c *checker) checkOtherAttribute(s *nodeSpec, attr btxml.Attr) {
	if c.isReserved(attr.Name) {
		return
	}
	if advice, ok := c.dialect.foreignAttribute(s.ID, attr.Name); ok {
		c.problemf(attr.Pos, "%s has no port %q: %s", s.ID, attr.Name, advice)
		return
	}
	ports := make([]string, len(s.Ports))
	for i, p := range s.Ports {
		ports[i] = p.Name
	}
	others := []string{"name"}
	if conditions := conditionNames(); c.dialect.conditions {
		others = append(others, conditions[:]...)
	}
	advice := c.report.suggest(attr.Name, slices.Values(ports), slices.Values(others))
	if advice == "" && len(ports) > 0 {
		advice = ": it has " + strings.Join(ports, ", ")
	}
	c.problemf(attr.Pos, "%s has no port %q%s", s.ID, attr.Name, advice)
}

// isReserved reports whether an attribute is something other than a port.
func (c *checker) isReserved(name string) bool {
	if c.dialect.conditions {
		return !isPortName(name)
	}
	return name == "ID" || name == "name" || name == "_description"
}

func (c *checker) readPortText(s *nodeSpec, p *portSpec) {
	key, isKey := c.dialect.portKey(p.info.Name, p.text)
	if isKey = isKey && (!p.info.template || !strings.Contains(key, "}")); isKey {
		p.key = key
		// Format 4 takes "=" and " {key} " for keys, but only after checking them as literals.
		if isBraced(p.text) || !c.dialect.strictLiterals || !p.inXML || !s.emptyIsText {
			return
		}
	}
	isOutput := p.info.Direction == Output
	if !isKey && p.info.Direction != Input && c.dialect.bareOutputs && p.text != "" && p.typ.strong() {
		p.key, p.bare = p.text, true
		if isOutput {
			return
		}
	}
	parsed := c.literal(p)
	switch p.literal = parsed.slot; {
	case parsed.err != nil:
		c.reportLiteral(s, p, parsed.err)
	case isKey || !p.inXML || c.building:
	case isOutput:
		c.report.warnf(*p.pos, "the output %s of %s goes nowhere%s", p.info.Name, s.ID, keyAdvice(p.text))
	case strings.ContainsAny(p.text, "{}") && nearKey.MatchString(p.text):
		c.report.warnf(*p.pos, "the port %s of %s gets the text %q%s", p.info.Name, s.ID, p.text, keyAdvice(p.text))
	}
}

// nearKey matches a key's name with a brace too few, a $ or spaces around it, or nothing at all.
var nearKey = regexp.MustCompile(`^\s*\$?\{?(@?[A-Za-z_]\w*)\}?\s*$`)

// keyAdvice returns the end of a message about a literal that may have been meant as a key, or "".
func keyAdvice(text string) string {
	if match := nearKey.FindStringSubmatch(text); match != nil {
		return fmt.Sprintf(`: to name a key, write "{%s}"`, match[1])
	}
	return ""
}

type literalKey struct {
	port *PortInfo
	text string
}

type literal struct {
	slot *slot // outside any blackboard
	err  error
}

// literal parses the text of a port, once for all the elements that have it.
func (c *checker) literal(p *portSpec) literal {
	l, known := c.literals[literalKey{p.info, p.text}]
	if !known {
		var value datum
		if value, l.err = parseGuarded(p, c.dialect); l.err != nil {
			value = textDatum(p.text) // so that reading it fails in the same words
		}
		l.slot = newSlot()
		l.slot.datum, l.slot.declared, l.slot.version = value, value.typ, 1
		c.literals[literalKey{p.info, p.text}] = l
	}
	return l
}

// parseGuarded runs a parser that may be the user's, and so may panic.
func parseGuarded(p *portSpec, d *dialect) (value datum, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = panicError(cause)
		}
	}()
	if check := p.info.CheckLiteral; check != nil {
		if err := check(p.text); err != nil {
			return datum{}, err
		}
	}
	return p.typ.parse(p.text, d)
}

func (c *checker) typeOf(info *PortInfo) *valueType {
	t := c.portTypes[info]
	if t == nil {
		t = c.registry.resolve(info.valueType())
		c.portTypes[info] = t
	}
	return t
}

func (c *checker) reportLiteral(s *nodeSpec, p *portSpec, cause error) {
	const bad = "bad value for the port %s of %s: %v"
	// A word is a likelier key than a pose, but a likelier slip of the pen than a number.
	if p.typ.kind == script.KindOpaque || p.info.Direction == Output || strings.ContainsAny(p.text, "{}") {
		cause = fmt.Errorf("%w%s", cause, keyAdvice(p.text))
	}
	switch {
	case !p.inXML && p.text == "":
		p.connected, p.literal = false, nil
	case !p.inXML:
		c.problemf(*p.pos, "bad default for the port %s of %s: %v", p.info.Name, s.ID, cause)
	case c.dialect.strictLiterals && p.typ.goType != statusType, p.info.CheckLiteral != nil:
		c.problemf(*p.pos, bad, p.info.Name, s.ID, cause)
	default: // BehaviorTree.CPP loads these, and fails when it reads them
		c.report.warnf(*p.pos, bad, p.info.Name, s.ID, cause)
	}
}

// require makes it a load error to leave a port out.
func (c *checker) require(s *nodeSpec, port string) *portSpec {
	p := s.port(port)
	if !p.connected {
		c.problemf(s.element.Pos, "%s needs the port %s", s.ID, p.info.Name)
	}
	return p
}

// needsPorts returns an option that warns of missing ports, which BehaviorTree.CPP misses until the node is ticked.
func needsPorts(ports ...string) Option {
	return inspecting(func(c *checker, s *nodeSpec) {
		for _, port := range ports {
			if !s.port(port).connected {
				c.report.warnf(s.element.Pos, "%s needs the port %s: ticking it is an error", s.ID, port)
			}
		}
	})
}

// inspecting returns an option that adds a load-time check.
func inspecting(inspect func(c *checker, s *nodeSpec)) Option {
	return func(m *Manifest) {
		earlier := m.inspect
		m.inspect = func(c *checker, s *nodeSpec) {
			if earlier != nil {
				earlier(c, s)
			}
			inspect(c, s)
		}
	}
}
