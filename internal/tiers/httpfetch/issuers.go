package httpfetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/asn1"
	"encoding/pem"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

// The limits on the search for intermediate certificates that a server has left out.
const (
	maxIssuerFetches = 3
	maxIssuerBytes   = 32 << 10
	issuerRedirects  = 3
	issuerTimeout    = 10 * time.Second
	// maxIssuerHosts are remembered, and then all are forgotten.
	maxIssuerHosts = 1024
)

// guardedHost is a host as one guard sees it, so that a job gains nothing from a fetch that its own guard would refuse.
type guardedHost struct{ guard, host string }

// issuersOf returns the certificates that a host's chain has been found to lack.
func (c *Client) issuersOf(host guardedHost) []*x509.Certificate {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.issuers[host]
}

// verify does what crypto/tls does by itself, which has no way to take intermediates from elsewhere.
func (c *Client) verify(host string, chain, issuers []*x509.Certificate) error {
	if host == "" || len(chain) == 0 {
		return errors.New("the certificate cannot be verified")
	}
	options := x509.VerifyOptions{DNSName: host, Roots: c.roots, Intermediates: x509.NewCertPool()}
	for _, certificate := range slices.Concat(chain[1:], issuers) {
		options.Intermediates.AddCert(certificate)
	}
	if _, err := chain[0].Verify(options); err != nil {
		return &tls.CertificateVerificationError{UnverifiedCertificates: chain, Err: err}
	}
	return nil
}

// useIssuers makes a configuration complete each chain before it verifies it. A handshake with an address names no server.
func (c *Client) useIssuers(config *tls.Config, key poolKey) {
	config.InsecureSkipVerify = true
	config.VerifyConnection = func(state tls.ConnectionState) error {
		host := cmp.Or(state.ServerName, key.address)
		return c.verify(host, state.PeerCertificates, c.issuersOf(guardedHost{key.guard, host}))
	}
}

// unknownAuthority returns the server's chain if the error is that it leads to no root.
func unknownAuthority(err error) []*x509.Certificate {
	failed, ok := errors.AsType[*tls.CertificateVerificationError](err)
	if _, unknown := errors.AsType[x509.UnknownAuthorityError](err); !ok || !unknown {
		return nil
	}
	return failed.UnverifiedCertificates
}

// findIssuers follows the Authority Information Access of a chain, as browsers do, and reports whether that has led to a root.
// What it fetches is trusted no more than what the server has sent.
func (x *exchange) findIssuers(ctx context.Context, chain []*x509.Certificate) bool {
	ctx, cancel := context.WithTimeout(ctx, issuerTimeout)
	defer cancel()
	var urls []string
	for _, certificate := range chain {
		urls = append(urls, certificate.IssuingCertificateURL...)
	}
	c, host := x.client, x.guardedHost(x.url)
	var issuers []*x509.Certificate
	for i := 0; i < len(urls) && i < maxIssuerFetches; i++ { // urls grows
		for _, issuer := range x.fetchCertificates(ctx, urls[i]) {
			issuers, urls = append(issuers, issuer), append(urls, issuer.IssuingCertificateURL...)
		}
		if c.verify(host.host, chain, issuers) == nil {
			c.mu.Lock()
			defer c.mu.Unlock()
			if len(c.issuers) >= maxIssuerHosts {
				clear(c.issuers)
			}
			c.issuers[host] = issuers
			return true
		}
	}
	return false
}

// fetchCertificates asks through the job's guard and proxy, with none of its headers.
func (x *exchange) fetchCertificates(ctx context.Context, location string) []*x509.Certificate {
	u, failure := jobs.ParseURL(location)
	if failure != nil {
		return nil
	}
	ask := Request{Guard: x.req.Guard, Fetching: x.req.Fetching, Start: u, Accept: "*/*", Urgent: true, forIssuer: true}
	ask.Headers, ask.MaxBytes, ask.MaxRedirects = nil, maxIssuerBytes, issuerRedirects
	response, err := x.client.Begin(ask).Get(ctx, u, nil)
	if err != nil || response.Status != http.StatusOK {
		return nil
	}
	return parseCertificates(response.Body.Bytes)
}

// parseCertificates reads the two forms of RFC 5280, a certificate and a PKCS #7 bundle, in DER or PEM.
func parseCertificates(data []byte) []*x509.Certificate {
	if block, _ := pem.Decode(data); block != nil {
		data = block.Bytes
	}
	var bundle struct {
		Type   asn1.ObjectIdentifier
		Signed struct {
			Version          int
			Digests, Content asn1.RawValue
			Certificates     asn1.RawValue `asn1:"tag:0"`
		} `asn1:"explicit,tag:0"`
	}
	if _, err := asn1.Unmarshal(data, &bundle); err == nil {
		data = bundle.Signed.Certificates.Bytes
	}
	certificates, _ := x509.ParseCertificates(data) // none, if it is something else
	return certificates
}
