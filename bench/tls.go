package main

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// secureWeb serves the same routes over TLS and HTTP/2. Each name has a certificate of its own, under an intermediate and a root.
type secureWeb struct {
	server *http.Server
	port   uint16
	// handshakes counts all of them, and resumed the short ones.
	handshakes, resumed atomic.Int64
}

// startSecure writes the root to rootFile.
func (w *web) startSecure(ctx context.Context, rootFile string) (*secureWeb, error) {
	root, err := issue("Root", nil, true)
	if err != nil {
		return nil, err
	}
	intermediate, err := issue("Intermediate", root, true)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(rootFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Leaf.Raw}), 0o600); err != nil {
		return nil, err
	}
	listener, port, err := listenOnLoopback(ctx)
	if err != nil {
		return nil, err
	}
	s := &secureWeb{port: port}
	var byName sync.Map
	silent := log.New(io.Discard, "", 0)
	s.server = &http.Server{Handler: w.server.Handler, ReadHeaderTimeout: time.Minute, ErrorLog: silent, TLSConfig: &tls.Config{
		GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
			if known, ok := byName.Load(hello.ServerName); ok {
				return known.(*tls.Certificate), nil //nolint:forcetypeassert // stored below
			}
			leaf, err := issue(hello.ServerName, intermediate, false)
			if err == nil {
				leaf.Certificate = append(leaf.Certificate, intermediate.Leaf.Raw)
				byName.Store(hello.ServerName, leaf)
			}
			return leaf, err
		},
		VerifyConnection: func(state tls.ConnectionState) error {
			if s.handshakes.Add(1); state.DidResume {
				s.resumed.Add(1)
			}
			return nil
		},
	}}
	go func() { _ = s.server.ServeTLS(listener, "", "") }() // until it is closed
	return s, nil
}

// issue makes a certificate with a P-256 key. With no issuer it signs itself.
func issue(name string, issuer *tls.Certificate, isAuthority bool) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
		IsCA: isAuthority, BasicConstraintsValid: true,
	}
	if !isAuthority {
		template.DNSNames = []string{name}
	}
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	raw, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(raw)
	return &tls.Certificate{Certificate: [][]byte{raw}, PrivateKey: key, Leaf: leaf}, err
}
