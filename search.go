package fetchmill

import (
	"cmp"
	"context"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/search"
)

// MaxMatches is the highest Limit, and the highest Offset, of a [Query].
const MaxMatches = 100_000

// Query asks for the stored pages that have some words.
type Query struct {
	// Text is words, "quoted phrases" and -unwanted words, in up to 1,000 bytes. With no word in it, nothing is found.
	Text string
	// Any also finds the pages that lack some of the words, which suits a question. Phrases and -unwanted words still bind.
	Any bool
	// Site is a domain, an IP address or a URL, and narrows the search to its whole [Site].
	Site string
	// Batch narrows the search to that batch's URLs.
	Batch string
	// PublicOnly leaves out the pages that were fetched with Options.Headers or a browser profile.
	PublicOnly bool
	// Limit is the most matches to return. The default is 10.
	Limit int
	// Offset is how many of the best matches to skip. The order is the same for each call while no page changes.
	Offset int
}

// Results are the answer to a [Query].
type Results struct {
	// Matches has the best first.
	Matches []Match `json:"matches"`
	// Incomplete says that stored pages still wait for a worker to index them, so matches may be missing.
	Incomplete bool `json:"incomplete,omitempty"`
}

// Match is a row of the SQL function search.
type Match struct {
	URL   URL    `json:"url"`
	Title string `json:"title"`
	// Rank is higher for a better match. It compares only within one search.
	Rank float32 `json:"rank"`
	// Snippet is one line of plain text from the best passage, with ** around the words that matched.
	Snippet string `json:"snippet"`
	// Section is that passage's heading path, as in "Settings > Memory". It is empty above the first heading.
	Section string `json:"section"`
	// Anchor is the URL with the fragment that opens nearest to the passage, or else the URL alone.
	Anchor string `json:"anchor"`
}

// Search finds stored pages by their words. It first indexes those that were stored a moment ago, if the database user may write.
func (c *Client) Search(ctx context.Context, q Query) (Results, error) {
	if q.Limit < 0 || q.Limit > MaxMatches {
		return Results{}, jobs.BadOption("limit", "must be from 1 to %d", MaxMatches)
	}
	if q.Offset < 0 || q.Offset > MaxMatches {
		return Results{}, jobs.BadOption("offset", "must be from 0 to %d", MaxMatches)
	}
	site, err := parseSite(q.Site)
	if err != nil {
		return Results{}, err
	}
	index := c.conn().Store().Index
	complete := index.CatchUp(ctx)
	rows, err := index.Search(ctx, search.Query{
		Text: q.Text, Any: q.Any, Site: site, Batch: q.Batch, PublicOnly: q.PublicOnly, Limit: cmp.Or(q.Limit, 10), Offset: q.Offset,
	})
	results := Results{Matches: make([]Match, len(rows)), Incomplete: !complete}
	for i, row := range rows {
		results.Matches[i] = Match(row)
	}
	return results, err
}
