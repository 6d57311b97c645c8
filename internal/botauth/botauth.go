// Package botauth signs requests as Web Bot Auth has it, with HTTP message signatures (RFC 9421), so that a site can tell who asks.
package botauth

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/yaronf/httpsign"

	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// requestLife bounds a replay, and leaves room for a verifier's clock and for a request that waits in the browser.
	requestLife = 5 * time.Minute
	nonceBytes  = 64
	label       = "sig1"
)

// Signer has a key, and the address at which others find its public half. A nil Signer signs nothing.
type Signer struct {
	key keyPair
	// agent is empty if verifiers are to know the key already.
	agent jobs.URL
}

// NewSigner takes the values of --sign-key and --sign-agent. With neither, it returns nil.
func NewSigner(keyFile, agent string) (*Signer, error) {
	if keyFile == "" && agent == "" {
		return nil, nil
	}
	if keyFile == "" {
		return nil, errors.New("--sign-agent needs --sign-key; `fetchmill sign-key FILE` makes one")
	}
	key, err := readKey(keyFile)
	if err != nil {
		return nil, fmt.Errorf("--sign-key: %w", err)
	}
	if agent == "" {
		return &Signer{key: key}, nil
	}
	address, failure := jobs.ParseURL(agent)
	if failure != nil {
		return nil, fmt.Errorf("--sign-agent takes the URL of the key's directory, such as https://bot.example.org: %s", failure.Message)
	}
	if address.Target() == "/" {
		address = jobs.URL(address.Origin()) // verifiers add the well-known path to it
	}
	return &Signer{key, address}, nil
}

// Sign adds to the headers of one request, unless they have a signature of their own. The authority is that of its Host header.
func (s *Signer) Sign(header http.Header, authority string) {
	if s == nil || header.Get("Signature") != "" {
		return
	}
	request := requestTo(strings.ToLower(authority))
	covered := httpsign.Headers("@authority")
	if s.agent != "" {
		request.Header.Set("Signature-Agent", strconv.Quote(string(s.agent))) // a URL is printable ASCII
		covered.AddHeader("signature-agent")
	}
	signer := s.key.signer("web-bot-auth", requestLife, covered)
	input, signature, _ := httpsign.SignRequest(label, signer, request) // it has all that is covered
	request.Header.Set("Signature-Input", input)
	request.Header.Set("Signature", signature)
	maps.Copy(header, request.Header)
}

// DirectoryHeaders returns those with which the agent's host is to serve the key's directory. They prove that it has the key.
func (s *Signer) DirectoryHeaders(life time.Duration) (http.Header, error) {
	covered := httpsign.NewFields().AddHeaderExt("@authority", false, false, true, false) // that of the request
	signer := s.key.signer("http-message-signatures-directory", life, *covered)
	response := &http.Response{StatusCode: http.StatusOK, Header: http.Header{}}
	agent, _ := jobs.ParseURL(string(s.agent)) // it has been parsed before
	input, signature, err := httpsign.SignResponse(label, signer, response, requestTo(agent.Authority()))
	return http.Header{
		"Content-Type": {"application/http-message-signatures-directory+json"}, "Signature-Input": {input}, "Signature": {signature},
	}, err
}

func requestTo(authority string) *http.Request {
	return &http.Request{Method: http.MethodGet, URL: &url.URL{Scheme: "https", Host: authority}, Host: authority, Header: http.Header{}}
}

// signer is for one message, since it has a nonce and a time.
func (k keyPair) signer(tag string, life time.Duration, covered httpsign.Fields) httpsign.Signer {
	nonce := make([]byte, nonceBytes)
	_, _ = rand.Read(nonce) // it never fails
	config := httpsign.NewSignConfig().SetTag(tag).SetKeyID(k.id)
	config.SetExpires(time.Now().Add(life).Unix()).SetNonce(base64.StdEncoding.EncodeToString(nonce))
	signer, _ := httpsign.NewEd25519Signer(k.private, config, covered) // it fails only with no key
	return *signer
}
