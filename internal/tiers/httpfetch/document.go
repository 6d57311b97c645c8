package httpfetch

import (
	"io"
	"net/http"
)

// isLargeDocument looks at the start of a body only if its length leaves open which cap matters.
func (x *exchange) isLargeDocument(answer *http.Response, isCompressed bool) bool {
	const looked = 1024
	var start []byte
	switch {
	case x.req.IsDocument == nil, answer.StatusCode >= http.StatusMultipleChoices:
		return false
	case isCompressed:
	case answer.ContentLength >= 0 && answer.ContentLength <= int64(min(x.req.MaxBytes, x.req.DocumentCap())):
		return false
	default:
		start = make([]byte, looked)
		n, err := 0, error(nil)
		for n < looked && err == nil { // io.ReadFull would make a short body look like a cut one
			var more int
			more, err = answer.Body.Read(start[n:])
			n += more
		}
		start = start[:n]
		answer.Body = &replayedBody{answer.Body, start, err}
	}
	return x.req.IsDocument(x.url, answer.Header.Get("Content-Type"), start)
}

// replayedBody gives what was read of a body once more, and the error that ended it, if one did.
type replayedBody struct {
	io.ReadCloser
	start []byte
	err   error
}

func (b *replayedBody) Read(p []byte) (int, error) {
	switch n := copy(p, b.start); {
	case len(b.start) > 0:
		b.start = b.start[n:]
		return n, nil
	case b.err != nil:
		return 0, b.err
	default:
		return b.ReadCloser.Read(p)
	}
}
