package script

// precedence orders the infix operators, loosest first.
type precedence uint8

const (
	notInfix precedence = iota
	assignLevel
	choiceLevel
	orLevel
	andLevel
	compareLevel
	bitOrLevel
	bitAndLevel
	sumLevel
	productLevel
	prefixLevel
)

func (t token) precedence() precedence {
	if t.kind != tokenSymbol {
		return notInfix
	}
	switch t.text {
	case ":=", "=", "+=", "-=", "*=", "/=":
		return assignLevel
	case "?":
		return choiceLevel
	case "||":
		return orLevel
	case "&&":
		return andLevel
	case "==", "!=", "<", "<=", ">", ">=":
		return compareLevel
	case "|", "^":
		return bitOrLevel
	case "&":
		return bitAndLevel
	case "+", "-", "..":
		return sumLevel
	case "*", "/":
		return productLevel
	}
	return notInfix
}

// parser climbs precedences. Its first error sticks, and ends the input.
type parser struct {
	lexer
	token   token
	err     error
	depth   int
	enums   Enums
	program *Program
	indexes map[string]int
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.token = token{offset: len(p.source)}
}

// advance moves to the next token and returns the one that it leaves.
func (p *parser) advance() token {
	left := p.token
	if p.err == nil {
		var err error
		if p.token, err = p.next(); err != nil {
			p.fail(err)
		}
	}
	return left
}

func (p *parser) expect(symbol string) {
	if !p.token.is(symbol) {
		p.fail(p.errorAt(p.token.offset, "expected %q, found %v", symbol, p.token))
	}
	p.advance()
}

func (p *parser) statements() {
	p.advance()
	for p.token.kind != tokenEnd {
		p.program.statements = append(p.program.statements, p.expression(assignLevel))
		for p.token.is(";") {
			p.advance()
		}
	}
	if len(p.program.statements) == 0 {
		p.fail(p.errorAt(0, "the script is empty"))
	}
}

func (p *parser) expression(loosest precedence) expr {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > MaxNesting {
		p.fail(p.errorAt(p.token.offset, "the script is nested more than %d deep", MaxNesting))
		return nil
	}
	left := p.operand(loosest)
	for {
		switch level := p.token.precedence(); {
		case level < loosest:
			return left
		case level == assignLevel:
			return p.assignment(left)
		case level == choiceLevel:
			return p.choice(left)
		case level == compareLevel:
			left = p.comparison(left)
		default:
			symbol := p.advance().text
			left = newBinary(symbol, left, p.expression(level+1))
		}
	}
}

func (p *parser) operand(loosest precedence) expr {
	switch t := p.advance(); {
	case t.kind == tokenLiteral:
		return &literal{t.value}
	case t.kind == tokenName:
		return p.reference(t.text, loosest == assignLevel && p.token.precedence() == assignLevel)
	case t.is("-"), t.is("!"), t.is("~"):
		return &prefix{symbol: t.text[0], operand: p.expression(prefixLevel)}
	case t.is("("):
		inner := p.expression(assignLevel)
		p.expect(")")
		return inner
	default:
		p.fail(p.errorAt(t.offset, "expected a value, found %v", t))
		return nil
	}
}

func (p *parser) reference(name string, isTarget bool) expr {
	if value, isEnum := p.enums[name]; isEnum && !isTarget {
		return &literal{Float(float64(value))}
	}
	index, known := p.indexes[name]
	if !known {
		index = len(p.program.variables)
		p.indexes[name] = index
		p.program.variables = append(p.program.variables, Variable{Name: name})
	}
	if !isTarget {
		p.program.variables[index].Read = true
	}
	return &variable{index}
}

func (p *parser) assignment(left expr) expr {
	symbol := p.advance().text
	value := p.expression(assignLevel)
	target, ok := left.(*variable)
	if !ok {
		// BehaviorTree.CPP loads such a script, and fails only if it gets this far.
		p.program.assignsToValue = true
		return badAssignment{}
	}
	use := &p.program.variables[target.index]
	use.Written, use.Created = true, use.Created || symbol == ":="
	node := &assignment{target: *target, name: use.Name, create: symbol == ":=", value: value}
	if symbol != ":=" && symbol != "=" {
		use.Read, node.operator = true, symbol[0]
	}
	return node
}

func (p *parser) choice(condition expr) expr {
	p.advance()
	then := p.expression(assignLevel)
	p.expect(":")
	return &choice{condition: condition, then: then, otherwise: p.expression(choiceLevel)}
}

func (p *parser) comparison(first expr) expr {
	chain := &comparison{first: first, enums: p.enums}
	for p.token.precedence() == compareLevel {
		relation := relationOf(p.advance().text)
		chain.links = append(chain.links, link{relation, p.expression(compareLevel + 1)})
	}
	return chain
}
