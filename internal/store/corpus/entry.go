package corpus

import (
	"net/http"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/bodies"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// Observation is what one run of a job saw at its URL.
type Observation struct {
	URL  jobs.URL
	Kind jobs.Kind
	// Batch and Options are those that the job ran with.
	Batch   string
	Options *jobs.Options
	Result  jobs.Result
	// ExtractorVersion is that of the extractor that wrote the page.
	ExtractorVersion int
	// Reused says that the response is a stored one.
	Reused bool
	Reuse  Reuse
	// Previous is nil unless the batch has seen a page at this URL.
	Previous *Previous
	// WritesPage is false for a job that is to leave only its visit.
	WritesPage bool
	// Call says that the job is a single call, which has no say in whether a stored page is searched, or is a signed-in view.
	Call bool
}

// Previous is what a batch last saw at a URL.
type Previous struct {
	Visit   VisitID   `json:"visit"`
	Version VersionID `json:"version"`
	Tier    jobs.Tier `json:"tier"`
	// URL is the one that answered, and so the one to which the validators belong.
	URL          jobs.URL `json:"url"`
	ETag         string   `json:"etag"`
	LastModified string   `json:"last_modified"`
	jobs.Extraction
	ExtractorVersion int   `json:"extractor_version"`
	FieldsDigest     int64 `json:"fields_digest"`
}

// WasReadAs reports whether these options would make the same of the same bytes, so that a 304 would do.
func (p *Previous) WasReadAs(o *jobs.Options) bool {
	return p.Extraction == o.Extraction && p.FieldsDigest == o.FieldsDigest()
}

// Entry is an observation that is hashed, compressed and ready to write. The zero value writes nothing.
type Entry struct {
	urlKey     postgres.Key
	previous   *Previous
	writesPage bool
	call       bool
	// custom is the extraction of a custom scrape, and zero for any other job.
	custom jobs.Extraction
	// noIndex is nil if the job leaves that choice to others.
	noIndex *bool
	// missing says that the origin has no such page.
	missing bool
	bodies  []bodies.Packed
	// visit is nil if nothing was fetched, and version if there is no page to store.
	visit   *visitRow
	version *versionRow
}

// NewEntry does the part of writing that needs no database, so that jobs can do it side by side.
func NewEntry(o Observation) Entry {
	failure := o.Result.Failure
	if o.Result.Response == nil && failure == nil {
		return Entry{}
	}
	e := Entry{
		urlKey: postgres.URLKey(o.URL), previous: o.Previous, writesPage: o.WritesPage, call: o.Call,
		missing: failure != nil && failure.SaysMissing(),
	}
	if o.Options.NoIndex || !o.Call {
		e.noIndex = &o.Options.NoIndex
	}
	if jobs.IsCustomScrape(o.Batch, o.Options.Extraction) {
		e.custom = o.Options.Extraction
	}
	e.visit, e.bodies = newVisit(o)
	if page := o.Result.Page; page != nil {
		version := newVersion(o.URL, o.Result, o.Options.Extraction, o.ExtractorVersion)
		e.visit.tier, e.visit.markdownHash, e.visit.signals = page.Tier, version.markdownHash, postgres.JSONB(page.Signals)
		e.visit.fields, e.visit.fieldsDigest = page.Fields, o.Options.FieldsDigest()
		if o.WritesPage {
			e.version = version
			e.version.private = e.visit.private
		}
	}
	return e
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

// notModified reports whether the origin confirmed what the batch last saw.
func (e Entry) notModified() bool {
	return e.visit.failure == "" && e.visit.status == http.StatusNotModified && e.previous != nil
}

// lastSeen is zero if the batch has seen no page at the URL.
func (e Entry) lastSeen() Previous {
	if e.previous == nil {
		return Previous{}
	}
	return *e.previous
}
