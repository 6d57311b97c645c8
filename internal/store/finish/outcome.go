package finish

import (
	"encoding/json"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/calls"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
)

// Outcome is all that one run of a job leaves behind.
type Outcome struct {
	Claim *frontier.Claim
	// BatchName and Options are those that the job ran with.
	BatchName string
	Options   *jobs.Options
	Result    jobs.Result
	// ExtractorVersion is that of the extractor that wrote the page.
	ExtractorVersion int
	// Asked says that the site got a request. If not, its slot is given back.
	Asked bool
	// Reused says that the response is a stored one.
	Reused bool
	Reuse  corpus.Reuse
	// Requeue is nil if the job ends.
	Requeue *frontier.Requeue
	// Found are the links and listing entries to follow, and Limits what kept others out.
	Found  []frontier.NewJob
	Limits []string
	// Follow is set beside Found, for the links of pages that have ended.
	Follow frontier.Follower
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
}

// Prepare does the part of finishing that needs no database, so that jobs can do it side by side.
func Prepare(o Outcome) *Prepared {
	c := o.Claim
	p := &Prepared{
		claim: c, requeue: o.Requeue, failure: o.Result.Failure, report: reportOf(o),
		entry: corpus.NewEntry(corpus.Observation{
			URL: c.URL, Kind: c.Kind, Batch: o.BatchName, Options: o.Options, Result: o.Result,
			ExtractorVersion: o.ExtractorVersion, Reused: o.Reused, Reuse: o.Reuse, Previous: c.Previous, Call: c.Call != nil,
			WritesPage: c.Kind == jobs.KindPage && (c.Call == nil || !c.Call.Verbatim && o.Options.Selector == ""),
		}),
		discovery: frontier.Discovery{
			Claim: c, Crawling: o.Options.Crawling, Reuse: o.Reuse, Jobs: o.Found, Limits: o.Limits, Follow: o.Follow,
		},
	}
	if c.Call != nil {
		p.answer = calls.Answer(o.Result)
	}
	return p
}

func reportOf(o Outcome) politeness.Report {
	c, failure := o.Claim, o.Result.Failure
	report := politeness.Report{Site: c.Site, Asked: o.Asked}
	switch {
	case !o.Asked:
		if c.Call == nil {
			report.Unused, report.SlotStart, report.SlotEnd = 1, c.StartAt, c.StartAt.Add(c.Gap)
		}
		if c.ByMCP {
			report.UnusedByMCP = 1
		}
	case failure != nil && politeness.IsStrike(failure):
		report.Strikes, report.Down = 1, failure.SiteDown()
		report.RetryAfterS = failure.RetryAfter.Seconds()
		report.RetryWaitS = o.Options.RetryWait.Seconds()
	default:
		report.Recovered = true
	}
	return report
}

// Claim returns the job that this is the outcome of.
func (p *Prepared) Claim() *frontier.Claim { return p.claim }

// Urgent reports whether someone waits for the outcome: a caller, or a site that asked for a pause.
func (p *Prepared) Urgent() bool { return p.claim.Call != nil || p.report.RetryAfterS > 0 }

// Found reports whether the outcome brings new work.
func (p *Prepared) Found() bool { return len(p.discovery.Jobs) > 0 }

// Size is roughly the bytes that the outcome holds.
func (p *Prepared) Size() int { return p.entry.Size() + len(p.answer) + 256*len(p.discovery.Jobs) }

// Unstorable returns the outcome that takes the place of one that the database refuses.
func (p *Prepared) Unstorable(cause error) *Prepared {
	failure := jobs.Fail(jobs.InternalError, "the result could not be stored: %v", cause)
	return &Prepared{claim: p.claim, failure: failure, report: p.report}
}
