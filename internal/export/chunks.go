package export

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/outline"
	"github.com/fetchmill/fetchmill/jobs"
)

// chunk is a record of the chunks format.
type chunk struct {
	ID          string          `json:"id"`
	URL         jobs.URL        `json:"url"`
	Title       *string         `json:"title"`
	HeadingPath []string        `json:"heading_path"`
	Index       int32           `json:"index"`
	Text        string          `json:"text"`
	Lang        *string         `json:"lang"`
	FetchedAt   time.Time       `json:"fetched_at"`
	Meta        json.RawMessage `json:"meta"`
	Anchor      string          `json:"anchor"`
	Page        *int32          `json:"page"`
	Fields      json.RawMessage `json:"fields"`
	Private     bool            `json:"private"`
}

// A chunkEncoder writes chunks as JSON Lines or as Parquet.
type chunkEncoder interface {
	delete(jobs.URL) error
	writeChunk(chunk) error
	finish() error
}

// chunkFile cuts each page into chunks, and counts them.
type chunkFile struct {
	chunkEncoder
	sizes outline.Sizes
	count *int
}

func (f chunkFile) write(page operator.ExportedPage) error {
	repeats := map[string]int{}
	for i, piece := range outline.Chunks(page.Markdown, page.Anchors, outline.PagesOf(page.ContentType, page.Anchors), f.sizes) {
		// Neither its place nor its headings are part of a chunk's id, so edits elsewhere leave that alone.
		id := digestOf(fmt.Sprintf("%s\n%d\n%s", page.URL, repeats[piece.Text], piece.Text))
		repeats[piece.Text]++
		record := chunk{
			ID: hex.EncodeToString(id[:]), URL: page.URL, Title: page.Title,
			HeadingPath: append([]string{}, piece.Path...), Index: int32(i), Text: piece.Text,
			Lang: page.Lang, FetchedAt: page.FetchedAt, Meta: page.Meta, Anchor: page.URL.At(piece.Fragment),
			Fields: page.Fields, Private: page.Private,
		}
		if piece.Page > 0 {
			record.Page = new(int32(piece.Page))
		}
		if err := f.writeChunk(record); err != nil {
			return err
		}
		*f.count++
	}
	return nil
}
