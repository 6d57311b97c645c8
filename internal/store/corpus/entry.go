package corpus

import (
	"net/http"
	"slices"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/bodies"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/volatile"
	"github.com/fetchmill/fetchmill/jobs"
)

// Observation is what one run of a job saw at its URL.
type Observation struct {
	Job  jobs.ID
	URL  jobs.URL
	Kind jobs.Kind
	// Batch and Options are those that the job ran with.
	Batch   string
	BatchID jobs.BatchID
	Options *jobs.Options
	Recipe  Recipe
	// InPlaceOf is the batch's own extraction, if Options has that of a reextraction instead.
	InPlaceOf *jobs.Extraction
	Result    fetch.Result
	// RobotsSignal is the Content-Signal in the origin's robots.txt, if that was read and has one.
	RobotsSignal string
	// ExtractorVersion is that of the extractor that wrote the page.
	ExtractorVersion int
	// Reused says that the response is a stored one.
	Reused bool
	Reuse  Reuse
	// Previous is nil unless the batch has seen a page at this URL.
	Previous *Previous
}

// Previous is what a batch last saw at a URL.
type Previous struct {
	Visit   VisitID   `json:"visit"`
	Version VersionID `json:"version"`
	Tier    jobs.Tier `json:"tier"`
	// URL is the one that answered, and so the one to which the validators belong.
	URL          jobs.URL        `json:"url"`
	ETag         string          `json:"etag"`
	LastModified string          `json:"last_modified"`
	Extraction   jobs.Extraction `json:"extraction"`
	// InPlaceOf is the extraction that a reextraction has replaced with this one, or nil.
	InPlaceOf        *jobs.Extraction `json:"in_place_of"`
	ExtractorVersion int              `json:"extractor_version"`
	FieldsDigest     int64            `json:"fields_digest"`
	Private          bool             `json:"private"`
	Aside            bool             `json:"aside"`
}

// StandsFor reports whether a job with these options would store the same again for the same bytes, so that a 304 would do.
func (p *Previous) StandsFor(o *jobs.Options) bool {
	return p.Tier != jobs.TierBrowser && !p.Aside && p.Private == o.Private() &&
		p.Extraction == o.Extraction && p.FieldsDigest == o.FieldsDigest()
}

// Entry is an observation that is hashed, compressed and ready to write. The zero value writes nothing.
type Entry struct {
	urlKey postgres.Key
	job    jobs.ID
	// feed is the batch whose export follows the job, and zero for a single fetch.
	feed jobs.BatchID
	// previous is the visit that the batch last saw, or zero.
	previous   VisitID
	recipe     Recipe
	extraction jobs.Extraction
	steered    bool
	// noIndex is nil if the job leaves that choice to others.
	noIndex      *bool
	missing      bool
	robotsSignal string
	// seen is what the response shows. It has no ids yet.
	seen   sight
	bodies []bodies.Packed
	// visit is nil if nothing was fetched, and version if there is no page to store.
	visit   *visitRow
	version *versionRow
	// guarded says that the job's site may be broken.
	guarded bool
	likeness
}

// NewEntry does the part of writing that needs no database, so that jobs can do it side by side.
func NewEntry(o Observation) Entry {
	response, page, failure := o.Result.Response, o.Result.Page, o.Result.Failure
	if response == nil && failure == nil {
		return Entry{}
	}
	e := Entry{
		urlKey: postgres.URLKey(o.URL), job: o.Job, recipe: o.Recipe, extraction: o.Options.Extraction, steered: len(o.Options.Steps) > 0,
		missing: failure != nil && failure.SaysMissing(), robotsSignal: o.RobotsSignal,
	}
	if o.Previous != nil {
		e.previous = o.Previous.Visit
	}
	if o.Recipe.Policy == Owner || o.Recipe.Policy == Reader {
		e.feed = o.BatchID
	}
	if o.Recipe.Policy == Owner || o.Options.NoIndex { // no read puts into search what a batch has kept out
		e.noIndex = &o.Options.NoIndex
	}
	e.visit, e.bodies = newVisit(o)
	if response != nil {
		e.seen.SignalHeaders = response.Headers
	}
	if page != nil {
		e.addPage(o)
	}
	return e
}

func (e *Entry) addPage(o Observation) {
	response, page := o.Result.Response, o.Result.Page
	version := newVersion(o.URL, o.Result, o.Options.Extraction, o.ExtractorVersion)
	version.private, version.inPlaceOf = e.visit.private, o.InPlaceOf
	if packed := e.packedHTML(); packed != nil && page.FromHTML {
		version.marks = volatile.MarksOf(packed.Bytes) // so that the entry holds the page only in that form
	}
	if o.Recipe.Policy != Bystander {
		e.version = version
	}
	e.visit.tier, e.visit.markdownHash, e.visit.signals = page.Tier, version.markdownHash, postgres.JSONB(page.Signals)
	e.visit.fields, e.visit.fieldsDigest = page.Fields, o.Options.FieldsDigest()
	e.seen = sight{
		MarkdownHash: version.markdownHash, SourceHash: version.sourceHash, Extraction: o.Options.Extraction,
		Tier: page.Tier, Partial: page.Partial, FinalURL: response.Landing(), Status: response.Status, Redirects: response.Redirects,
		Complete: response.Body.Complete, Private: e.visit.private, Signals: page.Signals, SignalHeaders: response.Headers,
	}
}

// packedHTML returns the body that the page was extracted from, or nil if that is stored already.
func (e *Entry) packedHTML() *bodies.Packed {
	hash := e.visit.renderedHash
	if hash == nil {
		hash = e.visit.bodyHash
	}
	if i := slices.IndexFunc(e.bodies, func(body bodies.Packed) bool { return body.Has(hash) }); i >= 0 {
		return &e.bodies[i]
	}
	return nil
}

// Size is roughly the bytes that the entry holds.
func (e Entry) Size() (size int) {
	for _, body := range e.bodies {
		size += body.Size()
	}
	if e.version != nil {
		size += len(e.version.markdown) + len(e.version.links) + len(e.version.facts.Data) + len(e.visit.fields)
	}
	return size
}

func (e Entry) audience() audience { return audienceOf(e.visit.private, e.visit.batch) }

// audienceOf computes what the SQL function audience does.
func audienceOf(private bool, batch string) audience {
	if private {
		return audience(batch)
	}
	return public
}

// notModified reports whether the origin answered the job's validators with a 304.
func (e Entry) notModified() bool {
	return e.visit.failure == "" && e.visit.status == http.StatusNotModified
}
