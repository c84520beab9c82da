package groot

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A request's header is the protocol's version, the request's type and four
// bytes of the client's. A reply's adds the 16 bytes that identify the tree.
const (
	protocolVersion = 2
	headerBytes     = 6
)

// The types of request.
const (
	fullTree        = 'T'
	allStatuses     = 'S'
	blackboards     = 'B'
	toggleRecording = 'r'
	getTransitions  = 't'
	dumpHooks       = 'D'
	removeAllHooks  = 'A'
	disableAllHooks = 'X'
	insertHook      = 'I'
	removeHook      = 'R'
	unlockHook      = 'U'
)

// The first three are worded as clients know them.
var (
	errHeader   = errors.New("wrong request header")
	errParts    = errors.New("must be 2 parts message")
	errUnknown  = errors.New("Request not recognized") //nolint:staticcheck // the protocol's wording
	errReadOnly = errors.New("bt_navigator is read-only: it takes no breakpoints or substitutions")
	errNoTree   = errors.New("no tree is loaded yet")
	errTooMany  = errors.New("the tree has more than 65535 nodes, which this protocol cannot number")
)

func (p *Publisher) answer(ctx context.Context, request frames) frames {
	reply, err := p.reply(ctx, request)
	if err != nil {
		return frames{[]byte("error"), []byte(err.Error())}
	}
	return reply
}

func (p *Publisher) reply(ctx context.Context, request frames) (frames, error) {
	t := p.current.Load()
	switch {
	case len(request) == 0 || len(request[0]) != headerBytes:
		return nil, errHeader
	case t == nil:
		return nil, errNoTree
	case len(t.order) > math.MaxUint16:
		return nil, errTooMany
	}
	body, err := p.body(ctx, t, request[0][1], request[1:])
	header := slices.Concat([]byte{protocolVersion}, request[0][1:], t.id[:])
	return append(frames{header}, body...), err
}

func (p *Publisher) body(ctx context.Context, t *publishedTree, kind byte, arguments frames) (frames, error) {
	if (kind == blackboards || kind == toggleRecording) && len(arguments) != 1 {
		return nil, errParts
	}
	switch kind {
	case fullTree:
		return frames{t.xml}, nil
	case allStatuses:
		return frames{t.statuses.encode(t.order)}, nil
	case blackboards:
		dump, err := p.dumpBlackboards(ctx, t, strings.Split(string(arguments[0]), ";"))
		return frames{dump}, err
	case toggleRecording:
		return p.toggleRecording(t, string(arguments[0])), nil
	case getTransitions:
		return frames{t.statuses.takeTransitions()}, nil
	case dumpHooks:
		return frames{[]byte("[]")}, nil
	case removeAllHooks, disableAllHooks: // Groot2 tidies up with these, and there is nothing to undo
		return nil, nil
	case insertHook, removeHook, unlockHook:
		return nil, errReadOnly
	default:
		return nil, errUnknown
	}
}

func (p *Publisher) toggleRecording(t *publishedTree, command string) frames {
	switch command {
	case "start":
		now := p.config.Loop.Now()
		t.statuses.startRecording(now)
		return frames{strconv.AppendInt(nil, now.UnixMicro(), 10)}
	case "stop":
		t.statuses.stopRecording()
	}
	return nil
}
