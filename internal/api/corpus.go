package api

import (
	"context"
	"iter"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/export"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/options"
	"github.com/fetchmill/fetchmill/jobs"
)

const watermarkHeader = "Fetchmill-Watermark"

var exportTypes = map[export.Format]string{
	export.JSONL: "application/x-ndjson", export.Chunks: "application/x-ndjson",
	export.Parquet: "application/vnd.apache.parquet", export.WARC: "application/warc",
}

func (s *Server) addCorpus(v1 huma.API) {
	route(s, v1, "GET /v1/search", describe("search", "Find pages by their words and meaning, best first"), s.search)
	route(s, v1, "POST /v1/reextract", describe("reextract", "Extract stored pages again, with no request"), s.reextract)

	stream := bytesOf(slices.Collect(maps.Values(exportTypes))...)
	stream.Description = "The export. If it fails midway, the connection is cut before the end of the body."
	stream.Headers = map[string]*huma.Param{
		watermarkHeader: {Description: "The changed_since of the next export.", Schema: &huma.Schema{Type: "string"}},
	}
	huma.Register(v1, huma.Operation{
		OperationID: "export", Summary: "Stream an export", Method: http.MethodGet, Path: "/v1/export",
		Responses: map[string]*huma.Response{"200": stream},
	}, s.export)
}

type searchRequest struct {
	Query  string `query:"q" required:"true" doc:"Words, \"a phrase\" and -unwanted words."`
	Match  string `query:"match" enum:"all,any" default:"all" doc:"With any, meaning counts too if the corpus has an embeddings server."`
	Copies bool   `query:"copies" doc:"Show each of the pages that have the same Markdown."`
	Site   string `query:"site"`
	Batch  string `query:"batch"`
	Cursor string `query:"cursor" doc:"The next_cursor of the part before."`
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" default:"10"`
}

// Matches are one part of a search's results.
type Matches struct {
	List[fetchmill.Match]
	Incomplete bool               `json:"incomplete" doc:"Pages are still being indexed, so matches may be missing."`
	Meaning    *fetchmill.Meaning `json:"meaning,omitempty" doc:"How far meaning has counted, if the corpus has an embeddings server."`
	Note       string             `json:"note,omitempty" doc:"What the search has lacked, for a person to read."`
}

func (s *Server) search(ctx context.Context, in *searchRequest) (out Matches, err error) {
	query := fetchmill.Query{Text: in.Query, Any: in.Match == "any", Copies: in.Copies, Site: in.Site, Batch: in.Batch, Limit: in.Limit + 1}
	out.List, err = list(Paging{in.Cursor, in.Limit}, func(after string) iter.Seq2[fetchmill.Match, error] {
		return func(yield func(fetchmill.Match, error) bool) {
			query.Offset, _ = strconv.Atoi(after) // the first part has none
			results, err := s.Client.Search(ctx, query)
			out.Incomplete, out.Meaning, out.Note = results.Incomplete, results.Meaning, results.Note()
			if err != nil {
				yield(fetchmill.Match{}, err)
			}
			for _, match := range results.Matches {
				if !yield(match, nil) {
					return
				}
			}
		}
	}, func(fetchmill.Match) (string, int) {
		query.Offset++
		return strconv.Itoa(query.Offset), 0
	})
	return out, err
}

// Reextraction says which pages to extract again. With no filter it takes all.
type Reextraction struct {
	URLs     []string          `json:"urls,omitempty"`
	Site     string            `json:"site,omitempty"`
	Batch    string            `json:"batch,omitempty"`
	Outdated bool              `json:"outdated,omitempty" doc:"Only what an older extractor wrote."`
	History  bool              `json:"history,omitempty" doc:"Earlier versions too."`
	Options  *ReextractOptions `json:"options,omitempty" doc:"If given, these replace the settings that each page has."`
}

// ReextractOptions choose a page's content.
type ReextractOptions struct {
	Extractor fetchmill.Extractor `json:"extractor,omitempty" enum:"auto,trafilatura,full" default:"auto"`
	Selector  string              `json:"selector,omitempty"`
	Drop      string              `json:"drop,omitempty"`
	Comments  bool                `json:"comments,omitempty"`
}

func (s *Server) reextract(ctx context.Context, in *body[Reextraction]) (none operator.ReextractCounts, err error) {
	r := operator.Reextraction{Batch: in.Body.Batch, Outdated: in.Body.Outdated, History: in.Body.History}
	for _, input := range in.Body.URLs {
		u, failure := jobs.ParseURL(input)
		if failure != nil {
			return none, jobs.BadOption("url", "is invalid: %s", failure.Message)
		}
		r.URLs = append(r.URLs, u)
	}
	if in.Body.Site != "" {
		host, err := jobs.ParseHost(in.Body.Site)
		if err != nil {
			return none, jobs.BadOption("site", "must be a domain such as example.org")
		}
		r.Site = host.Site()
	}
	if given := in.Body.Options; given != nil {
		asked := s.Options
		asked.Extraction = jobs.Extraction(*given)
		if err := asked.Check(); err != nil {
			return none, err
		}
		r.Extraction = options.Whole(asked)
	}
	return s.Reextract(ctx, r)
}

type exportRequest struct {
	Format         export.Format `query:"format" enum:"jsonl,chunks,parquet,warc" default:"jsonl"`
	Batch          string        `query:"batch"`
	Sites          []string      `query:"site,explode" doc:"Hosts, each with its subdomains."`
	ChangedSince   time.Time     `query:"changed_since" doc:"Only what came, changed or went after this time."`
	DropDuplicates bool          `query:"drop_duplicates"`
	DropOptedOut   bool          `query:"drop_opted_out"`
	Links          export.Links  `query:"links" enum:"keep,text" default:"keep"`
	ChunkSize      int           `query:"chunk_size" default:"2000"`
	ChunkOverlap   int           `query:"chunk_overlap"`
}

func (s *Server) export(ctx context.Context, in *exportRequest) (*huma.StreamResponse, error) {
	options := export.Options{
		Format: in.Format, Batch: in.Batch, Site: make([]export.Host, len(in.Sites)), ChangedSince: in.ChangedSince, Links: in.Links,
		DropDuplicates: in.DropDuplicates, DropOptedOut: in.DropOptedOut, ChunkSize: in.ChunkSize, ChunkOverlap: in.ChunkOverlap,
		OnLost: func(page jobs.URL, err error) { s.Log.Warn("a WARC lacks a response", "url", page, "error", err) },
	}
	err := options.Check()
	for i, site := range in.Sites {
		if options.Site[i].UnmarshalText([]byte(site)) != nil {
			err = jobs.BadOption("site", "must be a host such as example.org")
		}
	}
	var stream *export.Stream
	if err == nil {
		stream, err = export.Open(ctx, s.Client, options)
	}
	if err != nil {
		return nil, s.problem(ctx, err, http.MethodGet)
	}
	return &huma.StreamResponse{Body: func(answer huma.Context) {
		_, w := humago.Unwrap(answer)
		w.Header().Set("Content-Type", exportTypes[in.Format])
		w.Header().Set(watermarkHeader, stream.Watermark().UTC().Format(time.RFC3339Nano))
		if _, err := stream.Run(ctx, w); err != nil {
			if ctx.Err() == nil {
				s.Log.Warn("an export failed midway", "error", err)
			}
			panic(http.ErrAbortHandler) // a body that ended well would pass for the whole export
		}
	}}, nil
}
