package httpfetch

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"net/netip"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

type signed struct {
	*x509.Certificate
	key *ecdsa.PrivateKey
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sign issues a certificate that says where its issuer's can be had. One with no issuer signs itself.
func sign(template x509.Certificate, issuer *signed, issuerAt jobs.URL) *signed {
	own := &signed{&template, must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))}
	template.Subject, template.NotAfter = pkix.Name{CommonName: rand.Text()}, time.Now().Add(time.Hour)
	if template.BasicConstraintsValid = true; issuer == nil {
		issuer = own
	} else {
		template.IssuingCertificateURL = []string{string(issuerAt)}
	}
	own.Certificate = must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, &template, issuer.Certificate, own.key.Public(), issuer.key))))
	return own
}

// serveLeafAlone starts a site that sends no intermediate, and has a certificate for its address and for mill.test.
func serveLeafAlone(t *testing.T, issuer *signed, issuerAt jobs.URL) netip.AddrPort {
	listener := testweb.Listen(t)
	address := netip.MustParseAddrPort(listener.Addr().String())
	leaf := sign(x509.Certificate{DNSNames: []string{"mill.test"}, IPAddresses: []net.IP{address.Addr().AsSlice()}}, issuer, issuerAt)
	server := httptest.NewUnstartedServer(testweb.Text("ok"))
	_ = server.Listener.Close()
	server.Listener, server.Config.ErrorLog = listener, log.New(io.Discard, "", 0)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{leaf.Raw}, PrivateKey: leaf.key}}}
	server.StartTLS()
	t.Cleanup(server.Close)
	return address
}

func pkcs7(certificate []byte) []byte {
	tagged := func(inner []byte) asn1.RawValue {
		return asn1.RawValue{Class: asn1.ClassContextSpecific, IsCompound: true, Bytes: inner}
	}
	set, data := asn1.RawValue{Tag: asn1.TagSet, IsCompound: true}, []asn1.ObjectIdentifier{{1, 2, 840, 113549, 1, 7, 1}}
	content := must(asn1.Marshal([]any{1, set, data, tagged(certificate), set}))
	return must(asn1.Marshal([]any{asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 7, 2}, tagged(content)}))
}

func TestMissingIntermediateIsFetched(t *testing.T) {
	ca, authority := testweb.NewSite(t), x509.Certificate{IsCA: true}
	publish := func(path string, file []byte) jobs.URL {
		return ca.Handle(path, testweb.Serve("application/pkix-cert", string(file)))
	}
	root, stranger := sign(authority, nil, ""), sign(authority, nil, "")
	upper := sign(authority, root, ca.URL("/root"))
	lower := sign(authority, upper, publish("/upper", upper.Raw))
	roots := x509.NewCertPool()
	roots.AddCert(root.Certificate)

	for name, c := range map[string]struct {
		issuer *signed
		at     jobs.URL
		good   bool
	}{
		"DER":               {upper, ca.URL("/upper"), true},
		"PEM":               {upper, publish("/pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: upper.Raw})), true},
		"PKCS #7":           {upper, publish("/p7c", pkcs7(upper.Raw)), true},
		"two are missing":   {lower, publish("/lower", lower.Raw), true},
		"an unknown root":   {stranger, publish("/stranger", stranger.Raw), false},
		"no certificate":    {upper, publish("/junk", []byte("<html>")), false},
		"a link that loops": {stranger, publish("/loop", sign(authority, stranger, ca.URL("/loop")).Raw), false},
	} {
		t.Run(name, func(t *testing.T) {
			client, site, req := NewClient(roots, testMemory), serveLeafAlone(t, c.issuer, c.at), loopback()
			defer client.CloseIdle()
			names, rules := testweb.Resolver{"mill.test": {site.Addr()}, "other.test": {site.Addr()}}, testweb.Options().Guard
			req.Guard, req.Headers = netguard.New(rules, names), []jobs.Header{"X-Key: secret"}
			ask := func(host string, good bool) {
				t.Helper()
				req.Start = jobs.URL("https://" + net.JoinHostPort(host, fmt.Sprint(site.Port())) + "/")
				if _, failure := getBy(t, client, req, req.Start); !good {
					wantPhase(t, host, failure, jobs.PhaseTLS)
				} else if failure != nil {
					t.Errorf("%s: %v", host, failure)
				}
			}
			ask(site.Addr().String(), c.good)
			ask("mill.test", c.good)
			ask("other.test", false)
			if !c.good {
				return
			}
			asked := len(ca.Requests())
			client.CloseIdle()
			ask("mill.test", true)

			rules.DenyHosts = []string{ca.Addr().Addr().String()}
			req.Guard = netguard.New(rules, names)
			if ask("mill.test", false); len(ca.Requests()) > asked {
				t.Error("the authority was asked again, or against the guard")
			}
		})
	}
	for _, request := range ca.Requests() {
		if request.Header.Get("X-Key") != "" {
			t.Fatal("the authority got the site's header")
		}
	}
}

func TestCompletedChainIsStillVerified(t *testing.T) {
	root := sign(x509.Certificate{IsCA: true}, nil, "")
	leaf := sign(x509.Certificate{DNSNames: []string{"mill.test"}}, root, "http://ca.test/")
	client, config := NewClient(x509.NewCertPool(), testMemory), new(tls.Config)
	client.roots.AddCert(root.Certificate)
	client.useIssuers(config, poolKey{})
	for name, good := range map[string]bool{"mill.test": true, "other.test": false, "": false} {
		if err := config.VerifyConnection(tls.ConnectionState{ServerName: name, PeerCertificates: []*x509.Certificate{leaf.Certificate}}); (err == nil) != good {
			t.Errorf("%q: %v", name, err)
		}
	}
}
