package httpfetch

import (
	"bufio"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/textproto"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// sendForgiving repeats a request whose answer net/http found malformed, on a connection of its own
// that mends the response's head. Browsers pass over such lines, and so their sites never notice them.
func (x *exchange) sendForgiving(request *http.Request) (*http.Response, error) {
	dial := func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := x.req.Guard.DialContext(ctx, network, addr)
		if err != nil {
			return nil, err
		}
		if request.URL.Scheme == "https" {
			config := x.client.tlsConfig(x.poolKey(x.url))
			config.ServerName = request.URL.Hostname()
			conn = tls.Client(conn, config)
		}
		return &mendedConn{Conn: conn}, nil
	}
	once := &http.Transport{DialContext: dial, DialTLSContext: dial, DisableKeepAlives: true, DisableCompression: true}
	return once.RoundTrip(request)
}

// mendedConn carries one response.
type mendedConn struct {
	net.Conn
	mended io.Reader
}

func (c *mendedConn) Read(p []byte) (int, error) {
	if c.mended == nil {
		start := bufio.NewReader(io.LimitReader(c.Conn, maxHeaderBytes))
		head, err := mendHead(start)
		if err != nil {
			return 0, err
		}
		c.mended = io.MultiReader(strings.NewReader(head), start, c.Conn)
	}
	return c.mended.Read(p)
}

// mendHead reads a response's head, and returns it without the lines and bytes that make no sense.
// Lengths that differ stay, and are refused: nobody can tell where such a body ends.
func mendHead(r *bufio.Reader) (string, error) {
	var head strings.Builder
	for isChunked := false; ; {
		line, err := r.ReadString('\n')
		if err != nil {
			return "", err
		}
		isEnd := strings.TrimRight(line, "\r\n") == ""
		line = textproto.TrimString(strings.Map(spaceForControl, line))
		name, value, _ := strings.Cut(line, ":")
		switch name = strings.ToLower(textproto.TrimString(name)); {
		case head.Len() == 0:
			if line != "" {
				head.WriteString(line + "\r\n")
			}
		case isEnd:
			return head.String() + "\r\n", nil
		case name == "transfer-encoding":
			if !isChunked && strings.Contains(strings.ToLower(value), "chunked") {
				isChunked = true
				head.WriteString("transfer-encoding: chunked\r\n")
			}
		case name == "content-length":
			for item := range strings.SplitSeq(value, ",") {
				if length, err := strconv.ParseUint(strings.TrimSpace(item), 10, 63); err == nil {
					fmt.Fprintf(&head, "content-length: %d\r\n", length)
				}
			}
		case name != "trailer" && httpguts.ValidHeaderFieldName(name) && value != "":
			head.WriteString(name + ":" + value + "\r\n")
		}
	}
}

func spaceForControl(r rune) rune {
	if r < ' ' || r == 0x7f {
		return ' '
	}
	return r
}
