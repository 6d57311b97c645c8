package httpfetch

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/textproto"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestOldServersAreRead(t *testing.T) {
	server := httptest.NewUnstartedServer(testweb.Raw("HTTP/1.1 200 OK\r\nPragma no-cache\r\n\r\nok"))
	server.TLS = &tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_128_GCM_SHA256}}
	server.StartTLS()
	defer server.Close()
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	client := NewClient(roots, testMemory)
	defer client.CloseIdle()
	if _, failure := getBy(t, client, loopback(), jobs.URL(server.URL+"/")); failure != nil {
		t.Error(failure)
	}
}

func TestSloppyResponsesAreRead(t *testing.T) {
	site := testweb.NewSite(t)
	for name, raw := range map[string]string{
		"bare line feeds":   "HTTP/1.1 200 OK\nContent-Length: 2\n\nok",
		"no reason":         "HTTP/1.0 200\r\n\r\nok",
		"early hints":       "HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 OK\r\n\r\nok",
		"length twice":      "HTTP/1.1 200 OK\r\nContent-Length: 2\r\nContent-Length: 2\r\n\r\nok",
		"length and chunks": "HTTP/1.1 200 OK\r\nContent-Length: 9\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n",
		"folded header":     "HTTP/1.1 200 OK\r\nX-A: b\r\n c\r\n\r\nok",
		"space in a name":   "HTTP/1.1 200 OK\r\nX Powered By : caf\xe9\r\n\r\nok",
		"no colon":          "HTTP/1.1 200 OK\r\nPragma no-cache\r\n\r\nok",
		"odd name":          "HTTP/1.1 200 OK\r\nX-Caf\xe9(1): a\r\n: b\r\n\r\nok",
		"control in value":  "HTTP/1.1 200 OK\r\nSet-Cookie: a=\x01\x7f\r\n\r\nok",
		"identity":          "HTTP/1.1 200 OK\r\nTransfer-Encoding: identity\r\n\r\nok",
		"chunked twice":     "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n",
		"length in words":   "HTTP/1.1 200 OK\r\nContent-Length: unknown\r\n\r\nok",
		"blank first line":  "\r\nHTTP/1.1 200 OK\r\n\r\nok",
	} {
		response, failure := get(t, loopback(), site.Handle("/", testweb.Raw(raw)))
		if failure != nil || string(response.Body.Bytes) != "ok" || !response.Body.Complete {
			t.Errorf("%s: got %+v, %v", name, response, failure)
		}
	}
}

func TestWhatCannotBeMendedIsAskedForTwiceAtMost(t *testing.T) {
	for raw, want := range map[string]jobs.Phase{
		"HTTP/1.1 200 OK\r\nContent-Length: 2\r\nContent-Length: 1\r\n\r\nok":         jobs.PhaseConnect,
		"HTTP/1.1 200 OK\r\nA: " + strings.Repeat("a", maxHeaderBytes) + "\r\n\r\nok": jobs.PhaseConnect,
		"HTTP/1.1 200 OK\r\nno colon\r\n":                                             jobs.PhaseConnect,
		"HTTP/1.1 200 OK\r\nno colon\r\nContent-Length: 8, 8\r\n\r\nhalf":             jobs.PhaseBody,
	} {
		site := testweb.NewSite(t)
		_, failure := get(t, loopback(), site.Handle("/", testweb.Raw(raw)))
		if wantPhase(t, fmt.Sprintf("%.60q", raw), failure, want); site.Hits("/") > 2 {
			t.Errorf("%.60q was asked for %d times", raw, site.Hits("/"))
		}
	}
}

func TestJunkLinesLeaveTheOthersAlone(t *testing.T) {
	junk := []string{"no colon", ": a", "a\x00b: c", "Transfer-Encoding: none", "Content-Length: -1", " ", "Trailer: Content-Length", "X: \x01"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		lines := []string{"HTTP/1.1 200 OK", "Content-Type : text/plain", "Content-Length: 2"}
		for range random.IntN(5) {
			lines = slices.Insert(lines, 1+random.IntN(len(lines)), junk[random.IntN(len(junk))])
		}
		source := bufio.NewReader(strings.NewReader(strings.Join(lines, "\r\n") + "\r\n\r\nok, and more"))
		head, _ := mendHead(source)
		answer, err := http.ReadResponse(bufio.NewReader(io.MultiReader(strings.NewReader(head), source)), nil)
		if err != nil {
			t.Fatalf("%q: %v", lines, err)
		}
		body, _ := io.ReadAll(answer.Body)
		if answer.Body.Close(); string(body) != "ok" || answer.Header.Get("Content-Type") != "text/plain" {
			t.Fatalf("%q: got %q with %v", lines, body, answer.Header)
		}
	}
}

func FuzzMendHead(f *testing.F) {
	f.Add("\r\nHTTP/1.1 200 OK\nno colon\r\nA : \x01\r\n b\r\nContent-Length: 2, 2\r\nTransfer-Encoding: gzip, chunked\r\n\r\nok")
	f.Fuzz(func(t *testing.T, raw string) {
		head, err := mendHead(bufio.NewReader(strings.NewReader(raw)))
		if err != nil {
			return // it has no end
		}
		_, fields, _ := strings.Cut(head, "\r\n")
		rest := bufio.NewReader(strings.NewReader(fields))
		if _, err := textproto.NewReader(rest).ReadMIMEHeader(); err != nil || rest.Buffered() > 0 {
			t.Errorf("%q is not one whole head: %v", head, err)
		}
	})
}
