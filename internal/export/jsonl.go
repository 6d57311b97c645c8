package export

import (
	"encoding/json"
	"io"

	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// operation tells an index what to do with a record. A whole export has none.
type operation struct {
	Op string `json:"op,omitempty"`
}

const (
	opUpsert = "upsert"
	opDelete = "delete"
)

// jsonLines writes a line for each page or chunk.
type jsonLines struct {
	out    *json.Encoder
	upsert operation
}

func newJSONLines(w io.Writer, incremental bool) jsonLines {
	lines := jsonLines{out: json.NewEncoder(w)}
	lines.out.SetEscapeHTML(false)
	if incremental {
		lines.upsert.Op = opUpsert
	}
	return lines
}

func (l jsonLines) write(page operator.ExportedPage) error {
	return l.out.Encode(struct {
		operation
		operator.ExportedPage
		// These hide their namesakes in the page, so that they come last, after meta.
		PartialReason *jobs.PartialReason `json:"partial_reason"`
		KeptShare     *float32            `json:"kept_share"`
		Description   *string             `json:"description"`
		CanonicalURL  *jobs.URL           `json:"canonical_url"`
		Data          json.RawMessage     `json:"data"`
		Fields        json.RawMessage     `json:"fields"`
		Private       bool                `json:"private"`
	}{l.upsert, page, page.PartialReason, page.KeptShare, page.Description, page.CanonicalURL, page.Data, page.Fields, page.Private})
}

func (l jsonLines) writeChunk(c chunk) error {
	return l.out.Encode(struct {
		operation
		chunk
	}{l.upsert, c})
}

func (l jsonLines) delete(u jobs.URL) error {
	return l.out.Encode(struct {
		operation
		URL jobs.URL `json:"url"`
	}{operation{opDelete}, u})
}

func (jsonLines) finish() error { return nil }
