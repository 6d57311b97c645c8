package export

import (
	"encoding/json"
	"io"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/fetchmill/fetchmill/internal/operator"
)

// rowGroupBytes bounds the Markdown in a row group, which is held in memory until it is whole.
const rowGroupBytes = 64 << 20

type parquetRow struct {
	URL            string     `parquet:"url"`
	FinalURL       string     `parquet:"final_url"`
	Site           string     `parquet:"site,dict"`
	Status         int32      `parquet:"status"`
	Tier           string     `parquet:"tier,dict"`
	ContentType    string     `parquet:"content_type,dict"`
	Title          *string    `parquet:"title"`
	Author         *string    `parquet:"author"`
	PublishedAt    *time.Time `parquet:"published_at,timestamp(microsecond)"`
	Lang           *string    `parquet:"lang"`
	Markdown       string     `parquet:"markdown"`
	SHA256         *string    `parquet:"sha256"`
	MarkdownSHA256 string     `parquet:"markdown_sha256"`
	Bytes          int32      `parquet:"bytes"`
	BodyComplete   bool       `parquet:"body_complete"`
	Partial        bool       `parquet:"partial"`
	Headers        *string    `parquet:"headers"`
	Redirects      *string    `parquet:"redirects"`
	Signals        *string    `parquet:"signals"`
	FetchedAt      time.Time  `parquet:"fetched_at,timestamp(microsecond)"`
	ChangedAt      time.Time  `parquet:"changed_at,timestamp(microsecond)"`
	Meta           *string    `parquet:"meta"`
	PartialReason  *string    `parquet:"partial_reason"`
	KeptShare      *float32   `parquet:"kept_share"`
}

type parquetFile struct {
	out     *parquet.GenericWriter[parquetRow]
	pending int
}

// newParquetFile keeps to the page version and the encodings that every reader knows.
func newParquetFile(w io.Writer) *parquetFile {
	return &parquetFile{out: parquet.NewGenericWriter[parquetRow](w,
		parquet.Compression(&parquet.Zstd), parquet.DataPageVersion(1), parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
		parquet.MaxRowsPerRowGroup(100_000), parquet.SkipPageBounds("markdown"), parquet.SkipPageStatistics("markdown"))}
}

func (f *parquetFile) write(p operator.ExportedPage) error {
	_, err := f.out.Write([]parquetRow{{
		URL: string(p.URL), FinalURL: string(p.FinalURL), Site: string(p.Site), Status: int32(p.Status), Tier: string(p.Tier),
		ContentType: p.ContentType, Title: p.Title, Author: p.Author, PublishedAt: p.PublishedAt, Lang: p.Lang,
		Markdown: p.Markdown, SHA256: p.SHA256, MarkdownSHA256: p.MarkdownSHA256,
		Bytes: int32(p.Bytes), BodyComplete: p.BodyComplete, Partial: p.Partial,
		Headers: jsonText(p.Headers), Redirects: jsonText(p.Redirects), Signals: jsonText(p.Signals),
		FetchedAt: p.FetchedAt, ChangedAt: p.ChangedAt, Meta: jsonText(p.Meta),
		PartialReason: (*string)(p.PartialReason), KeptShare: p.KeptShare,
	}})
	if f.pending += len(p.Markdown); err != nil || f.pending < rowGroupBytes {
		return err
	}
	f.pending = 0
	return f.out.Flush()
}

func (f *parquetFile) finish() error { return f.out.Close() }

func jsonText(value json.RawMessage) *string {
	if value == nil {
		return nil
	}
	return new(string(value))
}
