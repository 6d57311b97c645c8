package fetchmill

import (
	"cmp"
	"context"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/search"
)

// MaxMatches is the highest Limit of a [Query].
const MaxMatches = 100_000

// Query asks for the stored pages that have all of some words.
type Query struct {
	// Text is words, "quoted phrases" and -unwanted words, in up to 1,000 bytes. With no word in it, nothing is found.
	Text string
	// Site is a domain, an IP address or a URL, and narrows the search to its whole [Site].
	Site string
	// Batch narrows the search to that batch's URLs.
	Batch string
	// PublicOnly leaves out the pages that were fetched with Options.Headers or a browser profile.
	PublicOnly bool
	// Limit is the most matches to return. The default is 10.
	Limit int
}

// Results are the answer to a [Query].
type Results struct {
	// Matches has the best first.
	Matches []Match `json:"matches"`
}

// Match is a row of the SQL function search.
type Match struct {
	URL   URL    `json:"url"`
	Title string `json:"title"`
	// Rank is higher for a better match. It compares only within one search.
	Rank float32 `json:"rank"`
	// Snippet is one line of plain text, with ** around the words that matched.
	Snippet string `json:"snippet"`
}

// Search finds stored pages by their words. It first indexes those that were stored a moment ago, if the database user may write.
func (c *Client) Search(ctx context.Context, q Query) (Results, error) {
	if q.Limit < 0 || q.Limit > MaxMatches {
		return Results{}, jobs.BadOption("limit", "must be from 1 to %d", MaxMatches)
	}
	site, err := parseSite(q.Site)
	if err != nil {
		return Results{}, err
	}
	index := c.conn().Store().Index
	index.CatchUpIndex(ctx)
	rows, err := index.Search(ctx, search.Query{Text: q.Text, Site: site, Batch: q.Batch, PublicOnly: q.PublicOnly, Limit: cmp.Or(q.Limit, 10)})
	results := Results{Matches: make([]Match, len(rows))}
	for i, row := range rows {
		results.Matches[i] = Match(row)
	}
	return results, err
}
