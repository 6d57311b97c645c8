package httpfetch

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

var codings = []string{"gzip", "deflate", "br", "zstd"}

// packed answers in chunks, with no declared size.
func packed(encoding, wire string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", encoding)
		w.Header().Set("Content-Type", "text/plain")
		w.(http.Flusher).Flush()
		io.WriteString(w, wire)
	}
}

// digits returns text that packs to half its size.
func digits(size int) string {
	b := make([]byte, size/2)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(b)
	return hex.EncodeToString(b)
}

func TestCodings(t *testing.T) {
	site, text, pack := testweb.NewSite(t), digits(2000), testweb.Compress
	for _, c := range []struct{ encoding, wire, packing string }{
		{"gzip", pack("gzip", text), "gzip"},
		{"X-GZIP", pack("gzip", text), "gzip"},
		{"br", pack("br", text), "br"},
		{"zstd", pack("zstd", text), "zstd"},
		{"deflate", pack("deflate", text), ""},
		{"deflate", pack("raw-deflate", text), ""},
		{"gzip", pack("gzip", text) + "\n<!-- served in 3 ms -->", ""},
		{"gzip", pack("gzip", text) + "\n", ""},
		{"gzip", pack("gzip", text[:9]) + pack("gzip", text[9:]), ""},
		{"gzip, br", pack("br", pack("gzip", text)), ""},
		{"utf-8, none", text, ""},
	} {
		body := mustGet(t, loopback(), site.Handle("/", packed(c.encoding, c.wire))).Body
		if string(body.Bytes) != text || !body.Complete || body.Packing != c.packing || (string(body.Packed) == c.wire) != (c.packing != "") {
			t.Errorf("%s: got %.20q, complete: %t, packing %q", c.encoding, body.Bytes, body.Complete, body.Packing)
		}
	}
	if body := mustGet(t, loopback(), site.Handle("/", packed("gzip", ""))).Body; len(body.Bytes) > 0 || !body.Complete {
		t.Errorf("an empty body is %+v", body)
	}
}

func TestBodiesBeyondTheBudgetAllArriveAndGiveItBack(t *testing.T) {
	const budget = 2 << 20
	site, client, text := testweb.NewSite(t), NewClient(nil, budget), digits(5*smallBody/2)
	defer client.CloseIdle()
	var fetches sync.WaitGroup
	for i, answer := range slices.Repeat([]http.HandlerFunc{
		packed("identity", text), packed("gzip", testweb.Compress("gzip", text)), testweb.WithHeader("Content-Length", fmt.Sprint(len(text)), testweb.Text(text)),
	}, 4) {
		u := site.Handle(fmt.Sprint("/", i), answer)
		fetches.Go(func() {
			if response, failure := getBy(t, client, loopback(), u); failure != nil || string(response.Body.Bytes) != text || !response.Body.Complete {
				t.Errorf("got %d bytes, %v", len(response.Body.Bytes), failure)
			}
		})
	}
	if fetches.Wait(); !client.memory.arriving.TryAcquire(budget/4) || !client.memory.reserved.TryAcquire(budget/4) {
		t.Error("memory is still set aside")
	}
}

func TestSlowBodiesHoldOnlyWhatTheyHaveSent(t *testing.T) {
	const slow = 40
	site, client, text := testweb.NewSite(t), NewClient(nil, testMemory), digits(700_000)
	defer client.CloseIdle()
	release, sent := make(chan struct{}), make(chan struct{}, slow)
	dripping := site.Handle("/slow", func(w http.ResponseWriter, r *http.Request) {
		packed("identity", text)(w, r)
		w.(http.Flusher).Flush()
		sent <- struct{}{}
		<-release
	})
	var fetches sync.WaitGroup
	for range slow {
		fetches.Go(func() { _, _ = getBy(t, client, loopback(), dripping) })
		<-sent
	}
	if response, failure := getBy(t, client, loopback(), site.Handle("/fast", packed("identity", text))); failure != nil || !response.Body.Complete {
		t.Errorf("the fast page ended with %v", failure)
	}
	close(release)
	fetches.Wait()
}

