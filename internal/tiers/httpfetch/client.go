// Package httpfetch gets one URL over HTTP: it follows redirects, decompresses, and names what went wrong.
package httpfetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// maxConnections bounds open connections over all pools: http.Transport's own bound leaves HTTP/2 out.
	// Past it, one pool at random loses its idle ones, since a transport cannot close them one by one.
	maxConnections = 1792
	// shards is how many pools a guard's hosts are spread over, so that few connections are lost at a time.
	shards         = 16
	maxIdlePerHost = 256
	idleTimeout    = 45 * time.Second
	maxPools       = 64 * shards
	// maxSessions is how many hosts can be met again with a short handshake. A session takes a few kB, so a small budget keeps fewer.
	maxSessions, budgetPerSession = 1 << 14, 20 << 10
	// maxDials is the life of a pool. http.Transport never forgets a host that left it no idle connection.
	maxDials = 1 << 14 / shards
	// maxHeaderBytes is Chromium's limit.
	maxHeaderBytes = 256 << 10
)

// Client keeps connections between fetches. It is safe for concurrent use.
type Client struct {
	roots       *x509.CertPool
	sessions    tls.ClientSessionCache
	memory      memory
	connections atomic.Int64

	mu sync.Mutex
	// pools are kept apart by guard, since a pooled connection skips the check at dial time.
	pools   map[poolKey]*pool
	issuers map[guardedHost][]*x509.Certificate
}

type poolKey struct {
	guard string
	shard uint32
	// completesChains is for the hosts that leave out an intermediate certificate. address is set for one that has no name.
	completesChains bool
	address         string
}

type pool struct {
	*http.Transport
	dials atomic.Int64
}

// NewClient returns a client that trusts roots, or the system's if that is nil. Bodies as they arrive share a budget of memory.
func NewClient(roots *x509.CertPool, budget int64) *Client {
	return &Client{
		roots: roots, sessions: tls.NewLRUClientSessionCache(int(min(maxSessions, 1+budget/budgetPerSession))), memory: newMemory(budget),
		pools: map[poolKey]*pool{}, issuers: map[guardedHost][]*x509.Certificate{},
	}
}

// CloseIdle closes the connections that no fetch is using.
func (c *Client) CloseIdle() {
	for _, p := range c.shuffledPools() {
		p.CloseIdleConnections()
	}
}

// shed closes idle connections until there are no more than maxConnections, or none is idle.
func (c *Client) shed() {
	for _, p := range c.shuffledPools() {
		if c.connections.Load() > maxConnections {
			p.CloseIdleConnections()
		}
	}
}

func (c *Client) shuffledPools() []*pool {
	c.mu.Lock()
	defer c.mu.Unlock()
	pools := slices.Collect(maps.Values(c.pools))
	rand.Shuffle(len(pools), func(i, j int) { pools[i], pools[j] = pools[j], pools[i] })
	return pools
}

func (f *Fetch) guardedHost(u jobs.URL) guardedHost {
	return guardedHost{f.req.Guard.Key(), strings.TrimSuffix((&url.URL{Host: u.Authority()}).Hostname(), ".")}
}

func (f *Fetch) poolKey(u jobs.URL) poolKey {
	host := f.guardedHost(u)
	key := poolKey{guard: host.guard, shard: crc32.ChecksumIEEE([]byte(host.host)) % shards, completesChains: f.client.issuersOf(host) != nil}
	if key.completesChains && net.ParseIP(host.host) != nil {
		key.address = host.host
	}
	return key
}

func (f *Fetch) poolFor(u jobs.URL) *pool {
	c, key := f.client, f.poolKey(u)
	c.mu.Lock()
	defer c.mu.Unlock()
	if p, ok := c.pools[key]; ok && p.dials.Load() < maxDials {
		return p
	}
	for other, p := range c.pools {
		if other == key || len(c.pools) >= maxPools {
			go p.CloseIdleConnections()
			delete(c.pools, other)
		}
	}
	c.pools[key] = c.newPool(f.req.Guard, key)
	return c.pools[key]
}

func (c *Client) newPool(guard *netguard.Guard, key poolKey) *pool {
	p := &pool{Transport: guard.Transport()}
	dial := p.DialContext
	p.DialContext = func(ctx context.Context, network, addr string) (net.Conn, error) {
		p.dials.Add(1)
		conn, err := dial(ctx, network, addr)
		if err != nil {
			return nil, err
		}
		if c.connections.Add(1) > maxConnections {
			c.shed()
		}
		return &countedConn{Conn: conn, uncount: sync.OnceFunc(func() { c.connections.Add(-1) })}, nil
	}
	p.TLSClientConfig = c.tlsConfig(key)
	p.TLSHandshakeTimeout = time.Minute // a handshake outlives its request
	p.ForceAttemptHTTP2 = true
	p.HTTP2 = &http.HTTP2Config{MaxReceiveBufferPerStream: int(min(max(2*c.memory.free, glimpse), smallBody)), SendPingTimeout: idleTimeout / 3}
	p.DisableCompression = true
	p.MaxIdleConnsPerHost, p.IdleConnTimeout = maxIdlePerHost, idleTimeout
	p.MaxResponseHeaderBytes = maxHeaderBytes
	p.WriteBufferSize = 1 << 10
	return p
}

// tlsConfig adds to Go's cipher suites those that browsers still offer to old servers. Go prefers them least.
func (c *Client) tlsConfig(key poolKey) *tls.Config {
	suites := []uint16{
		tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384, tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA,
	}
	for _, suite := range tls.CipherSuites() {
		suites = append(suites, suite.ID)
	}
	config := &tls.Config{RootCAs: c.roots, Renegotiation: tls.RenegotiateOnceAsClient, CipherSuites: suites}
	if key.completesChains {
		c.useIssuers(config, key)
	} else {
		config.ClientSessionCache = guardedSessions{c.sessions, key.guard}
	}
	return config
}

// guardedSessions keeps guards apart, or a session would tell an origin that two proxies hide one client.
type guardedSessions struct {
	all   tls.ClientSessionCache
	guard string
}

func (s guardedSessions) Get(host string) (*tls.ClientSessionState, bool) {
	return s.all.Get(host + " " + s.guard)
}

func (s guardedSessions) Put(host string, session *tls.ClientSessionState) {
	s.all.Put(host+" "+s.guard, session)
}

type countedConn struct {
	net.Conn
	uncount func()
}

func (c *countedConn) Close() error {
	c.uncount()
	return c.Conn.Close()
}
