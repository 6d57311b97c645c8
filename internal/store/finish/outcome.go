package finish

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/store/calls"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/jobs"
)

// EntriesAtOnce is how many entries of a listing one transaction admits.
const EntriesAtOnce = 1000

// Outcome is all that one run of a job leaves behind.
type Outcome struct {
	Claim *frontier.Claim
	// Observation is what the run has seen.
	corpus.Observation
	// Report is what the run tells its site.
	Report politeness.Report
	// Requeue is nil if the job ends.
	Requeue *frontier.Requeue
	// Found are the links and listing entries to follow, and Limits what kept others out.
	Found  []frontier.NewJob
	Limits []discover.Limit
	// Follow is set beside Found, for the links of pages that have ended.
	Follow frontier.Follower
	// Reading is set for a page of a crawl.
	Reading *frontier.Reading
	// Fallback is set if the page is left out. It takes the outcome's place if the Omission proves unfounded as it is written.
	Fallback *Outcome
	Omission frontier.Omission
}

// OmitPage leaves out the page, which jobs of the targets would store, if there are any.
func (o *Outcome) OmitPage(fallback Outcome, targets ...jobs.URL) {
	o.Result.Page, o.Result.Links = nil, nil
	o.Fallback, o.Omission = &fallback, frontier.Omission{Job: o.Claim.Job, Targets: targets}
	if !o.Claim.OnTrial {
		o.Limits = append(slices.Clip(o.Limits), discover.LimitNotStored)
	}
}

// Prepared is an outcome that is hashed, compressed and ready to write.
type Prepared struct {
	claim     *frontier.Claim
	requeue   *frontier.Requeue
	failure   *jobs.Failure
	report    politeness.Report
	entry     corpus.Entry
	discovery frontier.Discovery
	// answer is set for a call.
	answer json.RawMessage
	// fallback and omission are as in Outcome.
	fallback *Prepared
	omission frontier.Omission
}

// Prepare does the part of finishing that needs no database, so that jobs can do it side by side.
func Prepare(o Outcome) *Prepared {
	c := o.Claim
	p := &Prepared{
		claim: c, requeue: o.Requeue, failure: o.Result.Failure, report: o.Report,
		entry: corpus.NewEntry(o.Observation), discovery: o.discovery(),
	}
	if o.Fallback != nil {
		p.fallback, p.omission = Prepare(*o.Fallback), o.Omission
	}
	if c.Call != nil {
		p.answer = calls.Answer(c.Call.Call, o.Result)
	}
	return p
}

// AdmitListing makes jobs of the bulk of a long listing, a part at a time, and leaves the rest in the outcome.
// Finishing holds up other jobs, and so must stay short.
func (o *Outcome) AdmitListing(ctx context.Context, f *frontier.Frontier) error {
	for ; len(o.Found) > EntriesAtOnce && o.Claim.Kind == jobs.KindListing; o.Found = o.Found[EntriesAtOnce:] {
		part := o.discovery()
		part.Jobs, part.Limits = o.Found[:EntriesAtOnce], nil
		if err := f.AdmitEarly(ctx, &part); err != nil {
			return err
		}
	}
	return nil
}

func (o *Outcome) discovery() frontier.Discovery {
	return frontier.Discovery{
		Claim: o.Claim, Crawling: o.Options.Crawling, Reuse: o.Reuse, Ends: o.Requeue == nil,
		Jobs: o.Found, Limits: o.Limits, Follow: o.Follow, Reading: o.Reading,
	}
}

// Claim returns the job that this is the outcome of.
func (p *Prepared) Claim() *frontier.Claim { return p.claim }

// Urgent reports whether someone waits for the outcome: a caller, or a site that asked for a pause.
func (p *Prepared) Urgent() bool {
	return p.claim.Call != nil || p.report.Answer != nil && p.report.Answer.RetryAfter > 0
}

// Ends reports whether the job is done or has failed, and so does not go back to its lane.
func (p *Prepared) Ends() bool { return p.requeue == nil }

// Found reports whether the outcome brings new work.
func (p *Prepared) Found() bool { return p.discovery.MayAddJobs() }

// Size is roughly the bytes that the outcome holds.
func (p *Prepared) Size() int {
	size := p.entry.Size() + len(p.answer) + 256*len(p.discovery.Jobs)
	if p.fallback != nil {
		size += p.fallback.Size()
	}
	return size
}

// Unstorable returns the outcome that takes the place of one that the database refuses.
func (p *Prepared) Unstorable(cause error) *Prepared {
	failure := jobs.Fail(jobs.InternalError, "the result could not be stored: %v", cause)
	return &Prepared{claim: p.claim, failure: failure, report: p.report, discovery: p.discovery.Emptied()}
}
