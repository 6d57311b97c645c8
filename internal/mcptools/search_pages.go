package mcptools

import (
	"context"
	"reflect"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/operator"
)

var searchPagesTool = tool{
	name: "search_pages",
	description: "Full-text search of the pages fetched so far, best first. It does not search the web. " +
		"Pass a match's URL and version to read_page.",
	hints:      readsStore,
	newRequest: func() request { return new(searchPages) },
	output:     reflect.TypeFor[matches](),
}

type searchPages struct {
	ownTool
	query, site, batch string
	limit              int64
}

func (r *searchPages) params() []param {
	return []param{
		text("query", &r.query, `All words must match; "a phrase" and -word work`).required(),
		text("site", &r.site, "Such as example.org"),
		text("batch", &r.batch, ""),
		number("limit", &r.limit, span{byDefault: 10, least: 1}, ""),
	}
}

// maxMatches is about as many as a reply has room for.
const maxMatches = 50

// matches is the result of search_pages.
type matches struct {
	Matches []match `json:"matches"`
	Note    string  `json:"note,omitempty"`
}

type match struct {
	URL     string         `json:"url"`
	Version jobs.VersionID `json:"version"`
	Title   string         `json:"title"`
	Snippet string         `json:"snippet"`
}

func (r *searchPages) answer(ctx context.Context, s *Server) (reply, error) {
	query := fetchmill.Query{Text: r.query, Site: r.site, Batch: r.batch, PublicOnly: true, Limit: int(min(r.limit, maxMatches))}
	found, err := withClient(ctx, s, func(ctx context.Context, c *operator.Client) ([]match, error) { return findMatches(ctx, c, query) })
	var out matches
	if out.Matches = leading(found, roomIn(out)); len(found) == 0 {
		out.Note = "No fetched page has all of these words. Try fewer, or fetch pages first with read_page or submit_batch."
	}
	return jsonReply(out), err
}

func findMatches(ctx context.Context, c *operator.Client, query fetchmill.Query) ([]match, error) {
	if query.Batch != "" {
		if _, err := ownBatch(ctx, c, query.Batch); err != nil {
			return nil, err
		}
	}
	results, err := c.Search(ctx, query)
	if err != nil {
		return nil, err
	}
	hits := results.Matches
	urls := make([]jobs.URL, len(hits))
	for i, hit := range hits {
		urls[i] = hit.URL
	}
	versions, err := c.CurrentVersions(ctx, urls)
	found := make([]match, len(versions))
	for i, version := range versions {
		found[i] = match{clip(string(urls[i]), longestText), version, clip(hits[i].Title, longestTitle), clip(hits[i].Snippet, longestText)}
	}
	return found, err
}
