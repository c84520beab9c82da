// Package web serves the read-only view of a running tree or of a recording.
//
// The page is plain ES modules in assets/. It gets everything from one stream
// of server-sent events, which each viewer's goroutine fills by polling, so a
// tick never waits for a viewer or even wakes one.
package web

import (
	"context"
	"crypto/rand"
	"embed"
	"fmt"
	"io"
	"iter"
	"log"
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/monitor/scene"
	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

//go:embed assets
var assets embed.FS

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

const (
	maxViewers = 16
	// patience is how long a viewer may take over a request, or over one piece of the stream.
	patience = 30 * time.Second
	// farewell is how long Close waits for them.
	farewell = 500 * time.Millisecond
)

// A Server is the web view. Its methods are safe from any goroutine.
type Server struct {
	http    *http.Server
	address *net.TCPAddr
	names   []string // that it answers to, besides IP addresses
	viewers chan struct{}
	closing context.Context
	close   context.CancelFunc
	done    chan struct{}

	*History
	scene  atomic.Pointer[scene.Scene] // may be nil
	replay atomic.Pointer[replay]      // may be nil
}

// A replay is a recorded run, which is shown in place of the History.
type replay struct {
	id     string
	run    trace.Run
	events iter.Seq[trace.Event]
}

// Replay shows a recorded run. Each viewer ranges over its events.
func (s *Server) Replay(run trace.Run, events iter.Seq[trace.Event]) {
	s.replay.Store(&replay{rand.Text(), run, events})
}

// ShowScene shows where the robot is now, and tells the Scene who is watching.
func (s *Server) ShowScene(robot *scene.Scene) { s.scene.Store(robot) }

// Listen serves a History on a host and port, until Close.
func Listen(address string, history *History) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot serve the web view: %w", err)
	}
	s := &Server{History: history, address: listener.Addr().(*net.TCPAddr), viewers: make(chan struct{}, maxViewers), done: make(chan struct{})}
	s.closing, s.close = context.WithCancel(context.Background())
	host, _, _ := net.SplitHostPort(address)
	s.names = []string{"localhost", strings.ToLower(host)}
	if name, err := os.Hostname(); err == nil && !s.address.IP.IsLoopback() {
		s.names = append(s.names, strings.ToLower(name), strings.ToLower(name)+".local")
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, assets, "assets/index.html") })
	routes.Handle("GET /assets/{file}", http.FileServerFS(assets))
	routes.HandleFunc("GET /events", s.serveEvents)
	s.http = &http.Server{
		Handler: s.guard(routes), ErrorLog: log.New(io.Discard, "", 0),
		ReadHeaderTimeout: patience, WriteTimeout: patience, IdleTimeout: patience, MaxHeaderBytes: 64 << 10,
	}
	go func() {
		defer close(s.done)
		_ = s.http.Serve(listener) // returns on Close
	}()
	return s, nil
}

// URL returns an address that opens the view on this machine.
func (s *Server) URL() string {
	host := s.address.IP.String()
	if s.address.IP.IsUnspecified() {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(s.address.Port)) + "/"
}

// Close frees the port, and drops the viewers once they have been sent the last events.
func (s *Server) Close() error {
	s.close()
	ctx, cancel := context.WithTimeout(context.Background(), farewell)
	defer cancel()
	err := s.http.Shutdown(ctx)
	if err != nil {
		err = s.http.Close()
	}
	<-s.done
	return err
}

func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-store")
		if !s.answersTo(r.Host) {
			http.Error(w, "This view answers only to an IP address, localhost or the name that it was started with.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// answersTo keeps out a site that points its own name at this address. Any port will do, for the sake of tunnels.
func (s *Server) answersTo(hostAndPort string) bool {
	host, _, err := net.SplitHostPort(hostAndPort)
	if err != nil {
		host = strings.Trim(hostAndPort, "[]")
	}
	_, err = netip.ParseAddr(host)
	return err == nil || host != "" && slices.Contains(s.names, strings.ToLower(host))
}
