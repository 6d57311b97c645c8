package api

import (
	"context"
	"iter"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/options"
	"github.com/fetchmill/fetchmill/jobs"
)

func (s *Server) addPages(v1 huma.API) {
	route(s, v1, "POST /v1/fetch", describe("fetch", "Fetch one URL ahead of all batches, and await its page"), s.fetch)
	route(s, v1, "GET /v1/pages", describe("listPages", "Read one stored page, or list them"), s.listPages)
	route(s, v1, "GET /v1/pages/diff", describe("diffPage", "Compare a page with an earlier version"), s.diff)
	route(s, v1, "DELETE /v1/pages", describe("deletePages", "Erase the pages that match every filter, with their history"), s.deletePages)
	route(s, v1, "DELETE /v1/blocks", describe("unblock", "Lift the blocks that a delete has set"), s.unblock)
	huma.Register(v1, huma.Operation{
		OperationID: "getBytes", Summary: "Get the bytes that the origin sent", Method: http.MethodGet, Path: "/v1/pages/raw",
		Responses: map[string]*huma.Response{"200": bytesOf("application/octet-stream")},
	}, s.raw)
	huma.Register(v1, huma.Operation{
		OperationID: "getScreenshot", Summary: "Get a page's screenshot, a PNG", Method: http.MethodGet, Path: "/v1/pages/screenshot",
		Responses: map[string]*huma.Response{"200": bytesOf("image/png")},
	}, s.screenshot)
}

// bytesOf describes an answer that is no JSON.
func bytesOf(mediaTypes ...string) *huma.Response {
	response := &huma.Response{Content: map[string]*huma.MediaType{}}
	for _, mediaType := range mediaTypes {
		response.Content[mediaType] = &huma.MediaType{Schema: &huma.Schema{Type: "string", Format: "binary"}}
	}
	return response
}

// FetchRequest asks for one URL.
type FetchRequest struct {
	URL     string       `json:"url"`
	Options FetchOptions `json:"options,omitzero"`
}

func (s *Server) fetch(ctx context.Context, in *body[FetchRequest]) (fetchmill.Page, error) {
	asked, err := s.within(options.Of(&in.Body.Options), s.Options)
	if err != nil {
		return fetchmill.Page{}, err
	}
	return s.Client.Fetch(ctx, in.Body.URL, &asked)
}

type pagesRequest struct {
	Paging
	URL          string    `query:"url" doc:"Only this page, or 404. It takes no other filter."`
	At           time.Time `query:"at" doc:"With url: what it said then."`
	Batch        string    `query:"batch" doc:"That batch's pages, in the versions that it last saw."`
	Site         string    `query:"site"`
	ChangedSince time.Time `query:"changed_since"`
}

func (s *Server) listPages(ctx context.Context, in *pagesRequest) (none List[fetchmill.Page], err error) {
	switch {
	case in.URL == "" && !in.At.IsZero():
		return none, jobs.BadOption("at", "needs a url")
	case in.URL != "" && (in.Batch+in.Site+in.Cursor != "" || !in.ChangedSince.IsZero()):
		return none, jobs.BadOption("url", "takes no other filter")
	case in.URL != "":
		page, err := s.Client.PageAsOf(ctx, in.URL, in.At)
		return List[fetchmill.Page]{Items: []fetchmill.Page{page.Row}}, err
	}
	return list(in.Paging, func(after string) iter.Seq2[fetchmill.Page, error] {
		return s.Client.Pages(ctx, fetchmill.PageFilter{Batch: in.Batch, Site: in.Site, ChangedSince: in.ChangedSince, After: after})
	}, func(p fetchmill.Page) (string, int) { return string(p.URL), len(p.Markdown) + len(p.Data) })
}

type pageRequest struct {
	URL string    `query:"url" required:"true"`
	At  time.Time `query:"at" doc:"The version of that moment."`
}

// Diff is a unified diff of Markdown, which is empty if nothing differs.
type Diff struct {
	Diff string `json:"diff"`
}

func (s *Server) diff(ctx context.Context, in *pageRequest) (Diff, error) {
	page, err := s.Client.PageAsOf(ctx, in.URL, in.At)
	if err != nil {
		return Diff{}, err
	}
	old, current, err := s.Client.ToCompare(ctx, page, !in.At.IsZero())
	return Diff{operator.Diff(old.Row, current.Row)}, err
}

// rawAnswer has no type of the origin's, so that no browser runs it.
type rawAnswer struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (s *Server) raw(ctx context.Context, in *pageRequest) (*rawAnswer, error) {
	page, err := s.Client.PageAsOf(ctx, in.URL, in.At)
	var response *fetch.Response
	if err == nil {
		response, err = s.Client.Store.Corpus.Response(ctx, page.Visit)
	}
	if err != nil {
		return nil, s.problem(ctx, err, http.MethodGet)
	}
	return &rawAnswer{"application/octet-stream", response.Body.Bytes}, nil
}

func (s *Server) screenshot(ctx context.Context, in *pageRequest) (*rawAnswer, error) {
	page, err := s.Client.PageAsOf(ctx, in.URL, in.At)
	var picture []byte
	if err == nil {
		picture, err = s.Client.Store.Corpus.Screenshot(ctx, page.Visit)
	}
	if err != nil {
		return nil, s.problem(ctx, err, http.MethodGet)
	}
	return &rawAnswer{"image/png", picture}, nil
}

// Targets are URLs, and a host with its subdomains.
type Targets struct {
	URLs []string `query:"url,explode"`
	Site string   `query:"site" doc:"A host, with its subdomains."`
}

type deleteRequest struct {
	Targets
	Batch  string `query:"batch"`
	Block  bool   `query:"block" doc:"Also refuse those URLs, or that site, from now on."`
	DryRun bool   `query:"dry_run"`
}

func (s *Server) deletePages(ctx context.Context, in *deleteRequest) (fetchmill.Deleted, error) {
	return s.Client.Delete(ctx, fetchmill.Deletion{URLs: in.URLs, Site: in.Site, Batch: in.Batch, Block: in.Block, DryRun: in.DryRun})
}

// Unblocked counts the blocks that were lifted.
type Unblocked struct {
	Blocks int64 `json:"blocks"`
}

func (s *Server) unblock(ctx context.Context, in *Targets) (Unblocked, error) {
	lifted, err := s.Client.Unblock(ctx, in.URLs, in.Site)
	return Unblocked{lifted}, err
}
