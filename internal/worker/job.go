package worker

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"runtime/debug"
	"time"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/robots"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/finish"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/tiers"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	maxRetryWait = time.Hour
	// faultWait holds back a job that met a fault of ours, such as an outage of Postgres.
	faultWait = time.Second
)

// job is one run of a claim. It is also the run's tiers.Gate.
type job struct {
	*worker
	ticket *ticket
	claim  *frontier.Claim
	plan   *plan
	// asked says that a request went out, and secure that the last was for https.
	asked, secure bool
	// slow is one of the worker's renders or scans.
	slow, listing, stored permit
	// rules are those of the latest origin, or nil.
	rules *robots.Rules
	// settled says that the failure has had its retries, as that of a robots.txt.
	settled  bool
	reported *politeness.Report
}

// run takes a job from its claim to its finisher. Whatever happens, it has one outcome.
func (w *worker) run(ctx context.Context, c *frontier.Claim, t *ticket) {
	j := &job{worker: w, claim: c, ticket: t, plan: &plan{}}
	ends := w.batchEnds
	if c.Call != nil {
		ends = w.callEnds
	}
	ends.outcomes <- j.preparedOutcome(ctx)
}

func (j *job) preparedOutcome(ctx context.Context) (prepared *finish.Prepared) {
	defer func() {
		j.slow.release()
		j.listing.release()
		j.stored.release()
		if cause := recover(); cause != nil {
			j.Log.Error("panic in a job", "url", j.claim.URL, "cause", cause, "stack", string(debug.Stack()))
			failure := jobs.Fail(jobs.InternalError, "this page met a bug in fetchmill, which the worker's log shows: %v", cause)
			prepared = finish.Prepare(j.outcome(fetch.Result{Failure: failure}))
		}
	}()
	outcome, err := j.fetch(ctx)
	if err != nil {
		outcome = j.handBack(ctx, err)
	}
	return finish.Prepare(outcome)
}

// fetch returns an error if the job is to go back to its lane.
func (j *job) fetch(ctx context.Context) (none finish.Outcome, err error) {
	c := j.claim
	plan, err := j.planOfClaim(ctx, c)
	if err != nil {
		return none, err
	}
	plan = plan.forJob(c)
	j.plan = plan
	if refusal := j.refusal(); refusal != nil {
		return j.outcome(fetch.Result{Failure: refusal}), nil
	}
	if c.NeedsIsolation() {
		if err := j.awaitIsolation(ctx); err != nil {
			return none, err
		}
	}
	if err := j.ticket.awaitSlot(ctx, j.stop()); err != nil {
		return none, err
	}
	request := tiers.Request{
		URL: c.URL, Start: j.start(), Kind: c.Kind, Options: &plan.options, Call: plan.call,
		Redirects: c.Redirects, Next: c.Next, Gate: j, Answered: j.ticket.releaseSlot, AwaitMemory: j.awaitMemory, Keep: j.keepResult,
	}
	// A page that the batch has as the origin's Markdown stays so, or a refresh would find it changed.
	request.NeedsMenus = plan.options.Crawl && (c.Previous == nil || c.Previous.Tier != jobs.TierMarkdown)
	if request.Stored, err = j.storedResponse(ctx); err != nil {
		return none, err
	}
	if seen := c.Previous; c.Refresh && seen != nil && seen.StandsFor(&plan.options) {
		request.Validators, request.ValidatorsFor = fetch.Validators{ETag: seen.ETag, LastModified: seen.LastModified}, seen.URL
	}

	began := time.Now()
	result, err := j.fetchInSession(ctx, request)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return none, err
	}
	if j.Observe != nil {
		j.Observe(result, time.Since(began))
	}
	if err := j.applyVerdict(ctx, result.Failure); err != nil {
		return none, err
	}
	if result, err = j.unlessBlocked(ctx, result); err != nil {
		return none, err
	}
	if result, err = j.unlessIncomplete(ctx, result); err != nil {
		return none, err
	}
	outcome := j.outcome(result)
	outcome.Reused = request.Stored != nil && !j.asked
	if failure := result.Failure; failure != nil && failure.Retryable() && !j.settled && c.Attempts < plan.options.Retries {
		outcome.Requeue = &frontier.Requeue{After: j.retryWait(c.Attempts, failure)}
		return outcome, nil
	}
	outcome.RobotsSignal = j.robotsSignal(ctx, result)
	if result.Page != nil {
		result.Page.Signals.AddContentSignal(outcome.RobotsSignal)
	}
	if err := j.follow(ctx, &outcome); err != nil {
		return none, err
	}
	return outcome, j.admitListing(ctx, &outcome)
}

