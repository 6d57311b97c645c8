// Package testweb is a scripted web on loopback for tests: sites, each on an
// address of its own and with a log of its requests, a proxy and a resolver.
package testweb

import (
	"context"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

// Options returns the default options, with loopback and any port allowed.
func Options() jobs.Options {
	options := jobs.Defaults()
	options.AllowPrivate = []jobs.CIDR{{Prefix: netip.MustParsePrefix("127.0.0.0/8")}}
	options.AllowPorts = []jobs.Port{jobs.AnyPort}
	return options
}

// Request is one line of a site's log.
type Request struct {
	Method string
	// Target is the path and query as the request line had them.
	Target  string
	Host    string
	Proto   string
	Header  http.Header
	Arrived time.Time
	// Ended is zero while the handler runs.
	Ended time.Time
	// Remote is the client's address, which tells connections apart.
	Remote string
}

// Path returns the target without its query.
func (r Request) Path() string {
	path, _, _ := strings.Cut(r.Target, "?")
	return path
}

// Site is an origin that lasts until its test ends. What has no handler, robots.txt included, is a 404.
type Site struct {
	server *httptest.Server
	stop   context.CancelFunc

	mu             sync.Mutex
	handlers       map[string]http.HandlerFunc
	log            []Request
	inFlight, peak int
}

// Addresses are handed out in turn from a random start, and ports by the kernel,
// so that test processes that run side by side do not meet.
var (
	firstAddress = rand.Uint32N(1 << 16) //nolint:gosec // no secret
	addressCount atomic.Uint32
)

// Listen returns a listener on an address 127.0.x.y that no other site of this process has.
func Listen(t testing.TB) net.Listener {
	t.Helper()
	n := firstAddress + addressCount.Add(1)
	addr := netip.AddrFrom4([4]byte{127, 0, byte(1 + n/254%254), byte(1 + n%254)})
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", addr.String()+":0")
	if err != nil {
		t.Fatalf("the tests need all of 127.0.0.0/16 on loopback, as Linux has it: %v", err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// NewSite starts a site that speaks plain HTTP.
func NewSite(t testing.TB) *Site {
	t.Helper()
	s := newSite(t)
	s.server.Start()
	return s
}

func newSite(t testing.TB) *Site {
	t.Helper()
	ctx, stop := context.WithCancel(context.Background())
	s := &Site{stop: stop, handlers: map[string]http.HandlerFunc{}}
	s.server = &httptest.Server{Listener: Listen(t), Config: &http.Server{ //nolint:gosec // only tests call it
		Handler:     http.HandlerFunc(s.serve),
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    log.New(io.Discard, "", 0),
	}}
	t.Cleanup(s.Close)
	return s
}

// Close ends the site early: requests in flight are cancelled, and later connections refused.
func (s *Site) Close() {
	s.stop()
	s.server.CloseClientConnections()
	s.server.Close()
}

// URL returns the site's URL for a target such as /a?b.
func (s *Site) URL(target string) jobs.URL { return jobs.URL(s.server.URL + target) }

// Addr returns the address and port that the site listens on.
func (s *Site) Addr() netip.AddrPort {
	return netip.MustParseAddrPort(s.server.Listener.Addr().String())
}

// Handle answers a pattern, which is a target, a path, or a prefix that ends in *.
// They match in this order, the longest prefix first. A later handler replaces an earlier one.
func (s *Site) Handle(pattern string, handler http.HandlerFunc) jobs.URL {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[pattern] = handler
	return s.URL(strings.TrimSuffix(pattern, "*"))
}

// Requests returns the log, in the order of arrival.
func (s *Site) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.log)
}

// RequestsFor returns the requests for one path or target.
func (s *Site) RequestsFor(target string) []Request {
	return slices.DeleteFunc(s.Requests(), func(r Request) bool { return r.Target != target && r.Path() != target })
}

// PageRequests returns the requests for anything but robots.txt.
func (s *Site) PageRequests() []Request {
	return slices.DeleteFunc(s.Requests(), func(r Request) bool { return r.Target == "/robots.txt" })
}

// Hits counts the requests for one path or target.
func (s *Site) Hits(target string) int { return len(s.RequestsFor(target)) }

// Peak returns the most requests that were ever in flight at once.
func (s *Site) Peak() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.peak
}

func (s *Site) serve(w http.ResponseWriter, r *http.Request) {
	request := Request{
		Method: r.Method, Target: r.RequestURI, Host: r.Host, Proto: r.Proto,
		Header: r.Header.Clone(), Remote: r.RemoteAddr,
	}
	s.mu.Lock()
	request.Arrived = time.Now()
	line := len(s.log)
	s.log = append(s.log, request)
	s.inFlight++
	s.peak = max(s.peak, s.inFlight)
	handler := s.handlerFor(request)
	s.mu.Unlock()

	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.log[line].Ended = time.Now()
		s.inFlight--
	}()
	handler(w, r)
}

func (s *Site) handlerFor(r Request) http.HandlerFunc {
	for _, exact := range []string{r.Target, r.Path()} {
		if handler, ok := s.handlers[exact]; ok {
			return handler
		}
	}
	for end := len(r.Target); end >= 0; end-- {
		if handler, ok := s.handlers[r.Target[:end]+"*"]; ok {
			return handler
		}
	}
	return http.NotFound
}
