package tiers

import (
	"regexp"
	"strings"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/tiers/survey"
	"github.com/fetchmill/fetchmill/jobs"
)

// body is a response that has been identified and, if it is HTML, parsed once.
type body struct {
	*fetch.Response
	content.Type
	// document and survey are nil unless the body is HTML and parseErr is nil.
	document *extract.Document
	survey   *survey.Page
	parseErr error
}

func identify(response *fetch.Response) *body {
	return &body{Response: response, Type: content.Of(response)}
}

// selfClosed finds the elements that XHTML may leave empty, and that would swallow the rest of the page as HTML.
var selfClosed = regexp.MustCompile(`<(script|title|style|textarea|iframe|a)(\s[^<>]*)?/>`)

func (b *body) parse() {
	switch {
	case b.Rendering != nil:
		if b.Kind != content.HTML {
			b.Type = content.Declared("text/html")
		}
		b.document, b.parseErr = extract.Parse(b.Rendering.HTML, b.Rendering.URL)
	case b.MediaType == "application/xhtml+xml":
		b.document, b.parseErr = extract.Parse(selfClosed.ReplaceAll(b.text(), []byte("<$1$2></$1>")), b.URL)
	case b.Kind == content.HTML:
		b.document, b.parseErr = extract.Parse(b.text(), b.URL)
	}
	if b.document != nil {
		b.survey = survey.Of(b.document.Root())
	}
}

// text returns the body in UTF-8.
func (b *body) text() []byte {
	text, _ := content.FindCharset(b.Headers["content-type"], b.Kind, b.Body).Decode(b.Body)
	return text
}

// partial says what the response itself is known to lack, or "".
func (b *body) partial() jobs.PartialReason {
	switch {
	case !b.Body.Complete:
		return jobs.PartialCut
	case b.Rendering != nil:
		return b.Rendering.Partial
	default:
		return ""
	}
}

// refresh returns the location of a meta refresh that leads to another page, or "".
func (b *body) refresh() string {
	location := b.survey.Refresh(b.Headers["refresh"])
	if next, failure := b.document.Base().Resolve(location); failure != nil || next == b.URL {
		return "" // an app link or a reload: the reader stays
	}
	return location
}

// shorten puts text on one line of at most about so many bytes.
func shorten(text string, most int) string {
	text = strings.Join(strings.Fields(jobs.CleanText(text)), " ")
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
