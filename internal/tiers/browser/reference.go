package browser

import (
	"bytes"
	"html"

	"github.com/fetchmill/fetchmill/internal/extract/openapi"
)

const (
	// maxReferenceTries is how many of the answers to a page's scripts are examined for an OpenAPI document.
	maxReferenceTries = 12
	// A rendering ends with its OpenAPI document, in a comment, so that it is stored with the page.
	referenceStart, referenceEnd = "<!--fetchmill-openapi ", "-->"
)

// ReferenceIn returns the OpenAPI document that a rendered page is a view of, or nil.
func ReferenceIn(page []byte) []byte {
	start := bytes.LastIndex(page, []byte(referenceStart))
	if start < 0 || !bytes.HasSuffix(page[start+len(referenceStart):], []byte(referenceEnd)) {
		return nil
	}
	return []byte(html.UnescapeString(string(page[start+len(referenceStart) : len(page)-len(referenceEnd)])))
}

func withReference(page, document []byte) []byte {
	if document == nil {
		return page
	}
	return append(page, referenceStart+html.EscapeString(string(document))+referenceEnd...)
}

// findReference returns the OpenAPI document that the page has loaded and shows, or nil.
func (w *settler) findReference() []byte {
	if w.request.Options.NeedsHTML() {
		return nil
	}
	w.mu.Lock()
	answers := w.traffic.data
	w.mu.Unlock()
	page := w.allFrames()[0]
	candidates, _ := evaluate[[]string](w.probing, page, "probe.references()")
	for _, answer := range answers {
		if body, err := answer.body(w.probing); err == nil {
			candidates = append(candidates, string(body))
		}
	}
	for _, candidate := range candidates {
		if document := openapi.Parse([]byte(candidate)); document != nil {
			if text, _ := evaluate[string](w.probing, page, "probe.text()"); document.IsShownBy(text) {
				return []byte(candidate)
			}
		}
	}
	return nil
}
