package mcptools

import (
	"context"
	"errors"
	"reflect"
	"strings"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

var searchPagesTool = tool{
	name: "search_pages",
	description: "Search the pages fetched so far, best first. It does not search the web. " +
		"Pass a match's anchor and version to read_page. With no query, it lists the batches and sites to search in.",
	hints:      readsStore,
	newRequest: func() request { return new(searchPages) },
	output:     reflect.TypeFor[matches](),
}

type searchPages struct {
	ownTool
	query, site, batch string
	limit, offset      int64
}

func (r *searchPages) params() []param {
	return []param{
		text("query", &r.query, `Words or a question; "a phrase" must match, and -word must not`),
		text("site", &r.site, "Such as example.org"),
		text("batch", &r.batch, ""),
		number("limit", &r.limit, span{byDefault: 10, least: 1}, ""),
		number("offset", &r.offset, span{}, ""),
	}
}

const (
	// maxMatches is about as many as a reply has room for.
	maxMatches = 50
	// listedSources is how many batches, and how many sites, one reply names.
	listedSources = 50
)

// matches is the result of search_pages.
type matches struct {
	Matches    []match           `json:"matches"`
	Batches    []operator.Source `json:"batches,omitempty"`
	Sites      []operator.Source `json:"sites,omitempty"`
	NextOffset int               `json:"next_offset,omitempty"`
	Note       string            `json:"note,omitempty"`
}

type match struct {
	URL     string       `json:"url"`
	Version jobs.Edition `json:"version"`
	Title   string       `json:"title"`
	Snippet string       `json:"snippet"`
	Section string       `json:"section,omitempty"`
	Anchor  string       `json:"anchor"`
}

func (r *searchPages) answer(ctx context.Context, s *Server) (reply, error) {
	find := r.findMatches
	if strings.TrimSpace(r.query) == "" {
		find = r.listSources
	}
	out, err := withClient(ctx, s, find)
	return jsonReply(out), err
}

func (r *searchPages) skipped() int { return int(min(r.offset, fetchmill.MaxMatches)) }

func (r *searchPages) listSources(ctx context.Context, c *operator.Client) (matches, error) {
	batches, sites, err := c.Store.Index.PublicSources(ctx, r.skipped(), listedSources+1)
	out := matches{
		Matches: []match{}, Batches: batches[:min(len(batches), listedSources)], Sites: sites[:min(len(sites), listedSources)],
		Note: "Give a query to search.",
	}
	if max(len(batches), len(sites)) > listedSources {
		out.NextOffset = r.skipped() + listedSources
	}
	return out, err
}

func (r *searchPages) findMatches(ctx context.Context, c *operator.Client) (out matches, err error) {
	if err := checkSearchable(ctx, c, r.batch); err != nil {
		return out, err
	}
	limit := int(min(r.limit, maxMatches))
	results, err := c.Search(ctx, fetchmill.Query{
		Text: r.query, Any: true, Site: r.site, Batch: r.batch, PublicOnly: true, Limit: limit + 1, Offset: r.skipped(),
	})
	if err != nil {
		return out, err
	}
	out.Note = results.Note()
	hits := results.Matches[:min(len(results.Matches), limit)]
	urls := make([]jobs.URL, len(hits))
	for i, hit := range hits {
		urls[i] = hit.URL
	}
	versions, err := c.Store.Corpus.PublicEditions(ctx, urls)
	found := make([]match, len(versions))
	for i, version := range versions {
		found[i] = match{
			URL: clip(string(urls[i]), longestText), Version: version, Title: clip(hits[i].Title, longestTitle),
			Snippet: clip(hits[i].Snippet, longestText), Section: clip(hits[i].Section, longestTitle), Anchor: clip(hits[i].Anchor, longestText),
		}
	}
	if out.Matches = leading(found, roomIn(out)); len(out.Matches) < len(results.Matches) {
		out.NextOffset = r.skipped() + len(out.Matches)
	}
	if out.Note == "" && len(found) == 0 && r.offset == 0 {
		out.Note = "No fetched page matches. Try other words, or fetch pages first with read_page or submit_batch."
	}
	return out, err
}

// checkSearchable treats a batch with credentials, or that of other agents' calls, as none, so that not even its name can be learnt.
func checkSearchable(ctx context.Context, c *operator.Client, name string) error {
	if name == "" {
		return nil
	}
	batch, err := c.Batch(ctx, name)
	if errors.Is(err, fetchmill.ErrNotFound) || err == nil && (batch.Source == fetchmill.SourceCalls || batch.Private) {
		return jobs.Fail(codeNotFound, "there is no batch %.200q to search; search_pages with no query lists them", name)
	}
	return err
}
