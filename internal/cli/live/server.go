// Package live serves the page of a running program. docs/live.md describes it.
//
// The recording goes into a [recording.Window]. The page polls, and a poll analyses
// the window anew if that has changed. A marked moment is a trace and the window as it then was.
//
// Invariants:
//
//  1. The program's threads wait for nothing here but the window's lock, which is held
//     for no analysis and no connection, and the [Brake], if the user has engaged it.
//  2. Nothing is served without the token, under another host's name or to another origin.
package live

import (
	"bytes"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/page"
	"github.com/tenure/tenure/internal/record/recording"
)

// WindowBytes is how much of a recording's latest events is kept whole.
const WindowBytes = 8 << 20

// maxHeaderBytes bounds what is read before the token is checked. It leaves room for the cookies of other local servers.
const maxHeaderBytes = 64 << 10

// A Subject is the program that is watched.
type Subject struct {
	Window  *recording.Window
	Options analysis.Options
	// Trace returns when the window has a new trace.
	Trace func() error
	// These two are nil for a program in another process.
	Collect func() error
	Brake   *Brake
}

// A Server serves one subject.
type Server struct {
	Subject
	host, token string
	http        http.Server

	mu       sync.Mutex // guards the rest, and allows one analysis at a time
	view     view
	viewErr  error
	viewed   int64 // the Written of the view's excerpt
	restTill time.Time
	marks    []mark
	marked   int
}

// Serve listens on a free port of the loopback address.
func Serve(subject Subject) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("--live: %w", err)
	}
	s := &Server{Subject: subject, host: listener.Addr().String(), token: rand.Text()}
	s.http = http.Server{
		Handler: s.guard(s.routes()), MaxHeaderBytes: maxHeaderBytes,
		ReadTimeout: 10 * time.Second, WriteTimeout: 2 * time.Minute, IdleTimeout: time.Minute,
	}
	go func() { _ = s.http.Serve(listener) }() // it ends with Close
	return s, nil
}

// Address returns that of the page.
func (s *Server) Address() string { return "http://" + s.host + "/" + s.token + "/" }

// Close stops serving.
func (s *Server) Close() { s.http.Close() }

func (s *Server) guard(next http.Handler) http.Handler {
	next = http.StripPrefix("/"+s.token, next)
	_, port, _ := net.SplitHostPort(s.host)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, _, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		origin := r.Header.Get("Origin")
		if r.Host != s.host && r.Host != "localhost:"+port || origin != "" && origin != "http://"+r.Host ||
			subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1 || !hasSlash {
			w.Header().Set("Connection", "close") // each takes one of the program's descriptors
			http.Error(w, s.Options.Language.Text("Open the whole address that Tenure printed."), http.StatusForbidden)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("X-Frame-Options", "DENY")
		next.ServeHTTP(w, r)
	})
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	// An answer is made whole first, so that no lock is held while it is sent.
	route := func(pattern, mediaType string, answer func(*http.Request) ([]byte, error)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			body, err := answer(r)
			if err != nil {
				http.Error(w, s.Options.Language.Translate(err.Error()), http.StatusConflict)
				return
			}
			w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
			_, _ = w.Write(body) // the browser may have gone
		})
	}
	file := func(pattern, name, mediaType string) {
		route("GET /"+pattern, mediaType, func(*http.Request) ([]byte, error) { return page.LiveFile(s.Options.Language, name) })
	}
	action := func(name string, act func() error) {
		route("POST /"+name, "text/plain", func(*http.Request) ([]byte, error) { return nil, act() })
	}
	file("{$}", "index.html", "text/html")
	file("live.js", "live.js", "text/javascript")
	file("live.css", "live.css", "text/css")
	file("base.css", "base.css", "text/css")
	route("GET /state", "application/json", func(*http.Request) ([]byte, error) { return asJSON(s.state()) })
	route("GET /difference", "application/json", func(r *http.Request) ([]byte, error) {
		return asJSON(s.difference(r.FormValue("from"), r.FormValue("to")))
	})
	route("GET /report", "text/html", s.fullReport)
	action("trace", s.unlessHeld(s.Trace))
	action("mark", s.unlessHeld(s.mark))
	if s.Brake != nil {
		action("collect", s.unlessHeld(func() error {
			if err := s.Collect(); err != nil {
				return err
			}
			return s.Trace()
		}))
		action("hold", func() error { s.Brake.Set(true); return nil })
		action("release", func() error { s.Brake.Set(false); return nil })
		action("next", func() error { s.Brake.Next(); return nil })
	}
	return mux
}

func asJSON[T any](value T, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

func (s *Server) unlessHeld(act func() error) func() error {
	return func() error {
		if held, _ := s.Brake.heldAt(); held != notHeld {
			return s.Options.Language.Errorf("the program is held at a collection: let it run first")
		}
		err := act()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.restTill = time.Time{} // whoever pressed a button is waiting for its result
		return err
	}
}

func (s *Server) fullReport(*http.Request) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	run, err := s.analyze(s.Window.Excerpt())
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Write(&out, run.Report)
	return out.Bytes(), err
}
