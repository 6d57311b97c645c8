package fetchmill

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/fetchmill/fetchmill/internal/store/search"
	"github.com/fetchmill/fetchmill/jobs"
)

// MaxMatches is the highest Limit, and the highest Offset, of a [Query].
const MaxMatches = 100_000

// Query asks for the stored pages that have some words.
type Query struct {
	// Text is words, "quoted phrases" and -unwanted words, in up to 10,000 bytes. With no word in it, nothing is found.
	Text string
	// Any also finds the pages that lack some of the words, which suits a question. Phrases and -unwanted words still bind.
	// If the corpus has an embeddings server, Text is sent there, with the key in FETCHMILL_EMBED_KEY, and meaning counts too.
	Any bool
	// Copies gives a place to each of the pages that have the same Markdown. Otherwise only the best of them has one.
	Copies bool
	// Site is a domain, an IP address or a URL, and narrows the search to its whole [Site].
	Site string
	// Batch narrows the search to that batch's URLs.
	Batch string
	// PublicOnly leaves out the pages that were fetched with credentials: headers, cookies, a sign-in or a browser profile.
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
	// Meaning is nil unless the query has Any, and the corpus an embeddings server.
	Meaning *Meaning `json:"meaning,omitempty"`
}

// Meaning says how far a search has ranked by meaning.
type Meaning struct {
	// Used is false if words alone gave the ranks.
	Used bool `json:"used"`
	// Waiting counts the pages that are not yet embedded. Pages counts all, but only while some wait.
	Waiting int64 `json:"waiting,omitempty"`
	Pages   int64 `json:"pages,omitempty"`
	// Fault says why the embeddings server could not be used. It names that server, and so stays out of JSON.
	Fault string `json:"-"`
}

// Note tells a user, in whole sentences, what the search has lacked. It is empty if that is nothing.
func (r Results) Note() string {
	var notes []string
	if r.Incomplete {
		notes = append(notes, "Pages are still being indexed, so matches may be missing.")
	}
	switch m := r.Meaning; {
	case m == nil:
	case m.Fault != "":
		notes = append(notes, "The embeddings server has failed, so matches are ranked by words alone.")
	case m.Waiting > 0:
		notes = append(notes, fmt.Sprintf("%d of %d pages are embedded so far; the others are found by words alone.", m.Pages-m.Waiting, m.Pages))
	}
	return strings.Join(notes, " ")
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

// Search finds stored pages by their words and, with Any, by their meaning.
// It first indexes those that were stored a moment ago, if the database user may write.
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
	rows, meaning, err := index.Search(ctx, search.Query{
		Text: q.Text, Any: q.Any, Site: site, Batch: q.Batch, PublicOnly: q.PublicOnly, Copies: q.Copies,
		Limit: cmp.Or(q.Limit, 10), Offset: q.Offset,
	})
	results := Results{Matches: make([]Match, len(rows)), Incomplete: !complete, Meaning: (*Meaning)(meaning)}
	for i, row := range rows {
		results.Matches[i] = Match(row)
	}
	return results, err
}
