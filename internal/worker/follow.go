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
	landing := result.Response.Landing()
	isPointer := result.Page != nil && landing != c.URL && landing.Origin() == c.URL.Origin() && c.Lead.MayBeBackstage()
	pointer := *outcome
	if err := j.followPage(ctx, from, links, outcome); err != nil {
		return err
	}
	if isPointer && j.mayDropPage() {
		j.followPointer(from, &pointer, *outcome)
		*outcome = pointer
	}
	return nil
}

// followPage follows the links of the page that has answered, and leaves the page out if it is a tool or has too little that is new.
func (j *job) followPage(ctx context.Context, from frontier.NewJob, links []fetch.Link, outcome *finish.Outcome) (err error) {
	c, result := j.claim, &outcome.Result
	page := &discover.Page{URL: result.Response.Landing(), Depth: c.Depth, Lead: c.Lead}
	outcome.Reading = &frontier.Reading{Page: page, Otherwise: discover.NoveltyOfFailure(c.Lead, result.Failure)}
	isKept := true
	switch {
	case result.Page == nil:
	case page.URL.Origin() == c.URL.Origin() && c.Lead.IsBackstage(result.Page):
		outcome.Reading.Otherwise, isKept = discover.Backstage, !j.mayDropPage()
	default:
		if isKept, err = j.readText(ctx, outcome); err != nil {
			return err
		}
	}
	outcome.Found, outcome.Limits = j.plan.follow(from, page, links)
	if !isKept {
		whole := *outcome
		if c.Lead.Kind() == discover.LeadTwin { // a twin with nothing new has only the links of its original
			outcome.Found, outcome.Limits = nil, nil
		}
		outcome.OmitPage(whole)
	}
	return nil
}

// followPointer is for a link that looks like a tool's and redirects, as "a random page" does. It leaves the page to a job of the target.
// If the crawl's rules and limits let the target have none, the outcome is that of any other page.
func (j *job) followPointer(from frontier.NewJob, outcome *finish.Outcome, asPage finish.Outcome) {
	c, target := j.claim, outcome.Result.Response.Landing()
	page := &discover.Page{URL: c.URL, Depth: c.Depth, Lead: c.Lead}
	outcome.Reading = &frontier.Reading{Page: page, Otherwise: discover.Backstage}
	outcome.Found, outcome.Limits = j.plan.follow(from, page, []fetch.Link{{URL: target}})
	targets := []jobs.URL{target}
	for _, found := range outcome.Found {
		targets = append(targets, found.URL)
	}
	if target == c.Root && j.plan.options.Within == "" { // the start URL has redirected there too
		targets = append(targets, from.Start)
	}
	outcome.OmitPage(asPage, targets...)
}

// mayDropPage reports whether the job's page may go unstored. One that was given is stored, and one that is stored is kept current.
func (j *job) mayDropPage() bool {
	c := j.claim
	return c.Depth > 0 && c.Previous == nil && (!j.plan.options.FollowAll || c.Lead.Kind() == discover.LeadTwin)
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
