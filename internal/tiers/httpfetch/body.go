package httpfetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// smallBody is the most that is read of an error page.
	smallBody = 512 << 10
	// glimpse is what is read of a body that cannot become a page.
	glimpse = 64 << 10
	// discardWait is how long the body of a redirect may take, before a new connection is cheaper.
	discardWait = 100 * time.Millisecond
	// maxPooledBuffer keeps one huge page from staying in memory.
	maxPooledBuffer = 4 << 20
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// discard reads a short body to its end, so that its connection can serve the next hop.
func (x *exchange) discard(body io.Reader) {
	timer := time.AfterFunc(discardWait, func() { x.cancel(nil) })
	defer timer.Stop()
	_, _ = io.CopyN(io.Discard, body, glimpse)
}

// limitFor spares an origin the sending of a film or a document that will be refused, or of an endless error page.
func (x *exchange) limitFor(answer *http.Response, isCompressed bool) int64 {
	limit, isDocument := int64(x.req.MaxBytes), x.isLargeDocument(answer, isCompressed)
	if isDocument {
		limit = int64(x.req.DocumentCap())
	}
	fits := answer.ContentLength >= 0 && answer.ContentLength <= limit
	switch {
	case answer.StatusCode >= http.StatusMultipleChoices:
		return min(limit, smallBody)
	case !fits && isDocument && answer.ContentLength >= 0, !fits && content.Declared(answer.Header.Get("Content-Type")).Kind == content.Media:
		return min(limit, glimpse)
	default:
		return limit
	}
}

func (x *exchange) readBody(answer *http.Response) (fetch.Body, error) {
	if answer.StatusCode < http.StatusOK || answer.StatusCode == http.StatusNotModified {
		return fetch.Body{}, nil
	}
	codings := parseCodings(answer.Header["Content-Encoding"])
	limit := x.limitFor(answer, len(codings) > 0)
	most := limit + 1
	if len(codings) > 0 {
		most += limit/16 + glimpse // what does not compress grows a little
	}
	if answer.ContentLength >= 0 {
		most = min(most, answer.ContentLength+1)
	}
	wire, readErr := x.receive(answer.Body, most)
	packed := packedBody{wire: wire, codings: codings, limit: limit}
	if len(codings) == 0 || len(wire) == 0 {
		packed.Bytes = wire
	} else if x.req.Decode == nil {
		packed.decode(limit + 1)
	} else if err := x.offClock(func(ctx context.Context) error { return x.req.Decode(ctx, packed.decode) }); err != nil {
		return fetch.Body{}, err
	}
	switch size, err := int64(len(packed.Bytes)), cmp.Or(readErr, packed.err); {
	case size > limit, size > 0 && int64(len(wire)) == most:
		return fetch.Body{Bytes: packed.Bytes[:min(size, limit)]}, nil
	case err != nil:
		return fetch.Body{Bytes: packed.Bytes}, x.explainBadBody(err)
	default:
		packed.Complete = answer.StatusCode != http.StatusPartialContent
		packed.Unframed = answer.ContentLength < 0 && len(answer.TransferEncoding) == 0 && answer.ProtoMajor == 1
		return packed.Body, nil
	}
}

// packedBody is a body as it has arrived, and what its last decoding gave.
type packedBody struct {
	wire    []byte
	codings []coding
	limit   int64
	fetch.Body
	err error
}

func (p *packedBody) decode(most int64) []byte {
	if p.Body, p.err = (fetch.Body{}), nil; most == 0 {
		return nil
	}
	source := bytes.NewReader(p.wire)
	var regular bool
	p.Bytes, regular, p.err = decode(source, p.codings, min(most, p.limit+1))
	if len(p.codings) == 1 && p.codings[0] != deflateCoding && source.Len() == 0 && regular {
		p.Packed, p.Packing = p.wire, string(p.codings[0])
	}
	return p.Bytes
}

// readUpTo reads r to its end, or until it has given most bytes.
func readUpTo(r io.Reader, most int64) ([]byte, error) {
	buffer := buffers.Get().(*bytes.Buffer)
	buffer.Reset()
	_, err := buffer.ReadFrom(io.LimitReader(r, most))
	if buffer.Cap() <= maxPooledBuffer {
		defer buffers.Put(buffer)
	}
	return bytes.Clone(buffer.Bytes()), err
}

func (x *exchange) explainBadBody(err error) error {
	if stopped := x.interruption(); stopped != nil {
		return stopped
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return jobs.Down(jobs.PhaseBody, "the body from %s was cut short", x.url.Authority())
	}
	return jobs.Down(jobs.PhaseBody, "the body from %s cannot be read: %.300s", x.url.Authority(), err)
}
