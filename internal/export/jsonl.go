package export

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/outline"
)

// operation tells an index what to do with a record. A whole export has none.
type operation struct {
	Op string `json:"op,omitempty"`
}

// jsonLines writes a line for each page.
type jsonLines struct {
	out    *json.Encoder
	upsert operation
}

func newJSONLines(w io.Writer, incremental bool) jsonLines {
	lines := jsonLines{out: json.NewEncoder(w)}
	lines.out.SetEscapeHTML(false)
	if incremental {
		lines.upsert.Op = "upsert"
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
	}{l.upsert, page, page.PartialReason, page.KeptShare})
}

func (l jsonLines) delete(u jobs.URL) error {
	return l.out.Encode(struct {
		operation
		URL jobs.URL `json:"url"`
	}{operation{"delete"}, u})
}

func (jsonLines) finish() error { return nil }

// chunkLines writes a line for each chunk of each page.
type chunkLines struct {
	jsonLines
	size  int
	count *int
}

type chunkRecord struct {
	operation
	ID          string          `json:"id"`
	URL         jobs.URL        `json:"url"`
	Title       *string         `json:"title"`
	HeadingPath []string        `json:"heading_path"`
	Index       int             `json:"index"`
	Text        string          `json:"text"`
	Lang        *string         `json:"lang"`
	FetchedAt   time.Time       `json:"fetched_at"`
	Meta        json.RawMessage `json:"meta"`
}

func (l chunkLines) write(page operator.ExportedPage) error {
	repeats := map[string]int{}
	for i, chunk := range outline.Chunks(page.Markdown, l.size) {
		// Neither its place nor its headings are part of a chunk's id, so edits elsewhere leave that alone.
		id := digestOf(fmt.Sprintf("%s\n%d\n%s", page.URL, repeats[chunk.Text], chunk.Text))
		repeats[chunk.Text]++
		err := l.out.Encode(chunkRecord{
			operation: l.upsert, ID: hex.EncodeToString(id[:]), URL: page.URL, Title: page.Title,
			HeadingPath: append([]string{}, chunk.Path...), Index: i, Text: chunk.Text,
			Lang: page.Lang, FetchedAt: page.FetchedAt, Meta: page.Meta,
		})
		if err != nil {
			return err
		}
		*l.count++
	}
	return nil
}
