package testweb

import (
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"testing"
)

// NewProxy starts an HTTP proxy that leads every request and tunnel to one site, whatever it names.
func NewProxy(t testing.TB, to *Site) *Site {
	t.Helper()
	forward := &httputil.ReverseProxy{
		Transport: &http.Transport{DisableKeepAlives: true, DisableCompression: true},
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.Host = to.Addr().String() },
	}
	proxy := NewSite(t)
	proxy.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect {
			forward.ServeHTTP(w, r)
			return
		}
		client, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			panic(err)
		}
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		Splice(client, to)
	})
	return proxy
}

// Splice joins a connection to a site until either hangs up.
func Splice(client net.Conn, to *Site) {
	defer client.Close()
	origin, err := net.Dial("tcp", to.Addr().String())
	if err != nil {
		return
	}
	go func() {
		defer origin.Close()
		_, _ = io.Copy(origin, client)
	}()
	_, _ = io.Copy(client, origin)
}
