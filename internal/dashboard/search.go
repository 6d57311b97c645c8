package dashboard

import (
	"context"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill"
)

const listedMatches, countedMatches = 30, 1000

type searchScreen struct {
	fetchmill.Results
	// From and To number the matches. Count is that of all, unless there are More.
	From, To, Count int64
	More            bool
	Pager           pager
	query           string
}

// Link leads to the stored page, at the passage that matched.
func (f searchScreen) Link(row int, m fetchmill.Match) string {
	return matchLink(f.query, int(f.From)-1+row, m)
}

// search shows the page itself for a URL. A word such as node.js is one only if something is known of it.
func (s *Server) search(ctx context.Context, r request) (_ screen, err error) {
	query, skipped := strings.TrimSpace(r.text("q")), r.number("skipped")
	found := searchScreen{query: query}
	shown := screen{Title: "Search", Query: query, Content: &found}
	if !strings.Contains(query, " ") {
		u, known, err := s.locate(ctx, query)
		if err != nil {
			return shown, err
		}
		if known || u != "" && strings.Contains(query, "://") {
			return shown, redirect(pageLink(u, fragmentOf(u, query)))
		}
	}
	found.Results, err = s.Client.Search(ctx, fetchmill.Query{Text: query, Any: true, Limit: listedMatches + 1, Offset: skipped})
	if err != nil {
		return shown, err
	}
	link := func(skipped int) string {
		return address("/search", "q", query, "skipped", strconv.Itoa(max(0, skipped)))
	}
	if skipped > 0 {
		found.Pager.Previous = link(skipped - listedMatches)
	}
	if found.Count = int64(skipped + len(found.Matches)); len(found.Matches) > listedMatches {
		found.Matches, found.Pager.Next = found.Matches[:listedMatches], link(skipped+listedMatches)
		most := skipped - skipped%countedMatches + countedMatches
		found.Count, err = s.Client.Store.Reports.CountMatches(ctx, query, most+1)
		found.Count, found.More = min(found.Count, int64(most)), found.Count > int64(most)
		if found.Meaning != nil && found.Meaning.Used && !found.More { // the count knows only words
			found.Count, found.More = max(found.Count-1, int64(skipped+listedMatches)), true
		}
	}
	found.From, found.To = int64(skipped+1), int64(skipped+len(found.Matches))
	return shown, err
}
