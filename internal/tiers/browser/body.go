package browser

import (
	"bytes"
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

// readBody takes a paused response's body, decompressed, up to --max-bytes.
func (t *tab) readBody(p *paused) (fetch.Body, error) {
	const chunkSize = 1 << 20
	taken, err := proto.FetchTakeResponseBodyAsStream{RequestID: p.ID}.Call(t.page)
	if err != nil {
		return fetch.Body{}, err
	}
	defer func() { _ = t.page.send(proto.IOClose{Handle: taken.Stream}) }()
	limit := int(t.request.Options.MaxBytes)
	var body []byte
	for len(body) <= limit {
		chunk, err := proto.IORead{Handle: taken.Stream, Size: new(min(chunkSize, limit+1-len(body)))}.Call(t.page)
		if err != nil {
			return fetch.Body{}, err
		}
		if !chunk.Base64Encoded {
			body = append(body, chunk.Data...)
		} else if body, err = base64.StdEncoding.AppendDecode(body, []byte(chunk.Data)); err != nil {
			return fetch.Body{}, err
		}
		if chunk.EOF && len(body) <= limit {
			return fetch.Body{Bytes: body, Complete: true}, nil
		}
	}
	return fetch.Body{Bytes: body[:limit]}, nil
}

// endsEarly tells a broken body from a whole one, as Chromium ends the stream of both alike. Where no length
// can be checked, the sign is a server that hung up unannounced, with the document unfinished.
func endsEarly(response *fetch.Response, hungUp bool) bool {
	body, headers := response.Body.Bytes, response.Headers
	length, err := strconv.Atoi(headers["content-length"])
	hasLength := err == nil
	switch {
	case !response.Body.Complete || response.Status >= http.StatusMultipleChoices || response.Status == http.StatusNoContent:
		return false
	case hasLength && headers["content-encoding"] == "":
		return len(body) < length
	case hasLength && len(body) == 0:
		return length > 0
	}
	framed := hasLength || headers["transfer-encoding"] != "" || response.URL.Scheme() == "https"
	announced := strings.EqualFold(headers["connection"], "close")
	return hungUp && framed && !announced && !bytes.Contains(bytes.ToLower(body), []byte("</html"))
}
