package export

import (
	"encoding/json"
	"io"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// rowGroupBytes bounds the text in a row group, which is held in memory until it is whole.
const rowGroupBytes = 64 << 20

type parquetPage struct {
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
	Description    *string    `parquet:"description"`
	CanonicalURL   *string    `parquet:"canonical_url"`
	Data           *string    `parquet:"data"`
	Fields         *string    `parquet:"fields"`
	Private        bool       `parquet:"private"`
}

// parquetChange is a row of an incremental export. A delete has only its URL.
type parquetChange struct {
	parquetPage
	Op string `parquet:"op"`
}

// parquetFile writes rows of one type.
type parquetFile[Row any] struct {
	out *parquet.GenericWriter[Row]
	// pending counts the bytes of text in the open row group.
	pending int
}

// newParquetFile keeps to the page version and the encodings that every reader knows. The text column gets no statistics.
func newParquetFile[Row any](w io.Writer, textColumn string) *parquetFile[Row] {
	return &parquetFile[Row]{out: parquet.NewGenericWriter[Row](w,
		parquet.Compression(&parquet.Zstd), parquet.DataPageVersion(1), parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
		parquet.MaxRowsPerRowGroup(100_000), parquet.SkipPageBounds(textColumn), parquet.SkipPageStatistics(textColumn))}
}

func (f *parquetFile[Row]) add(row Row, textBytes int) error {
	_, err := f.out.Write([]Row{row})
	if f.pending += textBytes; err != nil || f.pending < rowGroupBytes {
		return err
	}
	f.pending = 0
	return f.out.Flush()
}

func (f *parquetFile[Row]) finish() error { return f.out.Close() }

type parquetPages struct{ *parquetFile[parquetPage] }

func (f parquetPages) write(p operator.ExportedPage) error { return f.add(parquetPageOf(p)) }

// delete has nothing to say, since a whole export starts from nothing.
func (parquetPages) delete(jobs.URL) error { return nil }

type parquetChanges struct{ *parquetFile[parquetChange] }

func (f parquetChanges) write(p operator.ExportedPage) error {
	row, textBytes := parquetPageOf(p)
	return f.add(parquetChange{row, opUpsert}, textBytes)
}

func (f parquetChanges) delete(u jobs.URL) error {
	return f.add(parquetChange{parquetPage{URL: string(u), FetchedAt: time.Unix(0, 0), ChangedAt: time.Unix(0, 0)}, opDelete}, len(u))
}

func parquetPageOf(p operator.ExportedPage) (row parquetPage, textBytes int) {
	return parquetPage{
		URL: string(p.URL), FinalURL: string(p.FinalURL), Site: string(p.Site), Status: int32(p.Status), Tier: string(p.Tier),
		ContentType: p.ContentType, Title: p.Title, Author: p.Author, PublishedAt: p.PublishedAt, Lang: p.Lang,
		Markdown: p.Markdown, SHA256: p.SHA256, MarkdownSHA256: p.MarkdownSHA256,
		Bytes: int32(p.Bytes), BodyComplete: p.BodyComplete, Partial: p.Partial,
		Headers: jsonText(p.Headers), Redirects: jsonText(p.Redirects), Signals: jsonText(p.Signals),
		FetchedAt: p.FetchedAt, ChangedAt: p.ChangedAt, Meta: jsonText(p.Meta),
		PartialReason: (*string)(p.PartialReason), KeptShare: p.KeptShare,
		Description: p.Description, CanonicalURL: (*string)(p.CanonicalURL), Data: jsonText(p.Data), Fields: jsonText(p.Fields),
		Private: p.Private,
	}, len(p.Markdown) + len(p.Data) + len(p.Fields)
}

type parquetChunk struct {
	ID          string    `parquet:"id"`
	URL         string    `parquet:"url,dict"`
	Title       *string   `parquet:"title"`
	HeadingPath []string  `parquet:"heading_path,list"`
	Index       int32     `parquet:"index"`
	Text        string    `parquet:"text"`
	Lang        *string   `parquet:"lang"`
	FetchedAt   time.Time `parquet:"fetched_at,timestamp(microsecond)"`
	Meta        *string   `parquet:"meta"`
	Anchor      string    `parquet:"anchor"`
	Page        *int32    `parquet:"page"`
	Fields      *string   `parquet:"fields"`
	// Op is null in an export of everything. A delete has only its URL.
	Op      *string `parquet:"op"`
	Private bool    `parquet:"private"`
}

type parquetChunks struct {
	*parquetFile[parquetChunk]
	op *string
}

func newParquetChunks(w io.Writer, incremental bool) parquetChunks {
	chunks := parquetChunks{parquetFile: newParquetFile[parquetChunk](w, "text")}
	if incremental {
		chunks.op = new(opUpsert)
	}
	return chunks
}

func (f parquetChunks) writeChunk(c chunk) error {
	return f.add(parquetChunk{
		ID: c.ID, URL: string(c.URL), Title: c.Title, HeadingPath: c.HeadingPath, Index: c.Index, Text: c.Text, Lang: c.Lang,
		FetchedAt: c.FetchedAt, Meta: jsonText(c.Meta), Anchor: c.Anchor, Page: c.Page, Fields: jsonText(c.Fields),
		Op: f.op, Private: c.Private,
	}, len(c.Text)+len(c.Meta)+len(c.Fields))
}

func (f parquetChunks) delete(u jobs.URL) error {
	return f.add(parquetChunk{URL: string(u), FetchedAt: time.Unix(0, 0), Op: new(opDelete)}, len(u))
}

func jsonText(value json.RawMessage) *string {
	if value == nil {
		return nil
	}
	return new(string(value))
}
