package httpfetch

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/jobs"
)

const (
	// smallBody is the most that is read before decoding. Nearly every page travels in less, and so
	// waits for its turn on the CPU while still packed. A longer body is decoded as it comes.
	smallBody = 512 << 10
	// glimpse is what is read of a body that cannot become a page.
	glimpse = 64 << 10
	// discardWait is how long the body of a redirect may take, before a new connection is cheaper.
	discardWait = 100 * time.Millisecond
	// maxPooledBuffer keeps one huge page from staying in memory.
	maxPooledBuffer = 2 << 20
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// discard reads a short body to its end, so that its connection can serve the next hop.
func (x *exchange) discard(body io.Reader) {
	timer := time.AfterFunc(discardWait, func() { x.cancel(nil) })
	defer timer.Stop()
	_, _ = io.CopyN(io.Discard, body, glimpse)
}

// limitFor spares an origin the sending of a film that will be refused, or of an endless error page.
func (x *exchange) limitFor(answer *http.Response) int64 {
	limit := int64(x.req.MaxBytes)
	fits := answer.ContentLength >= 0 && answer.ContentLength <= limit
	switch {
	case answer.StatusCode >= http.StatusMultipleChoices:
		return min(limit, smallBody)
	case !fits && content.Declared(answer.Header.Get("Content-Type")).Kind == content.Media:
		return min(limit, glimpse)
	default:
		return limit
	}
}

func (x *exchange) readBody(answer *http.Response) (jobs.Body, error) {
	if answer.StatusCode < http.StatusOK || answer.StatusCode == http.StatusNotModified {
		return jobs.Body{}, nil
	}
	limit, codings := x.limitFor(answer), parseCodings(answer.Header["Content-Encoding"])
	first := int64(smallBody)
	if len(codings) == 0 {
		first = min(first, limit)
	}
	wire, readErr := readUpTo(answer.Body, first+1, answer.ContentLength)

	var body jobs.Body
	var err error
	switch arrived := int64(len(wire)) <= first; {
	case len(codings) == 0 && (arrived || first == limit), len(wire) == 0:
		body.Bytes, err = wire, readErr
	case arrived:
		body, err = x.decodeSmall(wire, codings, limit)
		if readErr != nil {
			err = readErr
		}
	default:
		body.Bytes, err = x.decodeLarge(answer, wire, codings, limit)
	}
	switch {
	case int64(len(body.Bytes)) > limit:
		return jobs.Body{Bytes: body.Bytes[:limit]}, nil
	case err != nil:
		return jobs.Body{Bytes: body.Bytes}, x.explainBadBody(err)
	default:
		body.Complete = answer.StatusCode != http.StatusPartialContent
		return body, nil
	}
}

func (x *exchange) decodeSmall(wire []byte, codings []coding, limit int64) (jobs.Body, error) {
	if x.req.BeforeDecode != nil {
		if err := x.offClock(x.req.BeforeDecode); err != nil {
			return jobs.Body{}, err
		}
	}
	source := bytes.NewReader(wire)
	decoded, regular, err := decode(source, codings, limit+1)
	body := jobs.Body{Bytes: decoded}
	if len(codings) == 1 && codings[0] != deflateCoding && source.Len() == 0 && regular {
		body.Packed, body.Packing = wire, string(codings[0])
	}
	return body, err
}

// decodeLarge reads on from start, once there is memory for all that may come.
func (x *exchange) decodeLarge(answer *http.Response, start []byte, codings []coding, limit int64) (decoded []byte, err error) {
	most := limit
	if len(codings) == 0 && answer.ContentLength >= 0 {
		most = min(limit, answer.ContentLength)
	}
	if err := x.offClock(func(ctx context.Context) error { return x.reserve(ctx, most) }); err != nil {
		return nil, err
	}
	defer func() { x.keepOnly(int64(len(decoded))) }()
	var readErr error
	source := io.MultiReader(bytes.NewReader(start), watched{answer.Body, &readErr})
	if len(codings) == 0 {
		return readUpTo(source, limit+1, answer.ContentLength)
	}
	decoded, _, err = decode(bufio.NewReaderSize(source, 32<<10), codings, limit+1)
	return decoded, cmp.Or(err, readErr)
}

func (f *Fetch) reserve(ctx context.Context, size int64) error {
	if f.req.Urgent {
		return nil
	}
	size = min(size, largeBodyMemory)
	if err := f.client.memory.Acquire(ctx, size); err != nil {
		return err
	}
	f.reserved = size
	return nil
}

func (f *Fetch) keepOnly(size int64) {
	if f.reserved > size {
		f.client.memory.Release(f.reserved - size)
		f.reserved = size
	}
}

// readUpTo reads r to its end, or until it has given most bytes. length is what r holds, or -1 if unknown.
func readUpTo(r io.Reader, most, length int64) ([]byte, error) {
	r = io.LimitReader(r, most)
	if length >= 0 {
		buffer := bytes.NewBuffer(make([]byte, 0, min(length, most)+bytes.MinRead))
		_, err := buffer.ReadFrom(r)
		return buffer.Bytes(), err
	}
	buffer := buffers.Get().(*bytes.Buffer)
	buffer.Reset()
	_, err := buffer.ReadFrom(r)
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
