package worker

import (
	"cmp"
	"context"
	"net/http"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store"
)

const (
	// maxListingDepth is more than robots.txt, an index of indexes and a sitemap need.
	maxListingDepth   = 8
	limitListingDepth = "listing-depth"
)

// follow adds to an outcome the jobs that its links or entries lead to.
func (j *job) follow(ctx context.Context, outcome *store.Outcome) error {
	switch {
	case j.plan.rules == nil || outcome.Result.Response == nil:
		return nil
	case j.claim.Kind == jobs.KindListing:
		j.followEntries(outcome)
		return nil
	case j.plan.options.Crawl:
		return j.followLinks(ctx, outcome)
	default:
		return nil
	}
}

func (j *job) followLinks(ctx context.Context, outcome *store.Outcome) (err error) {
	c, response, links := j.claim, outcome.Result.Response, outcome.Result.Links
	if response.Status == http.StatusNotModified && c.Previous != nil {
		if links, err = j.store.Links(ctx, c.Previous.Version); err != nil {
			return err
		}
	}
	landed := response.URL
	if response.Rendering != nil {
		landed = response.Rendering.URL
	}
	root := cmp.Or(c.Root, landed)
	next, limits := j.plan.rules.Follow(root, c.Depth, links)
	for _, u := range next {
		if u != landed {
			found := j.found(u, jobs.KindPage)
			found.Root, found.Depth = root, c.Depth+1
			outcome.Found = append(outcome.Found, found)
		}
	}
	for _, limit := range limits {
		outcome.Limits = append(outcome.Limits, string(limit))
	}
	return nil
}

func (j *job) followEntries(outcome *store.Outcome) {
	c, result := j.claim, &outcome.Result
	// A site with no robots.txt may still have a sitemap in the usual place.
	noRobots := c.URL.Path() == "/robots.txt" && result.Response.Status/100 == 4
	if result.Failure != nil && !noRobots {
		return
	}
	var entries []jobs.Entry
	entries, result.Failure = j.plan.rules.List(c.URL, result.Response)
	for _, entry := range entries {
		found := j.found(jobs.URL(entry.Input), entry.Kind)
		if found.Kind == jobs.KindListing {
			found.Depth = c.Depth + 1
		}
		if found.Depth > maxListingDepth {
			outcome.Limits = []string{limitListingDepth}
		} else {
			outcome.Found = append(outcome.Found, found)
		}
	}
}

// found returns the job for a URL that this one has led to. Only a trusted job leads to a server of --allow-host.
func (j *job) found(u jobs.URL, kind jobs.Kind) store.NewJob {
	found, guard := j.plan.newJob(u, kind), j.plan.guard
	if found.Start = j.start(); j.trusted() {
		guard, found.Trusted = guard.ForJob(u), j.plan.options.Trusts(u)
	}
	found.Failure = guard.Check(u)
	return found
}
