package mcptools

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	maxTextWindow   = 1_000_000
	maxBase64Window = 512_000
)

// view is the part of fetch_url's result that shows the body.
type view struct {
	ContentFamily      content.Family  `json:"content_family"`
	BytesTotal         *int64          `json:"bytes_total"`
	BytesRead          int             `json:"bytes_read"`
	BodyComplete       bool            `json:"body_complete"`
	Offset             int64           `json:"offset"`
	Truncated          bool            `json:"truncated"`
	NextOffset         *int64          `json:"next_offset"`
	Encoding           string          `json:"encoding"`
	BytesReturned      *int            `json:"bytes_returned"`
	SHA256Returned     *string         `json:"sha256_returned"`
	TextCharsTotal     *int64          `json:"text_chars_total"`
	TextExtraction     string          `json:"text_extraction"`
	Charset            *string         `json:"charset"`
	CharsetSource      *content.Source `json:"charset_source"`
	DecodeReplacements int             `json:"decode_replacements"`
	LikelyNeedsJS      bool            `json:"likely_needs_js"`
	Warnings           []string        `json:"warnings,omitempty"`
	Body               *string         `json:"body"`
	Text               *string         `json:"text"`
}

func (v *view) warn(format string, args ...any) {
	v.Warnings = append(v.Warnings, fmt.Sprintf(format, args...))
}

// viewer fills in a view.
type viewer struct {
	view
	body fetch.Body
	// start is the offset of the body's first byte, and more says that the origin has bytes after its last.
	start int64
	more  bool
	// charset has no name unless the body is text.
	charset  content.Charset
	maxBytes int64
}

// view returns the window of a response that the request asks for.
func (r *fetchURL) view(response *fetch.Response, plain *fetch.Plain, call fetch.Call) (view, error) {
	kind := content.Of(response)
	v := viewer{body: response.Body, maxBytes: r.maxBytes, view: view{
		ContentFamily: kind.Family(), BytesRead: len(response.Body.Bytes), BodyComplete: response.Body.Complete,
		Offset: r.offset, Encoding: "text", TextExtraction: "none", LikelyNeedsJS: orZero(plain).ScriptShell,
	}}
	v.place(response, call)
	if v.ContentFamily == content.FamilyText {
		v.charset = content.FindCharset(response.Headers["content-type"], kind.Kind, v.body)
		v.Charset, v.CharsetSource = &v.charset.Name, &v.charset.Source
	}
	if v.LikelyNeedsJS {
		v.warn("the page seems to need JavaScript, which this tool does not run; read_page and fetch_url_as_markdown do")
	}

	var err error
	switch {
	case call.Text && plain != nil && plain.Unreadable != "":
		v.TextExtraction = "failed"
		v.warn("no text could be extracted, so these are the bytes: %s", plain.Unreadable)
		err = v.showBytes()
	case call.Text && plain != nil:
		v.TextExtraction = string(kind.Kind)
		v.decode()
		err = v.showText(plain.Text)
	case r.format != formatText:
		err = v.showBytes()
	case v.ContentFamily == content.FamilyText:
		err = v.showText(string(v.decode()))
	default:
		v.warn("%s content has no text, so these are the bytes", v.ContentFamily)
		err = v.showBytes()
	}
	return v.view, err
}

// place works out which part of the whole the body is.
func (v *viewer) place(response *fetch.Response, call fetch.Call) {
	read := int64(v.BytesRead)
	switch {
	case v.BodyComplete:
		v.BytesTotal = &read
	case response.Status == http.StatusPartialContent:
		_, total, _ := strings.Cut(response.Headers["content-range"], "/")
		v.start, v.BytesTotal = call.RangeFrom, sizeOf(total)
		v.more = v.start+read < orZero(v.BytesTotal) || v.BytesTotal == nil && call.RangeBytes > 0 && read >= call.RangeBytes
	default:
		if v.more = true; response.Headers["content-encoding"] == "" {
			v.BytesTotal = sizeOf(response.Headers["content-length"])
		}
		v.warn(`only the first %d bytes were read, so there is no sha256; format "raw" pages on if the origin serves ranges`, read)
	}
}

func sizeOf(header string) *int64 {
	size, err := strconv.ParseInt(header, 10, 64)
	if err != nil || size < 0 {
		return nil
	}
	return &size
}

// decode returns the whole body as UTF-8, if it is text, and notes what that loses.
func (v *viewer) decode() (text []byte) {
	if v.charset.Name != "" {
		text, v.DecodeReplacements = v.charset.Decode(v.body)
	}
	return text
}

func (v *viewer) size(most int64, of string) int {
	if v.maxBytes > most {
		v.warn("max_bytes was clamped to %d, the most for %s", most, of)
	}
	return int(min(v.maxBytes, most))
}

func (v *viewer) showText(whole string) error {
	window, end, total := textWindow(whole, v.Offset, v.size(maxTextWindow, "text"))
	if v.Offset > total {
		return invalid("offset %d is past the end of the text, which has %d characters", v.Offset, total)
	}
	v.Text, v.TextCharsTotal, v.Truncated = &window, &total, end < total || v.more
	if end < total {
		v.NextOffset = &end
	}
	return nil
}

func (v *viewer) showBytes() error {
	from, bytes := v.Offset-v.start, v.body.Bytes
	switch {
	case v.more && from >= int64(len(bytes)):
		return invalid(`offset %d is past the bytes that were read; format "raw" pages on if the origin serves ranges`, v.Offset)
	case from > int64(len(bytes)):
		return invalid("offset %d is past the end of the body, which has %d bytes", v.Offset, v.start+int64(len(bytes)))
	}
	var window []byte
	var shown string
	if v.charset.Name == "" {
		window = bytes[from:min(len(bytes), int(from)+v.size(maxBase64Window, "base64"))]
		v.Encoding, shown = "base64", base64.StdEncoding.EncodeToString(window)
	} else {
		window, shown, v.DecodeReplacements = byteWindow(v.charset, bytes, v.more, int(from), v.size(maxTextWindow, "text"))
	}
	v.Body, v.BytesReturned, v.SHA256Returned = &shown, new(len(window)), new(jobs.HashOf(window).String())
	if v.Truncated = v.more || int(from)+len(window) < len(bytes); v.Truncated {
		v.NextOffset = new(v.Offset + int64(len(window)))
	}
	return nil
}
