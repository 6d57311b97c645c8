package worker

import (
	"cmp"
	"context"
	"net/http"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/finish"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

const (
	// maxListingDepth is more than robots.txt, an index of indexes and a sitemap need.
	maxListingDepth   = 8
	limitListingDepth = "listing-depth"
)

// follow adds to an outcome the jobs that its links or entries lead to.
func (j *job) follow(ctx context.Context, outcome *finish.Outcome) error {
	c := j.claim
	from := frontier.NewJob{URL: c.URL, Start: j.start(), Root: c.Root, Depth: c.Depth, Trusted: j.trusted()}
	if j.plan.rules == nil || outcome.Result.Response == nil {
		return nil
	}
	outcome.Follow = j.plan.follow
	switch {
	case c.Kind == jobs.KindListing:
		if len(outcome.Result.Response.Body.Bytes) > longListing {
			if err := j.awaitListingTurn(ctx); err != nil {
				return err
			}
		}
		j.plan.followEntries(from, outcome)
	case j.plan.options.Crawl:
		return j.followLinks(ctx, from, outcome)
	}
	return nil
}

// admitListing admits a long listing in parts.
func (j *job) admitListing(ctx context.Context, outcome *finish.Outcome) error {
	if len(outcome.Found) <= finish.EntriesAtOnce {
		return nil
	}
	if err := j.awaitListingTurn(ctx); err != nil {
		return err
	}
	defer j.wake()
	if err := outcome.AdmitListing(ctx, j.store.Frontier); !postgres.IsDataError(err) {
		return err
	}
	return nil // the finisher meets the same refusal, and records it
}

func (j *job) followLinks(ctx context.Context, from frontier.NewJob, outcome *finish.Outcome) (err error) {
	response, links := outcome.Result.Response, outcome.Result.Links
	if previous := j.claim.Previous; response.Status == http.StatusNotModified && previous != nil {
		if links, err = j.store.Corpus.Links(ctx, previous.Version); err != nil {
			return err
		}
	}
	outcome.Found, outcome.Limits = j.plan.follow(from, response.Landing(), links)
	return nil
}

// follow is a frontier.Follower. A link that has redirected to another site leads nowhere.
func (p *plan) follow(from frontier.NewJob, landed jobs.URL, links []jobs.Link) (found []frontier.NewJob, limits []string) {
	root := cmp.Or(from.Root, landed)
	if landed.Site() != root.Site() {
		return nil, nil
	}
	next, keptOut := p.rules.Follow(discover.Start{Given: from.Start, Landed: root, Listed: from.Start != from.URL}, from.Depth, links)
	for _, u := range next {
		if u != landed && u != root { // each was fetched at the end of a redirect
			job := p.found(from, u, jobs.KindPage)
			job.Root, job.Depth = root, from.Depth+1
			found = append(found, job)
		}
	}
	for _, limit := range keptOut {
		limits = append(limits, string(limit))
	}
	return found, limits
}

func (p *plan) followEntries(from frontier.NewJob, outcome *finish.Outcome) {
	result := &outcome.Result
	// A site with no robots.txt may still have a sitemap in the usual place.
	noRobots := from.URL.Path() == "/robots.txt" && result.Response.Status/100 == 4
	if result.Failure != nil && !noRobots {
		return
	}
	var entries []jobs.Entry
	entries, result.Failure = p.rules.List(from.URL, result.Response)
	for _, entry := range entries {
		switch u, failure := from.URL.Resolve(entry.Input); {
		case failure != nil:
			invalid := invalidJob(entry.Input, failure)
			invalid.Start = from.Start
			outcome.Found = append(outcome.Found, invalid)
		case entry.Kind != jobs.KindListing:
			if root, inScope := p.rules.RootOfEntry(u); inScope {
				page := p.found(from, u, jobs.KindPage)
				page.Root = root
				outcome.Found = append(outcome.Found, page)
			}
		case from.Depth < maxListingDepth:
			listing := p.found(from, u, jobs.KindListing)
			listing.Depth = from.Depth + 1
			outcome.Found = append(outcome.Found, listing)
		default:
			outcome.Limits = []string{limitListingDepth}
		}
	}
}

// found returns the job for a URL that another has led to. Only a trusted job leads to a server of --allow-host.
func (p *plan) found(from frontier.NewJob, u jobs.URL, kind jobs.Kind) frontier.NewJob {
	job, guard := newJob(u, kind), p.guard
	if job.Start = from.Start; from.Trusted {
		guard, job.Trusted = guard.ForJob(u), p.options.Trusts(u)
	}
	job.Failure = guard.Check(u)
	return job
}
