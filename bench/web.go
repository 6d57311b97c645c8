package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const slowOrigin = 500 * time.Millisecond

// web is one server that answers for every loopback address, each of which is a site.
type web struct {
	server *http.Server
	port   uint16
	// saved are the real pages, gzipped.
	saved [][]byte
	pdfs  [][]byte
	// served counts the pages, but not robots.txt or scripts.
	served atomic.Int64
	// gate holds all answers back while it is locked.
	gate sync.RWMutex
}

// listenOnLoopback ties one socket to the loopback device, as 100,000 sites are too many for a socket each.
func listenOnLoopback(ctx context.Context) (net.Listener, uint16, error) {
	onLoopback := net.ListenConfig{Control: func(_, _ string, conn syscall.RawConn) (bindErr error) {
		err := conn.Control(func(fd uintptr) { bindErr = syscall.BindToDevice(int(fd), "lo") })
		return errors.Join(err, bindErr)
	}}
	listener, err := onLoopback.Listen(ctx, "tcp4", ":0")
	if err != nil {
		return nil, 0, err
	}
	return listener, netip.MustParseAddrPort(listener.Addr().String()).Port(), nil
}

func startWeb(ctx context.Context) (*web, error) {
	listener, port, err := listenOnLoopback(ctx)
	if err != nil {
		return nil, err
	}
	w := &web{port: port}
	routes := http.NewServeMux()
	routes.HandleFunc("/saved/{n}", w.page(func(out http.ResponseWriter, n int) {
		out.Header().Set("Content-Encoding", "gzip")
		_, _ = out.Write(w.saved[n%len(w.saved)])
	}))
	routes.HandleFunc("/pdf/{n}", w.page(w.writePDF))
	routes.HandleFunc("/small/{n}", w.page(writeSmall))
	routes.HandleFunc("/slow/{n}", w.page(func(out http.ResponseWriter, n int) {
		time.Sleep(slowOrigin)
		writeSmall(out, n)
	}))
	routes.HandleFunc("/markdown/{n}", w.page(func(out http.ResponseWriter, n int) {
		out.Header().Set("Content-Type", "text/markdown")
		fmt.Fprintf(out, "# Note %d\n\n%s\n", n, prose(n, 150))
	}))
	routes.HandleFunc("/shell/{n}", w.page(func(out http.ResponseWriter, n int) {
		fmt.Fprintf(out, `<!doctype html><title>App %d</title><div id="root"></div><script src="/script/%[1]d"></script>`, n)
	}))
	routes.HandleFunc("/script/{n}", func(out http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.PathValue("n"))
		out.Header().Set("Content-Type", "text/javascript")
		fmt.Fprintf(out, `root.innerHTML = "<h1>App %d</h1><p>%s</p>"`, n, prose(n, 150))
	})
	w.server = &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}
	go func() { _ = w.server.Serve(listener) }() // until it is closed
	return w, nil
}

func (w *web) page(write func(out http.ResponseWriter, n int)) http.HandlerFunc {
	return func(out http.ResponseWriter, r *http.Request) {
		w.gate.RLock()
		defer w.gate.RUnlock()
		n, _ := strconv.Atoi(r.PathValue("n"))
		out.Header().Set("Content-Type", "text/html; charset=utf-8")
		write(out, n)
		w.served.Add(1)
	}
}

// writeSmall writes a page of about 1 KB that no other n gives.
func writeSmall(out http.ResponseWriter, n int) {
	_, _ = io.WriteString(out, fmt.Sprintf(`<!doctype html><html lang="en"><head><title>Note %d</title></head><body>
<nav><a href="/">Home</a> <a href="/about">About</a></nav>
<article><h1>Note %[1]d</h1><p>%s</p><p>%s</p></article><footer>All rights reserved.</footer></body></html>`, n, prose(2*n, 72), prose(2*n+1, 72)))
}

var words = strings.Fields(`the of and to in a is that for it with as was on by at from mill river stone grain flour wheel water
	miller sack village ledger harvest bread oven market winter summer carries turns grinds keeps weighs opens slowly early every three`)

func prose(seed, length int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	text := make([]string, length)
	for i := range text {
		text[i] = words[random.IntN(len(words))]
	}
	return "Here " + strings.Join(text, " ") + "."
}

// list is a file of URLs to make: they go round the sites, and kind names the route of each.
type list struct {
	urls, sites int
	kind        func(n int) string
	// origin is nil for plain HTTP to the site's address.
	origin func(site int) string
}

func siteAddress(site int) netip.Addr {
	return netip.AddrFrom4([4]byte{127, byte(site / 254 / 254), byte(1 + site/254%254), byte(1 + site%254)})
}

func all(kind string) func(int) string { return func(int) string { return kind } }

func (w *web) write(l list, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	lines := bufio.NewWriter(file)
	if l.origin == nil {
		l.origin = func(site int) string { return "http://" + netip.AddrPortFrom(siteAddress(site), w.port).String() }
	}
	for n := range l.urls {
		fmt.Fprintf(lines, "%s/%s/%d\n", l.origin(n%l.sites), l.kind(n), n)
	}
	return errors.Join(lines.Flush(), file.Close())
}