func (j *job) start() jobs.URL { return cmp.Or(j.claim.Start, j.claim.URL) }

// trusted reports whether the job is on a server named by --allow-host.
func (j *job) trusted() bool {
	return j.plan.options.Trusts(j.claim.URL) && j.plan.options.Trusts(j.start())
}

func (j *job) outcome(result fetch.Result) finish.Outcome {
	c, plan := j.claim, j.plan
	outcome := finish.Outcome{Claim: c, Report: j.report(result.Failure), Observation: corpus.Observation{
		Job: c.Job, URL: c.URL, Kind: c.Kind, Batch: plan.batch, BatchID: c.Batch, Previous: c.Previous,
		Options: &plan.options, Recipe: plan.recipe, InPlaceOf: plan.inPlaceOf, Result: result, ExtractorVersion: extract.Version,
	}}
	if !j.trusted() {
		outcome.Reuse = j.plan.reuse
	}
	return outcome
}

// report ends the job's use of its site. Only the first call counts.
func (j *job) report(failure *jobs.Failure) politeness.Report {
	if j.reported == nil {
		j.reported = new(j.ticket.end(j.answerOf(failure)))
		j.reported.Refund, j.reported.ByMCP = !j.asked && j.claim.Call == nil, j.claim.ByMCP
	}
	return *j.reported
}

// storedResponse returns what the job can read in place of a request, or nil.
func (j *job) storedResponse(ctx context.Context) (*fetch.Response, error) {
	c, reuse := j.claim, j.plan.reuse
	if c.Kept != nil {
		response, err := j.loadStored(ctx, func() (*fetch.Response, error) { return j.store.Corpus.Response(ctx, *c.Kept) })
		if !errors.Is(err, postgres.ErrNotFound) && !errors.Is(err, corpus.ErrNoBytes) {
			return response, err
		}
	}
	fresh := c.SharedAt != nil && -j.clock.until(*c.SharedAt) < reuse.MaxAge
	mustAsk := c.Refresh || c.Attempts > 0 // a retry is for a new answer
	if !fresh || mustAsk || reuse.Scope == 0 || c.Kind != jobs.KindPage || len(c.Redirects) > 0 || j.trusted() {
		return nil, nil
	}
	return j.loadStored(ctx, func() (*fetch.Response, error) { return j.store.Corpus.Reusable(ctx, c.URL, reuse) })
}

// retryWait doubles with each failure until it reaches maxRetryWait, and adds up to half as much again at random.
func (j *job) retryWait(failures int, failure *jobs.Failure) time.Duration {
	wait := j.plan.options.RetryWait
	if wait < maxRetryWait {
		wait = min(wait<<min(failures, 20), maxRetryWait)
	}
	return max(wait+rand.N(wait/2+1), min(failure.RetryAfter, maxRetryWait))
}

// handBack returns the outcome of a job that goes back to its lane, at no attempt.
func (j *job) handBack(ctx context.Context, cause error) finish.Outcome {
	later, planned := errors.AsType[*postponed](cause)
	if !planned {
		j.logFault(ctx, "run a job", cause)
		if later = (&postponed{}); ctx.Err() == nil {
			later.After = faultWait
		}
	}
	outcome := j.outcome(fetch.Result{Response: later.keep})
	outcome.Requeue, outcome.Reused = &later.Requeue, !j.asked
	return outcome
}

// rereadPrevious runs today's extractor over what the batch last saw, so that a better extractor is no change.
func (j *job) rereadPrevious(ctx context.Context, result fetch.Result, read tiers.Reader) error {
	seen := j.claim.Previous
	if seen == nil || seen.ExtractorVersion >= extract.Version || result.Page == nil {
		return nil
	}
	response, err := j.store.Corpus.Response(ctx, seen.Visit)
	if errors.Is(err, postgres.ErrNotFound) || errors.Is(err, corpus.ErrNoBytes) {
		return nil
	} else if err != nil {
		return err
	}
	if reread := read(ctx, response, seen.Extraction, j.plan.options.Scans); reread.Page != nil {
		old := corpus.Extracted{Version: seen.Version, Visit: seen.Visit, URL: j.claim.URL, Extraction: seen.Extraction, InPlaceOf: seen.InPlaceOf}
		_, err = j.store.Corpus.Rewrite(ctx, old, reread, extract.Version)
	}
	return err
}
