package content

import (
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

// sniffLength is how much of a body decides what it is.
const sniffLength = 1024

var (
	htmlType  = Type{HTML, "text/html"}
	plainType = Type{PlainText, "text/plain"}
	pdfType   = Type{PDF, "application/pdf"}

	// htmlStart allows a declaration and comments before a tag that only HTML has.
	htmlStart = regexp.MustCompile(`(?is)^\x{feff}?\s*(<\?xml.*?>\s*|<!--.*?-->\s*)*` +
		`<(!doctype\s+html|html|head|body|meta|title|script|style|link|main|article|section|div|table|h1|p)[\s>]`)
	htmlDoctype = regexp.MustCompile(`(?i)^<!doctype\s+html`)
	xhtmlRoot   = regexp.MustCompile(`(?s)^\x{feff}?\s*(<[?!].*?>\s*)*<html\s[^>]*http://www\.w3\.org/1999/xhtml`)
)

// FeedStart is how much of a body IsFeed looks at.
const FeedStart = 4 << 10

var feedRoot = regexp.MustCompile(`(?s)^\x{feff}?\s*(<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^>]*>\s*)*` +
	`<(rss[\s>]|feed(>|\s[^>]*(?i:atom))|rdf:RDF\s[^>]*purl\.org/rss/)`)

// IsFeed reports whether a body starts as RSS or Atom does.
func IsFeed(body []byte) bool {
	head := body[:min(len(body), FeedStart)]
	hasRoot := bytes.Contains(head, []byte("<rss")) || bytes.Contains(head, []byte("<feed")) || bytes.Contains(head, []byte("<rdf:RDF"))
	return hasRoot && feedRoot.Match(head)
}

// Of says what a response's body is. A range from the middle of a file has only its header to go by.
func Of(response *fetch.Response) Type {
	contentType := response.Headers["content-type"]
	if response.Status == http.StatusPartialContent && !strings.HasPrefix(response.Headers["content-range"], "bytes 0-") {
		return Declared(contentType)
	}
	return Identify(contentType, response.Body.Bytes)
}

// Identify says what a body is. The Content-Type is believed unless it says nothing or the bytes belie it.
func Identify(contentType string, body []byte) Type {
	declared := Declared(contentType)
	head := body[:min(len(body), sniffLength)]
	switch {
	case declared.Kind == Media, len(body) == 0:
		return declared
	case isPDF(head, declared):
		return pdfType
	case declared.Family() == FamilyText:
		return checkText(declared, contentType, body)
	case isCleanText(head) && htmlStart.Match(head):
		return htmlType // an error or sign-in page in place of a download, or a page with no type
	}

	sniffed := Declared(mimetype.Detect(body).String())
	switch {
	case sniffed.Kind == Media && declared.MediaType == "" && isCleanText(head):
		return plainType
	case sniffed.Kind == Media:
		return sniffed
	case declared.MediaType == "application/vnd.ms-excel" && strings.HasSuffix(sniffed.MediaType, "xml"):
		return sniffed
	case declared.MediaType == "application/vnd.ms-excel" && sniffed.Kind == PlainText:
		return Type{PlainText, "text/csv"} // as Windows labels it
	case declared.Kind != Binary, sniffed.MediaType == "application/octet-stream" && declared.MediaType != "":
		return declared
	default:
		return sniffed
	}
}

// isPDF allows junk before the signature, as readers do, but not a text that merely quotes it.
func isPDF(head []byte, declared Type) bool {
	before, after, found := bytes.Cut(head, []byte("%PDF-"))
	switch {
	case !found:
		return false
	case declared.Family() == FamilyText:
		return len(bytes.TrimSpace(before)) == 0 && (!isCleanText(head) || bytes.Contains(after, []byte(" 0 obj")))
	default:
		return declared.Kind == PDF || len(bytes.TrimSpace(before)) == 0
	}
}

// checkText judges a body that claims to be text.
func checkText(declared Type, contentType string, body []byte) Type {
	head := body[:min(len(body), sniffLength)]
	if !isCleanText(head) && !isUTF16(contentType, head) {
		sniffed := Declared(mimetype.Detect(body).String())
		switch {
		case sniffed.Kind == Media, sniffed.Kind == Archive:
			return sniffed
		case isNoise(head):
			return Type{Binary, "application/octet-stream"}
		}
	}
	start := bytes.TrimLeft(head, " \t\r\n")
	switch {
	case declared.Kind == HTML && len(start) > 0 && (start[0] == '{' || start[0] == '[') && json.Valid(body):
		return Type{PlainText, "application/json"}
	case declared.Kind == HTML && IsFeed(body):
		return Type{PlainText, "application/xml"}
	case declared.Kind == Markdown && htmlDoctype.Match(start):
		return htmlType // from an origin that echoes Accept
	case strings.HasSuffix(declared.MediaType, "/xml") && xhtmlRoot.Match(head):
		return Type{HTML, "application/xhtml+xml"}
	default:
		return declared
	}
}

func isUTF16(contentType string, head []byte) bool {
	name, _ := fromBOM(head)
	if name == "" {
		name = fromParameter(contentType)
	}
	return strings.HasPrefix(name, "utf-16")
}

// isCleanText reports whether no magic number can be meant: there is no control byte, and the first character is UTF-8.
func isCleanText(head []byte) bool {
	first, _ := utf8.DecodeRune(head)
	return first != utf8.RuneError && countControls(head) == 0
}

// isNoise tells compressed or encrypted bytes, a tenth of which are controls, from text with a few strays.
func isNoise(head []byte) bool {
	controls, nuls := countControls(head), bytes.Count(head, []byte{0})
	return (controls-nuls > 2+len(head)/32 || nuls > len(head)/3) && !htmlStart.Match(head)
}

// countControls counts the "binary data bytes" of the WHATWG MIME sniffing standard.
func countControls(b []byte) int {
	n := 0
	for _, c := range b {
		if c < ' ' && c != '\t' && c != '\n' && c != '\f' && c != '\r' && c != 0x1b {
			n++
		}
	}
	return n
}
