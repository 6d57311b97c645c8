// Package httpfetch gets one URL over HTTP: it follows redirects, decompresses, and names what went wrong.
package httpfetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/fetchmill/fetchmill/internal/netguard"
)

const (
	// maxConnections bounds open connections over all pools. Past it the idle ones are closed:
	// http.Transport's own bound leaves HTTP/2 out.
	maxConnections = 2560
	maxIdle        = 2048
	maxIdlePerHost = 256
	idleTimeout    = 45 * time.Second
	maxPools       = 64
	// maxHeaderBytes is Chromium's limit.
	maxHeaderBytes = 256 << 10
	// largeBodyMemory is shared by the bodies that are longer than smallBody.
	largeBodyMemory = 128 << 20
)

// Client keeps connections between fetches. It is safe for concurrent use.
type Client struct {
	roots       *x509.CertPool
	memory      *semaphore.Weighted
	connections atomic.Int64

	mu sync.Mutex
	// pools are kept apart by guard, since a pooled connection skips the check at dial time.
	pools map[string]*http.Transport
}

// NewClient returns a client that trusts roots, or the system's if that is nil.
func NewClient(roots *x509.CertPool) *Client {
	return &Client{roots: roots, memory: semaphore.NewWeighted(largeBodyMemory), pools: map[string]*http.Transport{}}
}

// CloseIdle closes the connections that no fetch is using.
func (c *Client) CloseIdle() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, pool := range c.pools {
		pool.CloseIdleConnections()
	}
}

func (c *Client) pool(guard *netguard.Guard) *http.Transport {
	key := guard.Key()
	c.mu.Lock()
	defer c.mu.Unlock()
	if pool, ok := c.pools[key]; ok {
		return pool
	}
	for other, pool := range c.pools {
		if len(c.pools) < maxPools {
			break
		}
		pool.CloseIdleConnections()
		delete(c.pools, other)
	}
	c.pools[key] = c.newPool(guard)
	return c.pools[key]
}

func (c *Client) newPool(guard *netguard.Guard) *http.Transport {
	pool := guard.Transport()
	dial := pool.DialContext
	pool.DialContext = func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := dial(ctx, network, addr)
		if err != nil {
			return nil, err
		}
		if c.connections.Add(1) > maxConnections {
			c.CloseIdle()
		}
		return &countedConn{Conn: conn, uncount: sync.OnceFunc(func() { c.connections.Add(-1) })}, nil
	}
	pool.TLSClientConfig = &tls.Config{RootCAs: c.roots, Renegotiation: tls.RenegotiateOnceAsClient}
	pool.TLSHandshakeTimeout = time.Minute // a handshake outlives its request
	pool.ForceAttemptHTTP2 = true
	pool.HTTP2 = &http.HTTP2Config{MaxReceiveBufferPerStream: 2 * smallBody, SendPingTimeout: idleTimeout / 3}
	pool.DisableCompression = true
	pool.MaxIdleConns, pool.MaxIdleConnsPerHost, pool.IdleConnTimeout = maxIdle, maxIdlePerHost, idleTimeout
	pool.MaxResponseHeaderBytes = maxHeaderBytes
	pool.WriteBufferSize = 1 << 10
	return pool
}

type countedConn struct {
	net.Conn
	uncount func()
}

func (c *countedConn) Close() error {
	c.uncount()
	return c.Conn.Close()
}