func TestBrokenBodies(t *testing.T) {
	site, text := testweb.NewSite(t), digits(2000)
	answers := map[string]http.HandlerFunc{
		"half its length":  testweb.Raw("HTTP/1.1 200 OK\r\nContent-Length: 8\r\n\r\nhalf"),
		"no last chunk":    testweb.Raw("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n"),
		"packed too often": packed("gzip, gzip, gzip, gzip", text),
	}
	for _, coding := range codings {
		wire := testweb.Compress(coding, text)
		answers[coding+" cut"] = packed(coding, wire[:len(wire)/2])
		answers[coding+" cut at its start"] = packed(coding, wire[:1])
		answers[coding+" that is none"] = packed(coding, "<html>"+text)
		if coding == "gzip" || coding == "zstd" { // which may hold several frames
			frame := testweb.Compress(coding, digits(3*smallBody))
			answers[coding+" cut between frames"] = testweb.Raw(fmt.Sprintf(
				"HTTP/1.1 200 OK\r\nContent-Encoding: %s\r\nContent-Length: %d\r\n\r\n%s", coding, 2*len(frame), frame))
		}
		if coding != "br" { // which has no checksum
			answers[coding+" corrupt"] = packed(coding, wire[:500]+"\x00\x00\x00\x00"+wire[504:])
		}
	}
	for name, answer := range answers {
		response, failure := get(t, loopback(), site.Handle("/", answer))
		if wantPhase(t, name, failure, jobs.PhaseBody); response.Body.Complete {
			t.Errorf("%s is complete", name)
		}
	}
	if response := mustGet(t, loopback(), site.Handle("/", testweb.Raw("HTTP/1.1 404 Gone\r\nContent-Length: 8\r\n\r\nhalf"))); response.Status != http.StatusNotFound {
		t.Errorf("status = %d", response.Status)
	}
}

// endless sends its part until the client leaves, or 64 MiB at most.
func endless(contentType, part string, pause time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", contentType)
		for sent := 0; sent < 64<<20 && r.Context().Err() == nil; sent += len(part) {
			io.WriteString(w, part)
			w.(http.Flusher).Flush()
			time.Sleep(pause)
		}
	}
}

func TestTheCap(t *testing.T) {
	site, req := testweb.NewSite(t), loopback()
	for _, limit := range []int{1000, smallBody, smallBody + 1000} {
		req.MaxBytes = jobs.ByteSize(limit)
		exact := strings.Repeat("a", limit)
		cut := []http.HandlerFunc{endless("text/plain", exact, 0), testweb.Text(exact + "a")}
		for _, coding := range codings {
			cut = append(cut, packed(coding, testweb.Compress(coding, exact+exact)))
		}
		for i, answer := range append(cut, testweb.Text(exact), packed("gzip", testweb.Compress("gzip", exact))) {
			body := mustGet(t, req, site.Handle("/", answer)).Body
			if string(body.Bytes) != exact || body.Complete != (i >= len(cut)) || !body.Complete && body.Packed != nil {
				t.Errorf("answer %d under %d: %d bytes, complete: %t", i, limit, len(body.Bytes), body.Complete)
			}
		}
	}
	if body := mustGet(t, loopback(), site.Handle("/", endless("video/mp4", digits(4096), 0))).Body; len(body.Bytes) != glimpse {
		t.Errorf("%d bytes of a film were read", len(body.Bytes))
	}
}

func TestDrippingBodies(t *testing.T) {
	site, req := testweb.NewSite(t), loopback()
	drip := endless("text/plain", "a", 10*time.Millisecond)
	site.Handle("/end", testweb.Text("ok"))
	mustGet(t, req, site.Handle("/hop", func(w http.ResponseWriter, r *http.Request) {
		testweb.Redirect(http.StatusFound, "/end")(w, r)
		drip(w, r)
	}))
	req.Timeout = 100 * time.Millisecond
	_, failure := get(t, req, site.Handle("/", drip))
	wantPhase(t, "drip", failure, jobs.PhaseTimeout)
}

// The decoders are pooled, so each round also meets what the last one left.
func TestWholeStreamsComeBackAndCutOnesFail(t *testing.T) {
	random, text := rand.New(rand.NewPCG(1, 2)), digits(3000)
	for range 60 {
		want := text[:1+random.IntN(len(text))]
		wire, names := want, []string(nil)
		for range 1 + random.IntN(2) {
			names = append(names, codings[random.IntN(len(codings))])
			wire = testweb.Compress(names[len(names)-1], wire)
		}
		if got, _, err := decode(strings.NewReader(wire), parseCodings(names), 1<<20); err != nil || string(got) != want {
			t.Fatalf("%v: got %d of %d bytes, %v", names, len(got), len(want), err)
		}
		cut := wire[:1+random.IntN(len(wire)-1)]
		if got, _, err := decode(strings.NewReader(cut), parseCodings(names), 1<<20); err == nil && string(got) != want {
			t.Fatalf("%v cut to %d of %d bytes passes for whole", names, len(cut), len(wire))
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, coding := range codings {
		f.Add(coding, []byte(testweb.Compress(coding, "a mill, a mill, a mill")))
	}
	f.Add("gzip, zstd", []byte(testweb.Compress("zstd", testweb.Compress("gzip", "a mill"))))
	f.Fuzz(func(t *testing.T, header string, wire []byte) {
		const most = 1 << 12
		names := parseCodings([]string{header})
		if len(names) == 0 {
			return
		}
		first, _, firstErr := decode(bytes.NewReader(wire), names, most)
		again, _, err := decode(bytes.NewReader(wire), names, most)
		if len(first) > most || (err == nil) != (firstErr == nil) || err == nil && !bytes.Equal(first, again) {
			t.Errorf("got %d bytes and %v, then %d and %v", len(first), firstErr, len(again), err)
		}
	})
}
