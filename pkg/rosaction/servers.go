package rosaction

import (
	"slices"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// A server is the other end of an action or service client.
type server interface {
	Name() string
	Ready() bool
}

// Need has activation and goals wait for the server of a client that n has made itself. Call it with nil when n is closed.
func (e *Env) Need(n *bt.Node, client interface {
	Name() string
	Ready() bool
},
) {
	if e.needs[n] = client; client == nil {
		delete(e.needs, n)
	}
}

// A MissingServer is a server that a tree needs and cannot reach.
type MissingServer struct {
	Name  string
	Nodes []*bt.Node // that need it
}

// MissingServers lists the servers that tree cannot reach now, in tree order.
// A server whose name comes from the blackboard counts once that name is known.
func (h *Host) MissingServers(tree *bt.Tree) []MissingServer {
	var missing []MissingServer
	for _, n := range tree.Nodes() {
		s, needsOne := h.needs[n]
		if !needsOne || s.Ready() {
			continue
		}
		i := slices.IndexFunc(missing, func(m MissingServer) bool { return m.Name == s.Name() })
		if i < 0 {
			i, missing = len(missing), append(missing, MissingServer{Name: s.Name()})
		}
		missing[i].Nodes = append(missing[i].Nodes, n)
	}
	return missing
}
