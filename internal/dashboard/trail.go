package dashboard

import (
	"context"
	"errors"
	"strconv"

	"github.com/fetchmill/fetchmill"
)

// trail is the list that a reader came from: a search's matches, or else some jobs. Each link of a page's screen keeps it.
type trail struct {
	jobList
	Query string
	// hit is the page's place among the matches, from 0, and snippet what was shown of it there.
	hit     int
	snippet string
}

func trailOf(r request) trail {
	return trail{listOf(r), r.text("q"), r.number("hit"), r.text("snippet")}
}

func (t trail) address(path string, more ...string) string {
	if t.Query == "" {
		return t.jobList.address(path, more...)
	}
	return address(path, append(more, "q", t.Query, "hit", strconv.Itoa(t.hit), "snippet", t.snippet)...)
}

// Link leads back to the list.
func (t trail) Link() string {
	if t.Query == "" {
		return t.jobList.Link()
	}
	return address("/search", "q", t.Query, "skipped", strconv.Itoa(t.hit-t.hit%listedMatches))
}

// around returns the links to the neighbours of a page, whose job has this cursor.
func (t trail) around(cursor string) (p pager) {
	switch {
	case t.Query != "":
		p.Next = address("/next", "q", t.Query, "hit", strconv.Itoa(t.hit+1))
		if t.hit > 0 {
			p.Previous = address("/next", "q", t.Query, "hit", strconv.Itoa(t.hit-1))
		}
	case cursor != "":
		p.Previous, p.Next = t.address("/next", "before", cursor), t.address("/next", "after", cursor)
	}
	return p
}

// matchLink leads to a stored page, at the passage that matched.
func matchLink(query string, hit int, m fetchmill.Match) string {
	fragment := fragmentOf(m.URL, m.Anchor)
	link := trail{Query: query, hit: hit, snippet: m.Snippet}.address("/page", "url", string(m.URL), "anchor", fragment)
	if matchOf(m.Snippet).marked == "" {
		return link + anchorLink(fragment)
	}
	return link + "#match"
}

// next sends the reader to a neighbour in a list or, at its end, back to the list.
func (s *Server) next(ctx context.Context, r request) (screen, error) {
	t := trailOf(r)
	link, err := s.neighbour(ctx, t, r.text("before"), r.text("after"))
	if err != nil {
		return screen{}, err
	}
	if link == "" {
		t.hit = max(0, t.hit-1)
		link = t.Link()
	}
	return screen{}, redirect(link)
}

// neighbour returns no link at the end of the list.
func (s *Server) neighbour(ctx context.Context, t trail, before, after string) (link string, err error) {
	if t.Query != "" {
		found, err := s.Client.Search(ctx, fetchmill.Query{Text: t.Query, Any: true, Limit: 1, Offset: t.hit})
		if err != nil || len(found.Matches) == 0 {
			return "", err
		}
		return matchLink(t.Query, t.hit, found.Matches[0]), nil
	}
	if before != "" {
		u, err := s.Client.URLBefore(ctx, t.Batch, t.Filter, before)
		if errors.Is(err, fetchmill.ErrNotFound) {
			return "", nil
		}
		return t.PageLink(fetchmill.Job{URL: u}), err
	}
	filter := t.Filter
	filter.After = after
	for job, err := range s.Client.Jobs(ctx, t.Batch, filter) {
		if link = t.PageLink(job); link != "" || err != nil {
			return link, err
		}
	}
	return "", nil
}
