package worker

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/internal/options"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// maxInput is how much of a line that is no URL its job keeps.
const maxInput = 8 << 10

// plan is the options of a batch or a call as this worker applies them, with all that follows from them.
type plan struct {
	options jobs.Options
	call    *fetch.Call
	// batch is the name of the batch, and revision that of its options.
	batch    string
	revision int32
	guard    *netguard.Guard
	reuse    corpus.Reuse
	recipe   corpus.Recipe
	// inPlaceOf is the batch's own extraction, if the plan is of one job whose page was extracted again in another way.
	inPlaceOf *jobs.Extraction
	// route is equal for plans whose requests, headers aside, look alike and may go to the same places.
	route int64
	// rules is nil if the crawl options are malformed, which only an edit of the database can bring about.
	rules *discover.Rules
	// credentials is nil unless some origins of the batch have headers, cookies or steps.
	credentials *originCredentials
}

// plans caches the plan of each batch.
type plans struct {
	mu      sync.Mutex
	byBatch map[jobs.BatchID]*plan
}

const maxPlans = 10_000

func (w *worker) planOfClaim(ctx context.Context, c *frontier.Claim) (*plan, error) {
	p, err := w.planOfBatch(ctx, c)
	switch {
	case err != nil:
		return nil, err
	case c.Call != nil:
		own := w.planOfCall(c.Call)
		own.batch = p.batch
		return own, nil
	case p.credentials != nil:
		own := *p
		err := p.credentials.fill(ctx, &own.options, w.store.Frontier, c.Batch, cmp.Or(c.Start, c.URL))
		if len(own.options.Steps) > 0 {
			own.recipe.Way = options.WayOf(&own.options, fetch.Call{})
		}
		if len(own.options.Steps) > 0 && own.reuse.Scope != 0 {
			own.reuse.Scope = options.ReuseScope(&own.options, fetch.Call{})
		}
		return &own, err
	default:
		return p, nil
	}
}

func (w *worker) planOfBatch(ctx context.Context, c *frontier.Claim) (*plan, error) {
	w.plans.mu.Lock()
	defer w.plans.mu.Unlock() // held through the query, so that a new batch's first jobs make only one
	p := w.plans.byBatch[c.Batch]
	if p == nil || p.revision < c.Revision {
		batch, err := w.store.Frontier.BatchByID(ctx, c.Batch)
		if err != nil {
			return nil, err
		}
		if p = w.planOf(batch); w.plans.byBatch == nil || len(w.plans.byBatch) >= maxPlans {
			w.plans.byBatch = map[jobs.BatchID]*plan{}
		}
		w.plans.byBatch[c.Batch] = p
	}
	return p, nil
}

func (w *worker) planOf(batch frontier.Batch) *plan {
	p := w.newPlan(batch.Options, nil, batch.Source == jobs.SourceMCP)
	p.batch, p.revision = batch.Name, batch.Revision
	p.recipe.Policy = corpus.PolicyOf(batch.Source)
	if batch.HasCredentials || batch.HasSteps {
		p.credentials = &originCredentials{}
	}
	if batch.HasCredentials {
		p.reuse.Scope = 0
	}
	if p.rules, _ = discover.NewRules(p.options.Crawling); p.rules != nil && (batch.HasCredentials || p.options.Private()) {
		p.rules = p.rules.WithCredentials()
	}
	return p
}

func (w *worker) planOfCall(call *frontier.CallRequest) *plan {
	p := w.newPlan(call.Options, new(call.Call), true)
	p.options.Retries, p.recipe.Policy = 0, corpus.Caller
	if call.Verbatim || call.Use == fetch.Apart {
		p.recipe.Policy = corpus.Bystander
	}
	p.call.Wait.Navigation = cmp.Or(call.Wait.Navigation, fetch.CallNavigation) // no part of the reuse scope, which batches share
	return p
}

// newPlan never lends the worker's profile to what an MCP caller asks for.
func (w *worker) newPlan(o jobs.Options, call *fetch.Call, byMCP bool) *plan {
	if !w.TrustJobs {
		denied := slices.Concat(w.Options.DenyHosts, o.DenyHosts)
		o.Guard, o.BrowserProfile = w.Options.Guard, ""
		o.DenyHosts = slices.Compact(slices.Sorted(slices.Values(denied)))
		if !byMCP && o.Render != jobs.RenderNever {
			o.BrowserProfile = w.Options.BrowserProfile
		}
	}
	asked := *cmp.Or(call, &fetch.Call{})
	return &plan{
		options: o, call: call, guard: netguard.New(o.Guard, w.resolver),
		reuse:  corpus.Reuse{Scope: options.ReuseScope(&o, asked), MaxAge: o.MaxAge},
		recipe: corpus.Recipe{Way: options.WayOf(&o, asked)},
		route:  fingerprint(o.Agent(), o.Proxy, o.Guard),
	}
}

// forJob returns the plan as it holds for one job. A listing stores no page, and a page keeps what reextract has chosen for it.
func (p *plan) forJob(c *frontier.Claim) *plan {
	switch seen := c.Previous; {
	case c.Kind == jobs.KindListing:
		own := *p
		own.recipe.Policy = corpus.Bystander
		return &own
	case seen != nil && seen.InPlaceOf != nil && *seen.InPlaceOf == p.options.Extraction:
		own := *p
		own.options.Extraction, own.inPlaceOf, own.reuse.Scope = seen.Extraction, seen.InPlaceOf, 0
		own.recipe.Way = options.WayOf(&own.options, fetch.Call{})
		return &own
	default:
		return p
	}
}

// submitted returns the job for a URL as a user handed it in.
func (p *plan) submitted(entry jobs.Entry) frontier.NewJob {
	u, failure := jobs.ParseURL(entry.Input)
	if failure != nil {
		invalid := invalidJob(entry.Input, failure)
		invalid.Meta = entry.Meta
		return invalid
	}
	if entry.Kind == jobs.KindListing {
		u = discover.ListingStart(u)
	}
	job := newJob(discover.StripParams(u, p.options.StripParams), entry.Kind)
	job.Input, job.Meta, job.Trusted = jobs.CleanText(entry.Input), entry.Meta, p.options.Trusts(u)
	job.Failure = p.guard.ForJob(u).Check(u) // at once, so that no refusal waits for a budget
	return job
}

func newJob(u jobs.URL, kind jobs.Kind) frontier.NewJob {
	if kind != jobs.KindListing {
		kind = jobs.KindPage
	}
	return frontier.NewJob{URL: u, Input: string(u), Kind: kind}
}

// invalidJob is the job, failed from the start, of input that is no URL.
func invalidJob(input string, failure *jobs.Failure) frontier.NewJob {
	return frontier.NewJob{Input: jobs.CleanText(input[:min(len(input), maxInput)]), Kind: jobs.KindPage, Failure: failure}
}

// fingerprint is equal for values that have the same JSON.
func fingerprint(values ...any) int64 {
	hash := jobs.HashOf(postgres.JSONB(values))
	return int64(binary.BigEndian.Uint64(hash[:]) >> 1)
}
