package e2e

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/textproto"
	"os"
	"strconv"
	"testing"

	"github.com/fetchmill/fetchmill/jobs"
)

type warcRecord struct {
	Type, URI string
	Payload   []byte
}

// readWARC reads a .warc.gz by the standard alone, and wants one record in each gzip member.
func readWARC(t testing.TB, path string) (records []warcRecord) {
	file, err := os.ReadFile(path)
	check(t, err)
	ids := map[string]bool{"": true}
	for rest := bytes.NewBuffer(file); rest.Len() > 0; {
		member, err := gzip.NewReader(rest)
		check(t, err)
		member.Multistream(false)
		text := textproto.NewReader(bufio.NewReader(member))
		version, err := text.ReadLine()
		check(t, err)
		header, err := text.ReadMIMEHeader()
		check(t, err)
		block, err := io.ReadAll(text.R)
		check(t, err)
		block, ended := bytes.CutSuffix(block, []byte("\r\n\r\n"))
		id := header.Get("WARC-Record-ID")
		if version != "WARC/1.1" || !ended || header.Get("Content-Length") != strconv.Itoa(len(block)) || header.Get("WARC-Date") == "" ||
			ids[id] || !ids[header.Get("WARC-Refers-To")] || header.Get("WARC-Block-Digest") != "sha256:"+jobs.HashOf(block).String() {
			t.Fatalf("a malformed record of %d bytes: %s %v", len(block), version, header)
		}
		ids[id] = true
		if header.Get("WARC-Type") == "response" {
			response, err := http.ReadResponse(bufio.NewReader(bytes.NewReader(block)), nil)
			check(t, err)
			block, err = io.ReadAll(response.Body)
			if check(t, err); response.Header.Get("Content-Encoding") != "" {
				t.Errorf("the decompressed body of %s claims a coding", header.Get("WARC-Target-URI"))
			}
			if digest := header.Get("WARC-Payload-Digest"); digest != "sha256:"+jobs.HashOf(block).String() {
				t.Errorf("the body of %s has the digest %q", header.Get("WARC-Target-URI"), digest)
			}
		}
		records = append(records, warcRecord{header.Get("WARC-Type"), header.Get("WARC-Target-URI"), block})
	}
	return records
}

// wantArchived wants a warcinfo, and then each page's very bytes and its Markdown.
func (c exportCorpus) wantArchived(t testing.TB, records []warcRecord) {
	t.Helper()
	if len(records) != 1+2*len(c.bodies) || records[0].Type != "warcinfo" {
		t.Fatalf("the WARC has %d records for %d pages", len(records), len(c.bodies))
	}
	for i := 1; i < len(records); i += 2 {
		response, conversion := records[i], records[i+1]
		if response.Type != "response" || conversion.Type != "conversion" || string(response.Payload) != c.bodies[conversion.URI] {
			t.Errorf("for %s the WARC has a %s and a %s, with %q", conversion.URI, response.Type, conversion.Type, response.Payload)
		}
		c.fleet.want(response.URI+" true", `SELECT final_url, markdown = $2 FROM pages WHERE url = $1`, conversion.URI, string(conversion.Payload))
	}
}
