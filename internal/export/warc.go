package export

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/nlnwa/gowarc/v3"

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
	infoID       string
}

// warcFields are a record's header fields. Empty ones are left out.
type warcFields map[string]string

func (f *warcFile) write(page operator.ExportedPage) error {
	if err := f.begin(); err != nil {
		return err
	}
	var responseID string
	switch response, err := f.response(page.Visit); {
	case errors.Is(err, operator.ErrLostBytes):
		f.onLost(page.URL, err)
	case errors.Is(err, operator.ErrNoBytes), errors.Is(err, fetchmill.ErrNotFound):
		*f.withoutBytes++
	case err != nil:
		return err
	default:
		fields := warcFields{gowarc.WarcTargetURI: string(response.URL), gowarc.ContentType: "application/http;msgtype=response"}
		if !response.Body.Complete {
			fields[gowarc.WarcTruncated] = "length"
		}
		if responseID, err = f.record(gowarc.Response, response.FetchedAt, fields, responseHead(response), response.Body.Bytes); err != nil {
			return err
		}
	}
	_, err := f.record(gowarc.Conversion, page.FetchedAt, warcFields{
		gowarc.WarcTargetURI: string(page.URL), gowarc.WarcRefersTo: responseID, gowarc.ContentType: "text/markdown; charset=utf-8",
	}, []byte(page.Markdown))
	return err
}

// delete writes a metadata record, since WARC has no type for a resource that has gone.
func (f *warcFile) delete(u jobs.URL) error {
	if err := f.begin(); err != nil {
		return err
	}
	fields := warcFields{gowarc.WarcTargetURI: string(u), gowarc.ContentType: "application/warc-fields"}
	_, err := f.record(gowarc.Metadata, time.Now(), fields, []byte("op: "+opDelete+"\r\n"))
	return err
}

func (f *warcFile) begin() (err error) {
	if f.infoID == "" {
		info := fmt.Appendf(nil, "software: %s/%s\r\nformat: WARC File Format 1.1\r\n", jobs.Product, jobs.Version())
		f.infoID, err = f.record(gowarc.Warcinfo, time.Now(), warcFields{gowarc.ContentType: "application/warc-fields"}, info)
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
func (f *warcFile) record(kind gowarc.RecordType, at time.Time, fields warcFields, block ...[]byte) (string, error) {
	builder := gowarc.NewRecordBuilder(kind, gowarc.WithAddMissingDigest(true), gowarc.WithBufferMaxMemBytes(1<<30))
	builder.AddWarcHeaderTime(gowarc.WarcDate, at.UTC())
	fields[gowarc.WarcWarcinfoID] = f.infoID
	for _, name := range []string{gowarc.WarcWarcinfoID, gowarc.WarcTargetURI, gowarc.WarcRefersTo, gowarc.WarcTruncated, gowarc.ContentType} {
		if fields[name] != "" {
			builder.AddWarcHeader(name, fields[name])
		}
	}
	for _, part := range block {
		if _, err := builder.Write(part); err != nil {
			return "", err
		}
	}
	record, _, err := builder.Build()
	if err != nil {
		return "", fmt.Errorf("the WARC record of %s: %w", fields[gowarc.WarcTargetURI], err)
	}
	defer record.Close()
	if zipped, ok := f.out.(gzipMembers); ok && kind != gowarc.Warcinfo {
		if err := zipped.nextMember(); err != nil {
			return "", err
		}
	}
	_, _, err = gowarc.NewMarshaler().Marshal(f.out, record, 0)
	return record.WarcHeader().Get(gowarc.WarcRecordID), err
}
