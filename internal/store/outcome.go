package store

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// Outcome is all that one run of a job leaves behind.
type Outcome struct {
	Claim *Claim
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
	Reuse  Reuse
	// Requeue is nil if the job ends.
	Requeue *Requeue
	// Found are the links and listing entries to follow, and Limits what kept others out.
	Found  []NewJob
	Limits []string
	// Follow is set beside Found, for the links of pages that have ended.
	Follow Follower
}

// Requeue says how a job goes back into line. It costs an attempt only beside a failure.
type Requeue struct {
	After time.Duration
	// Browser puts it in line for a browser.
	Browser bool
	// Next, if set, is where it goes on after Redirects, under that URL's site.
	Next      jobs.URL
	Redirects []jobs.Redirect
}

// Sealed is an outcome that is hashed, compressed and ready to write.
type Sealed struct {
	claim   *Claim
	requeue *Requeue
	failure *jobs.Failure
	report  siteReport
	urlKey  key
	bodies  []packedBody
	// visit is nil if nothing was checked, version if the corpus gains nothing.
	visit   *visitRow
	version *versionRow
	// writesPages is false for jobs that leave only their visit.
	writesPages bool
	answer      []byte

	found    Admission
	limits   []string
	crawling jobs.Crawling
	follow   Follower
}

// Seal does the part of finishing that needs no database, so that jobs can do it side by side.
func Seal(o Outcome) *Sealed {
	c := o.Claim
	s := &Sealed{
		claim: c, requeue: o.Requeue, failure: o.Result.Failure, report: reportOf(o), urlKey: urlKey(c.URL),
		writesPages: c.Kind == jobs.KindPage && (c.Call == nil || !c.Call.Verbatim && o.Options.Selector == ""),
		found:       Admission{Batch: c.Batch, Jobs: o.Found, Reuse: o.Reuse},
		limits:      o.Limits, crawling: o.Options.Crawling, follow: o.Follow,
	}
	if o.Result.Response == nil && s.failure == nil {
		return s
	}
	s.visit, s.bodies = newVisit(o)
	if page := o.Result.Page; page != nil {
		version := newVersion(c.URL, o.Result, o.Options.Extraction, o.ExtractorVersion)
		s.visit.tier, s.visit.markdownHash, s.visit.signals = page.Tier, version.markdownHash, jsonb(page.Signals)
		if s.writesPages {
			s.version = version
			s.version.private = s.visit.private
		}
	}
	if c.Call != nil {
		s.answer, _ = json.Marshal(callAnswer{Page: o.Result.Page, Plain: o.Result.Plain}) // plain data
	}
	return s
}

// Claim returns the job that this is the outcome of.
func (s *Sealed) Claim() *Claim { return s.claim }

// Urgent reports whether someone waits for the outcome: a caller, or a site that asked for a pause.
func (s *Sealed) Urgent() bool { return s.claim.Call != nil || s.report.RetryAfterS > 0 }

// Found reports whether the outcome brings new work.
func (s *Sealed) Found() bool { return len(s.found.Jobs) > 0 }

// Size is roughly the bytes that the outcome holds.
func (s *Sealed) Size() int {
	size := len(s.answer) + 256*len(s.found.Jobs)
	for _, body := range s.bodies {
		size += len(body.data)
	}
	if s.version != nil {
		size += len(s.version.markdown) + len(s.version.links)
	}
	return size
}

// Unstorable returns the outcome that takes the place of one that the database refuses.
func (s *Sealed) Unstorable(cause error) *Sealed {
	failure := jobs.Fail(jobs.InternalError, "the result could not be stored: %v", cause)
	return &Sealed{claim: s.claim, failure: failure, report: s.report, urlKey: s.urlKey}
}

// notModified reports whether the origin confirmed what the batch last saw.
func (s *Sealed) notModified() bool {
	return s.failure == nil && s.visit != nil && s.visit.status == http.StatusNotModified && s.claim.Previous != nil
}

func (s *Sealed) missing() bool {
	return s.failure != nil && (s.failure.Status == http.StatusNotFound || s.failure.Status == http.StatusGone)
}
