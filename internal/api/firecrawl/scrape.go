package firecrawl

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

const defaultTimeout = time.Minute

type scraped struct {
	Success bool     `json:"success"`
	Data    document `json:"data"`
}

func (s *Server) scrape(r *http.Request) (none scraped, err error) {
	var url string
	var given scrapeOptions
	if _, err := given.members().with(members{"url": &url}).read(r); err != nil {
		return none, err
	}
	options := given.over(s.Options)
	if err := cmp.Or(needURL(url), options.Check()); err != nil {
		return none, err
	}
	patience := defaultTimeout + options.WaitFor
	for _, step := range options.Steps {
		patience += time.Duration(step.Milliseconds) * time.Millisecond
	}
	ctx, cancel := context.WithTimeout(r.Context(), min(cmp.Or(time.Duration(given.timeout), patience), maxTimeout))
	defer cancel()
	wanted := given.wanted()
	call := fetch.Call{Use: fetch.AsAsked, Links: wanted.has(asLinks)}
	isUnusual := options.Extraction != s.Options.Extraction || wanted.needSource() || len(options.Steps) > 0
	if isUnusual && !wanted.has(asChanges) { // the next comparison needs a stored text
		call.Use = fetch.Apart
	}
	result, err := s.Client.CallWithinBudget(ctx, absolute(url), options, call)
	switch {
	case err != nil:
		return none, err
	case result.Failure != nil && result.Failure.SaysMissing() && wanted.has(asChanges):
		return s.removed(ctx, url, result, wanted.Tracking)
	case result.Failure != nil:
		return none, result.Failure
	case result.Page == nil:
		return none, errors.New("the job was cancelled on the server")
	}
	page, err := s.document(ctx, operator.Page{Row: result.Row(), Visit: result.Visit}, result.Links, wanted)
	page.Metadata["sourceURL"], page.Metadata["cacheState"] = url, map[bool]string{true: "hit", false: "miss"}[result.Reused]
	if given.actions.screenshot != nil && page.Screenshot != "" {
		page.Actions = &actionResults{[]string{page.Screenshot}}
	}
	return scraped{true, page}, err
}

// removed answers for a page that is not there. That is a change if it was tracked, and otherwise a failure.
func (s *Server) removed(ctx context.Context, url string, result operator.CallResult, how tracking) (none scraped, err error) {
	page := operator.Page{Visit: result.Visit}
	page.URL, _ = jobs.ParseURL(absolute(url)) // it has been fetched
	how.Diff = false
	found, err := s.track(ctx, page, how)
	if err != nil || found.Status == pageNew {
		return none, cmp.Or(err, error(result.Failure))
	}
	found.Status = pageRemoved
	metadata := map[string]any{"sourceURL": url, "statusCode": result.Failure.Status, "error": result.Failure.Message}
	return scraped{true, document{Markdown: new(""), Changes: found, Metadata: metadata}}, nil
}

func needURL(url string) error {
	if strings.TrimSpace(url) == "" {
		return badRequest("url is missing")
	}
	return nil
}
