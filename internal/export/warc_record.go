package export

import (
	"crypto/sha256"
	"fmt"
	"io"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

type warcType string

const (
	warcInfo       warcType = "warcinfo"
	warcResponse   warcType = "response"
	warcConversion warcType = "conversion"
	warcMetadata   warcType = "metadata"
)

// warcFields is the media type of a block of names and values.
const warcFields = "application/warc-fields"

// warcID is a record's URN, in angle brackets.
type warcID string

// warcRecord is one record of WARC 1.1. It is written without gowarc, which sets a global of
// package uuid for each record, and so races with every other request that the API serves.
type warcRecord struct {
	kind                 warcType
	id, infoID, refersTo warcID
	at                   time.Time
	target               jobs.URL
	contentType          string
	// The block is the head and then the payload. Only a response has a head.
	head, payload []byte
	truncated     bool
}

func (r warcRecord) writeTo(out io.Writer) error {
	for _, part := range [][]byte{r.header(), r.head, r.payload, []byte("\r\n\r\n")} {
		if _, err := out.Write(part); err != nil {
			return err
		}
	}
	return nil
}

func (r warcRecord) header() []byte {
	header := []byte("WARC/1.1\r\n")
	add := func(name, value string) {
		if value != "" {
			header = fmt.Appendf(header, "%s: %s\r\n", name, value)
		}
	}
	add("WARC-Type", string(r.kind))
	add("WARC-Record-ID", string(r.id))
	add("WARC-Date", r.at.UTC().Format(time.RFC3339Nano))
	add("WARC-Warcinfo-ID", string(r.infoID))
	add("WARC-Target-URI", string(r.target))
	add("WARC-Refers-To", string(r.refersTo))
	if r.truncated {
		add("WARC-Truncated", "length")
	}
	add("WARC-Block-Digest", warcDigest(r.head, r.payload))
	if r.kind == warcResponse {
		add("WARC-Payload-Digest", warcDigest(r.payload))
	}
	add("Content-Type", r.contentType)
	add("Content-Length", fmt.Sprint(len(r.head)+len(r.payload)))
	return append(header, "\r\n"...)
}

func warcDigest(parts ...[]byte) string {
	digest := sha256.New()
	for _, part := range parts {
		digest.Write(part)
	}
	return fmt.Sprintf("sha256:%x", digest.Sum(nil))
}
