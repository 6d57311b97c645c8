package firecrawl

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

const defaultMapLimit, maxMapLimit = 5000, 100_000

type mapped struct {
	Success bool         `json:"success"`
	Links   []mappedLink `json:"links"`
	Warning string       `json:"warning,omitempty"`
	// Hints repeat the warning where the SDKs pass it on.
	Hints []string `json:"agent_hints,omitempty"`
}

type mappedLink struct {
	URL   jobs.URL `json:"url"`
	Title string   `json:"title,omitempty"`
}

func (s *Server) mapSite(r *http.Request) (none mapped, err error) {
	given, subdomains, timeout := discovery{limit: defaultMapLimit, ignoreQuery: true}, true, milliseconds(maxTimeout)
	var search string
	var place location
	known := given.members().with(members{"includeSubdomains": &subdomains, "timeout": &timeout, "search": &search, "location": &place})
	if _, err := known.read(r); err != nil {
		return none, err
	}
	request := operator.MapRequest{Options: s.Options, Sitemaps: given.sitemap != "skip", Limit: given.limit}
	request.Wanted = func(link fetch.Link) bool {
		text := strings.ToLower(string(link.URL) + " " + link.Text)
		return !slices.ContainsFunc(strings.Fields(strings.ToLower(search)), func(word string) bool { return !strings.Contains(text, word) })
	}
	place.applyTo(&request.Options)
	if request.Start, err = given.applyTo(&request.Options); err != nil {
		return none, err
	} else if given.limit > maxMapLimit {
		return none, badRequest("limit must be at most %d", maxMapLimit)
	}
	if request.Options.Scope = fetchmill.ScopeBelow; subdomains && request.Start.Path() == "/" {
		request.Options.Scope = fetchmill.ScopeSite
	}
	if err := request.Options.Check(); err != nil {
		return none, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), min(time.Duration(timeout), maxTimeout))
	defer cancel()
	found, err := s.Client.Map(ctx, request)
	if errors.Is(err, operator.ErrMapUnfinished) {
		// A list with a warning would pass for whole, since the SDKs drop that.
		return none, &problem{status: http.StatusRequestTimeout, Code: "MAP_TIMEOUT", Message: err.Error() + "; raise timeout, or lower limit"}
	} else if err != nil {
		return none, err
	}
	answer := mapped{Success: true, Links: make([]mappedLink, len(found.Links))}
	for i, link := range found.Links {
		answer.Links[i] = mappedLink{link.URL, link.Text}
	}
	if found.Gap != nil {
		answer.Warning = "The site may have more URLs: " + found.Gap.Error()
		answer.Hints = []string{answer.Warning}
	}
	return answer, nil
}
