// Package export writes the corpus out: as JSON Lines, Parquet, WARC, chunks or a folder of Markdown.
// It streams, and a file or folder gets nothing until the export has succeeded.
package export

import (
	"context"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/outline"
	"github.com/fetchmill/fetchmill/jobs"
)

// Format names what an export writes.
type Format string

// The formats.
const (
	JSONL    Format = "jsonl"
	Parquet  Format = "parquet"
	WARC     Format = "warc"
	Markdown Format = "markdown"
	Chunks   Format = "chunks"
)

const (
	minChunkSize = 16
	// fewWords is the length, in characters, below which a text is of no use as a chunk of its own.
	fewWords = 100
)

// Options say what to export, and how.
type Options struct {
	// Format is empty for the one that the name of Out suggests.
	Format Format
	// Out is a file, which is gzipped if it ends in .gz, or the folder of Markdown. Empty and "-" mean standard output.
	Out string
	// ChunkSize is the most characters in a chunk.
	ChunkSize int
	// ChunkOverlap is the most characters that a chunk repeats of the previous one in its section.
	ChunkOverlap int
	Links        Links

	// Batch takes only this batch's pages, in the versions that it last saw.
	Batch string
	// Site takes only the pages of these hosts and their subdomains.
	Site []Host
	// ChangedSince takes only what came, changed or went after this time.
	ChangedSince time.Time
	// Where is an SQL condition on the columns of pages, and meta.
	Where string
	// DropDuplicates keeps, of pages with the same Markdown, the canonical one, or else the one that has had it longest.
	DropDuplicates bool
	// DropOptedOut drops the pages whose signals opt out of AI use.
	DropOptedOut bool

	// OnLost, if set, is called for each page of a WARC whose bytes the bucket has lost.
	OnLost func(jobs.URL, error)
}

// Host is a site or host name in WHATWG form. A user may write it as a URL.
type Host string

// UnmarshalText implements encoding.TextUnmarshaler.
func (h *Host) UnmarshalText(text []byte) error {
	u, err := jobs.ParseHost(string(text))
	if err != nil {
		return err
	}
	*h = Host(u.Authority())
	return nil
}

// ChosenFormat is Format, or else what the name of Out suggests.
func (o Options) ChosenFormat() Format {
	switch ext := o.extension(); {
	case o.Format != "":
		return o.Format
	case ext == ".parquet", ext == ".warc":
		return Format(ext[1:])
	case strings.HasSuffix(o.Out, "/"):
		return Markdown
	default:
		return JSONL
	}
}

// IsMisnamed reports whether the name of Out promises Parquet or WARC, and Format overrules it.
func (o Options) IsMisnamed() bool {
	ext := o.extension()
	return ext == ".parquet" && !o.isParquet() || ext == ".warc" && o.ChosenFormat() != WARC
}

func (o Options) extension() string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(o.Out), ".gz"))
}

func (o Options) isParquet() bool {
	return o.ChosenFormat() == Parquet || o.Format == Chunks && o.extension() == ".parquet"
}

// ToStdout reports whether the export goes to standard output.
func (o Options) ToStdout() bool { return o.Out == "" || o.Out == "-" }

func (o Options) zipped() bool { return strings.EqualFold(filepath.Ext(o.Out), ".gz") }

// Check returns a jobs.OptionError for the first option that is invalid.
func (o Options) Check() error {
	switch {
	case o.ChosenFormat() == Markdown && o.ToStdout():
		return jobs.BadOption("out", "must name the folder that the markdown format writes")
	case o.isParquet() && o.zipped():
		return jobs.BadOption("out", "must not end in .gz: Parquet is compressed inside, and its readers cannot open a .gz file")
	case o.ChunkSize < minChunkSize:
		return jobs.BadOption("chunk-size", "must be at least %d", minChunkSize)
	case o.ChunkOverlap != 0 && o.Format != Chunks:
		return jobs.BadOption("chunk-overlap", "applies only to the chunks format")
	case o.ChunkOverlap < 0 || o.ChunkOverlap > o.ChunkSize/2:
		return jobs.BadOption("chunk-overlap", "must be from 0 to %d, which is half of the chunk size", o.ChunkSize/2)
	}
	return jobs.CheckFilter("links", o.Links, KeepLinks, LinkText)
}

// Summary counts what an export wrote.
type Summary struct {
	Pages, Chunks, Deleted, Duplicates int
	// WithoutBytes counts the pages of a WARC whose responses are no longer stored.
	WithoutBytes int
	// Lost counts, apart from those, the pages whose responses the bucket has lost.
	Lost int
	// Watermark is the ChangedSince of an export that is to follow on from this one.
	Watermark time.Time
}

// An encoder writes pages in one format.
type encoder interface {
	write(operator.ExportedPage) error
	// delete says that a URL's records are void. All deletes come before the first page.
	delete(jobs.URL) error
	// finish is called only after the last page of an export that has not failed.
	finish() error
}

// Run exports to o.Out, or to stdout.
func Run(ctx context.Context, client *operator.Client, o Options, stdout io.Writer) (Summary, error) {
	e, err := Open(ctx, client, o)
	if err != nil {
		return Summary{}, err
	}
	return e.Run(ctx, stdout)
}

// Watermark is that of the Summary.
func (e *Stream) Watermark() time.Time { return e.summary.Watermark }

// Run writes the export to its Out, or to stdout.
func (e *Stream) Run(ctx context.Context, stdout io.Writer) (_ Summary, err error) {
	if e.ChosenFormat() == Markdown {
		err = intoFolder(e.Out, func(f *folder) error { return e.run(ctx, f) })
	} else {
		err = intoFile(e.Options, stdout, func(w io.Writer) error { return e.run(ctx, e.newEncoder(ctx, w)) })
	}
	return e.summary, err
}

func (e *Stream) noteLost(page jobs.URL, err error) {
	e.summary.Lost++
	if e.OnLost != nil {
		e.OnLost(page, err)
	}
}

func (e *Stream) newEncoder(ctx context.Context, w io.Writer) encoder {
	lines := newJSONLines(w, e.incremental())
	switch e.ChosenFormat() {
	case Parquet:
		if e.incremental() {
			return parquetChanges{newParquetFile[parquetChange](w, "markdown")}
		}
		return parquetPages{newParquetFile[parquetPage](w, "markdown")}
	case WARC:
		response := func(visit operator.VisitID) (*fetch.Response, error) {
			return e.client.Store.Corpus.Response(ctx, visit)
		}
		return &warcFile{out: w, response: response, withoutBytes: &e.summary.WithoutBytes, onLost: e.noteLost}
	case Chunks:
		chunks := chunkFile{lines, outline.Sizes{Max: e.ChunkSize, Min: fewWords, Overlap: e.ChunkOverlap}, &e.summary.Chunks}
		if e.isParquet() {
			chunks.chunkEncoder = newParquetChunks(w, e.incremental())
		}
		return chunks
	default:
		return lines
	}
}
