package worker

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/finish"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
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
	c, result := j.claim, &outcome.Result
	links := result.Links
	if result.Response.Status == http.StatusNotModified && c.Previous != nil {
		if links, err = j.store.Corpus.Links(ctx, c.Previous.Version); err != nil {
			return err
		}
	}
	page := &discover.Page{URL: result.Response.Landing(), Depth: c.Depth, Lead: c.Lead}
	outcome.Reading = &frontier.Reading{Page: page, Otherwise: discover.NoveltyOfFailure(c.Lead, result.Failure)}
	isKept := true
	switch isRedirected := page.URL != c.URL; {
	case result.Page == nil:
	case isRedirected && c.Lead.MayBeBackstage() && page.URL.Origin() == c.URL.Origin() && j.mayDropPage():
		// It only points to a page, as "a random page" does. That page gets a job of its own.
		page.URL, links = c.URL, []fetch.Link{{URL: page.URL}}
		outcome.Reading.Otherwise, isKept = discover.Backstage, false
	case !isRedirected && c.Lead.IsBackstage(result.Page):
		outcome.Reading.Otherwise, isKept = discover.Backstage, !j.mayDropPage()
	default:
		if isKept, err = j.readText(ctx, outcome); err != nil {
			return err
		}
	}
	if isKept || c.Lead.Kind() != discover.LeadTwin { // a twin with nothing new has only the links of its original
		outcome.Found, outcome.Limits = j.plan.follow(from, page, links)
	}
	if !isKept {
		result.Page, result.Links = nil, nil
		if !c.OnTrial {
			outcome.Limits = append(outcome.Limits, discover.LimitNotStored)
		}
	}
	return nil
}

// mayDropPage reports whether the job's page may go unstored. One that is stored already is kept current.
func (j *job) mayDropPage() bool {
	return j.claim.Previous == nil && (!j.plan.options.FollowAll || j.claim.Lead.Kind() == discover.LeadTwin)
}

// readText takes the prints of an outcome's page, and reports whether the page is to be stored.
func (j *job) readText(ctx context.Context, outcome *finish.Outcome) (isKept bool, err error) {
	c, reading := j.claim, outcome.Reading
	reading.Text = discover.Glance(reading.Page.URL, outcome.Result.Page)
	if !c.Lead.IsSure() {
		reading.Text.ReadInFull()
	}
	needed := c.Lead.Needs(c.URL)
	if c.OnTrial {
		needed = discover.Unindexed
	}
	if needed == 0 || !j.mayDropPage() {
		return true, nil
	}
	novelty, err := j.store.Frontier.NoveltyOf(ctx, c, reading.Text)
	return novelty >= needed, err
}

// follow is a frontier.Follower. A link that has redirected to another site leads nowhere.
func (p *plan) follow(from frontier.NewJob, page *discover.Page, links []fetch.Link) ([]frontier.NewJob, []discover.Limit) {
	root := cmp.Or(from.Root, page.URL)
	if page.URL.Site() != root.Site() {
		return nil, nil
	}
	next, limits := p.rules.Follow(discover.Start{Given: from.Start, Landed: root, Listed: from.Start != from.URL}, page, links)
	found := make([]frontier.NewJob, 0, len(next))
	fetched := []jobs.URL{discover.SameAs(page.URL), discover.SameAs(root)} // each at the end of a redirect
	for i, link := range next {
		if !slices.Contains(fetched, link.Same) {
			job := p.found(from, link.URL, jobs.KindPage)
			job.Root, job.Depth, job.Link = root, from.Depth+1, &next[i]
			found = append(found, job)
		}
	}
	return found, limits
}

func (p *plan) followEntries(from frontier.NewJob, outcome *finish.Outcome) {
	result := &outcome.Result
	listing := discover.Listing{URL: from.URL, Start: from.Start, Depth: from.Depth}
	entries, limits, failure := p.rules.Entries(listing, result.Response, result.Failure)
	result.Failure, outcome.Limits = failure, limits
	for _, entry := range entries {
		var job frontier.NewJob
		if entry.Invalid != nil {
			job = invalidJob(entry.Input, entry.Invalid)
		} else {
			job = p.found(from, entry.URL, entry.Kind)
		}
		job.Start, job.Root, job.Depth = from.Start, entry.Root, entry.Depth
		outcome.Found = append(outcome.Found, job)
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
