package netguard

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/net/proxy"

	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// proxyLookupTimeout is short because a network that needs a proxy often has no DNS.
	proxyLookupTimeout = 2 * time.Second
	maxProxyAnswer     = 64 << 10
)

var defaultPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}

// Transport returns a new transport whose every request obeys the guard. Prefer it to
// DialContext for HTTP: it hands a proxy plain requests, as many refuse to tunnel to port 80.
func (g *Guard) Transport() *http.Transport {
	if g.proxy == nil {
		return &http.Transport{DialContext: g.DialContext}
	}
	return &http.Transport{
		DialContext: g.dialProxy,
		Proxy: func(r *http.Request) (*url.URL, error) {
			if failure := g.checkForProxy(r.Context(), hostPort(r.URL)); failure != nil {
				return nil, failure
			}
			return g.proxy, nil
		},
		OnProxyConnectResponse: func(_ context.Context, _ *url.URL, _ *http.Request, answer *http.Response) error {
			return judgeTunnel(answer)
		},
	}
}

// Forwards reports whether Transport hands a request for u to a proxy as it is, in absolute form.
func (g *Guard) Forwards(u jobs.URL) bool {
	return g.proxy != nil && !g.isSOCKS() && u.Scheme() == "http"
}

func (g *Guard) isSOCKS() bool { return g.proxy.Scheme == "socks5" || g.proxy.Scheme == "socks5h" }

func hostPort(u *url.URL) string {
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPorts[u.Scheme]))
}

// checkForProxy judges a name by what it means here, which the proxy may see otherwise.
// A name that cannot be looked up is left to the proxy, and socks5h asks for no lookup at all.
func (g *Guard) checkForProxy(ctx context.Context, addr string) *jobs.Failure {
	to, failure := g.checkAddr(addr)
	if failure != nil || g.proxy.Scheme == "socks5h" && !isLocalName(to.host) {
		return failure
	}
	ctx, cancel := context.WithTimeout(ctx, proxyLookupTimeout)
	defer cancel()
	if _, failure := g.resolve(ctx, to); failure != nil && failure.Code == jobs.BlockedURL {
		return failure
	}
	return nil
}

// dialProxy is not guarded: the user named that address.
func (g *Guard) dialProxy(ctx context.Context, _, _ string) (net.Conn, error) {
	if g.proxy.Host == "" {
		return nil, jobs.Down(jobs.PhaseConnect, "--proxy is not a URL")
	}
	conn, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, "tcp", hostPort(g.proxy))
	if err != nil {
		return nil, cannotConnect("the proxy "+g.proxy.Host, err)
	}
	return conn, nil
}

func (g *Guard) tunnel(ctx context.Context, addr string) (net.Conn, error) {
	if failure := g.checkForProxy(ctx, addr); failure != nil {
		return nil, failure
	}
	conn, err := g.dialProxy(ctx, "", "")
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer stop()
	open := g.askCONNECT
	if g.isSOCKS() {
		open = g.askSOCKS
	}
	tunnel, err := open(conn, addr)
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return tunnel, nil
}

// dialled is a proxy.Dialer whose connection is open already.
type dialled struct{ conn net.Conn }

func (d dialled) Dial(_, _ string) (net.Conn, error) { return d.conn, nil }

func (g *Guard) askSOCKS(conn net.Conn, addr string) (net.Conn, error) {
	socks, err := proxy.FromURL(g.proxy, dialled{conn})
	if err == nil {
		conn, err = socks.Dial("tcp", addr)
	}
	if err != nil {
		return nil, cannotConnect(addr+" through the proxy", err)
	}
	return conn, nil
}

func (g *Guard) askCONNECT(conn net.Conn, addr string) (net.Conn, error) {
	if g.proxy.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{ServerName: g.proxy.Hostname()})
	}
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: addr}, Host: addr, Header: http.Header{}}
	if user := g.proxy.User; user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		return nil, cannotConnect(addr+" through the proxy", err)
	}
	// Reading ahead loses nothing: in HTTP and TLS the client speaks first.
	answer, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, maxProxyAnswer)), request) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return nil, cannotConnect(addr+" through the proxy", err)
	}
	return conn, judgeTunnel(answer)
}

func judgeTunnel(answer *http.Response) error {
	switch status := answer.StatusCode; status {
	case http.StatusOK:
		return nil
	case http.StatusProxyAuthRequired, http.StatusForbidden:
		failure := jobs.Fail(jobs.UpstreamRefused, "the proxy refused the connection with status %d", status)
		failure.Status, failure.Reason = status, jobs.Reason(fmt.Sprintf("http_%d", status))
		failure.Hint = "check the user name and password in --proxy, and the proxy's own rules"
		return failure
	default:
		return jobs.Down(jobs.PhaseConnect, "the proxy could not connect: it answered status %d", status)
	}
}
