package browser

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"strconv"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/jobs"
)

const proxyHost = "127.0.0.1"

// The parts of SOCKS5 (RFC 1928) that Chromium uses: it always sends a name, and never looks one up.
const (
	socksVersion = 5
	socksConnect = 1
	socksName    = 3
	socksGranted = 0
	socksRefused = 2
)

// proxy is a context's only way out. It relays bytes unread, to what the guard will dial.
type proxy struct {
	guard *netguard.Guard
	// rules is the proxy as Chromium's settings name it.
	rules string
	life  context.Context //nolint:containedctx // ends every connection on close
	close context.CancelFunc

	mu sync.Mutex
	// failures say why an address was not reached, which Chromium only knows as a fault of the proxy.
	failures map[jobs.HostPort]*jobs.Failure
	// hangUps say when each server last closed a connection of its own accord.
	hangUps map[jobs.HostPort]time.Time
	// era ends when the connections made so far are cut.
	era    context.Context //nolint:containedctx // as life
	endEra context.CancelFunc
}

func newProxy(guard *netguard.Guard) (*proxy, error) {
	p := &proxy{guard: guard, failures: map[jobs.HostPort]*jobs.Failure{}, hangUps: map[jobs.HostPort]time.Time{}}
	p.life, p.close = context.WithCancel(context.Background())
	p.era, p.endEra = context.WithCancel(p.life)
	socks, err := p.listen(p.serveSOCKS)
	p.rules = "socks5://" + socks
	if err == nil && guard.Forwards("http://any/") {
		var plain string
		plain, err = p.listen(p.servePlain)
		p.rules = "http=" + plain + ";socks=" + p.rules
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *proxy) listen(serve func(net.Listener)) (string, error) {
	listener, err := new(net.ListenConfig).Listen(p.life, "tcp", proxyHost+":0")
	if err != nil {
		return "", err
	}
	context.AfterFunc(p.life, func() { _ = listener.Close() })
	go serve(listener)
	return listener.Addr().String(), nil
}

func (p *proxy) serveSOCKS(listener net.Listener) {
	for {
		client, err := listener.Accept()
		if err != nil {
			_ = listener.Close() // so that the browser is refused, and not kept waiting
			return
		}
		go p.relay(client)
	}
}

func (p *proxy) relay(client net.Conn) {
	ctx, cancel := context.WithCancel(p.currentEra())
	defer cancel()
	context.AfterFunc(ctx, func() { _ = client.Close() })
	address, err := readSOCKSRequest(client)
	if err != nil {
		return
	}
	origin, err := p.guard.DialContext(ctx, "tcp", address)
	p.record(jobs.HostPort(address), err)
	if err != nil {
		_, _ = client.Write(socksReply(socksRefused))
		return
	}
	context.AfterFunc(ctx, func() { _ = origin.Close() })
	_, _ = client.Write(socksReply(socksGranted))
	go func() {
		_, _ = io.Copy(origin, client)
		cancel()
	}()
	if _, _ = io.Copy(client, origin); ctx.Err() == nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.hangUps[jobs.HostPort(address)] = time.Now()
	}
}

func readSOCKSRequest(client io.ReadWriter) (address string, err error) {
	read := func(n int) []byte {
		field := make([]byte, n)
		if err == nil {
			_, err = io.ReadFull(client, field)
		}
		return field
	}
	greeting := read(2)
	if greeting[0] != socksVersion {
		return "", errors.ErrUnsupported
	}
	read(int(greeting[1]))
	_, _ = client.Write([]byte{socksVersion, 0}) // no authentication
	request := read(5)
	if request[1] != socksConnect || request[3] != socksName {
		return "", errors.ErrUnsupported
	}
	host, port := read(int(request[4])), binary.BigEndian.Uint16(read(2))
	return net.JoinHostPort(string(host), strconv.Itoa(int(port))), err
}

func socksReply(code byte) []byte { return []byte{socksVersion, code, 0, 1, 0, 0, 0, 0, 0, 0} }

// servePlain hands http requests to --proxy as they are, since many proxies refuse a tunnel to port 80.
func (p *proxy) servePlain(listener net.Listener) {
	transport := p.guard.Transport()
	transport.DisableCompression = true
	defer transport.CloseIdleConnections()
	silent := slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	forward := &httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, ErrorLog: silent,
		Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		ErrorHandler: func(_ http.ResponseWriter, r *http.Request, err error) {
			p.record(jobs.URL(r.URL.String()).HostPort(), err)
			panic(http.ErrAbortHandler) // any answer would pass for the origin's
		},
	}
	server := &http.Server{
		Handler: forward, ErrorLog: silent, ReadHeaderTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return p.life },
		ConnContext: func(context.Context, net.Conn) context.Context { return p.currentEra() },
	}
	defer server.Close()
	_ = server.Serve(listener)
}

func (p *proxy) record(address jobs.HostPort, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if failure, ok := errors.AsType[*jobs.Failure](err); ok {
		p.failures[address] = failure
	} else {
		delete(p.failures, address)
	}
}

// failureAt returns why the latest connection to u's server failed, or nil.
func (p *proxy) failureAt(u jobs.URL) *jobs.Failure {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failures[u.HostPort()]
}

func (p *proxy) hungUpSince(u jobs.URL, since time.Time) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.hangUps[u.HostPort()].After(since)
}

func (p *proxy) currentEra() context.Context {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.era
}

// suspend closes the open connections, and serves no new ones until resume.
func (p *proxy) suspend() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.endEra()
}

// resume serves the next page, which is told nothing of the last.
func (p *proxy) resume() {
	p.cut()
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.failures)
	clear(p.hangUps)
}

// cut closes the open connections, which fails the requests that hang on them. New ones are served.
func (p *proxy) cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.endEra()
	p.era, p.endEra = context.WithCancel(p.life)
}
