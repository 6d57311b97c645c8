package export

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// warcFile writes WARC 1.1: for each page the origin's response, and its Markdown as a conversion of that.
type warcFile struct {
	out          io.Writer
	response     func(operator.VisitID) (*fetch.Response, error)
	withoutBytes *int
	onLost       func(jobs.URL, error)
	infoID       warcID
}

func (f *warcFile) write(page operator.ExportedPage) error {
	if err := f.begin(); err != nil {
		return err
	}
	var responseID warcID
	switch response, err := f.response(page.Visit); {
	case errors.Is(err, operator.ErrLostBytes):
		f.onLost(page.URL, err)
	case errors.Is(err, operator.ErrNoBytes), errors.Is(err, fetchmill.ErrNotFound):
		*f.withoutBytes++
	case err != nil:
		return err
	default:
		responseID, err = f.record(warcRecord{
			kind: warcResponse, at: response.FetchedAt, target: response.URL, contentType: "application/http;msgtype=response",
			head: responseHead(response), payload: response.Body.Bytes, truncated: !response.Body.Complete,
		})
		if err != nil {
			return err
		}
	}
	_, err := f.record(warcRecord{
		kind: warcConversion, at: page.FetchedAt, target: page.URL, contentType: "text/markdown; charset=utf-8",
		refersTo: responseID, payload: []byte(page.Markdown),
	})
	return err
}

// delete writes a metadata record, since WARC has no type for a resource that has gone.
func (f *warcFile) delete(u jobs.URL) error {
	if err := f.begin(); err != nil {
		return err
	}
	_, err := f.record(warcRecord{kind: warcMetadata, at: time.Now(), target: u, contentType: warcFields, payload: []byte("op: " + opDelete + "\r\n")})
	return err
}

func (f *warcFile) begin() (err error) {
	if f.infoID == "" {
		info := fmt.Appendf(nil, "software: %s/%s\r\nformat: WARC File Format 1.1\r\n", jobs.Product, jobs.Version())
		f.infoID, err = f.record(warcRecord{kind: warcInfo, at: time.Now(), contentType: warcFields, payload: info})
	}
	return err
}

func (f *warcFile) finish() error { return f.begin() }

// responseHead describes the body as it is stored, decompressed. How it travelled
// stays under the names that Common Crawl gives to such headers.
func responseHead(r *fetch.Response) []byte {
	header := http.Header{}
	for name, value := range r.Headers {
		if name == "content-encoding" || name == "transfer-encoding" || name == "content-length" {
			name = "x-crawler-" + name
		}
		header.Set(name, value)
	}
	header.Set("Content-Length", strconv.Itoa(len(r.Body.Bytes)))
	var head bytes.Buffer
	fmt.Fprintf(&head, "HTTP/1.1 %d %s\r\n", r.Status, http.StatusText(r.Status))
	_ = header.Write(&head) // a buffer does not fail
	return append(head.Bytes(), "\r\n"...)
}

// record writes one record, and returns its id.
func (f *warcFile) record(r warcRecord) (warcID, error) {
	if zipped, ok := f.out.(gzipMembers); ok && r.kind != warcInfo {
		if err := zipped.nextMember(); err != nil {
			return "", err
		}
	}
	r.id, r.infoID = warcID("<"+uuid.New().URN()+">"), f.infoID
	return r.id, r.writeTo(f.out)
}
