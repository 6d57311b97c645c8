package corpus

import (
	"encoding/binary"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/volatile"
	"github.com/fetchmill/fetchmill/jobs"
)

// Loss is a check that would remove a page or much of its text, and that is withheld: only its visit is stored, aside.
type Loss struct {
	// Before and After are zero if the page is missing.
	Before, After Print
	// Entry is for Release.
	Entry json.RawMessage
}

// Print is equal for texts that say the same.
type Print struct {
	// Gist leaves out what one error page may vary in from URL to URL, and Wording also every word with a digit.
	Gist, Wording int64
}

// Guarded returns the entry, which with guard is withheld if it is a loss.
func (e Entry) Guarded(guard bool) Entry {
	e.guarded = guard
	return e
}

// losesText reports whether the entry takes away a page's title, or a fifth of its words.
func (e Entry) losesText() bool {
	if e.replaced == nil || e.replaced.Markdown == "" {
		return false
	}
	if e.replaced.Title != e.version.title {
		return true
	}
	kept := map[string]int{}
	for word := range strings.FieldsSeq(e.version.markdown) {
		kept[word]++
	}
	var had, lost int
	for word := range strings.FieldsSeq(e.replaced.Markdown) {
		had++
		if kept[word] == 0 {
			lost++
		} else {
			kept[word]--
		}
	}
	return 5*lost >= had
}

func (f *effect) loss() *Loss {
	e := f.entry
	loss := &Loss{Entry: postgres.JSONB(f.withheld())}
	if e.version != nil {
		former, echo := e.replaced.Markdown, e.version.url.Path()
		loss.Before, loss.After = printOf(former, ""), printOf(e.version.markdown, echo)
		namesPath := func(text string) bool { return strings.Contains(strings.ReplaceAll(text, `\`, ""), echo) }
		if namesPath(former) && namesPath(e.version.markdown) && printOf(former, echo) != loss.Before {
			loss.After = printOf(e.version.markdown, "") // the page has always named its path
		}
	}
	return loss
}

// printOf takes a text that is too long for an error page as it is.
func printOf(markdown, echo string) Print {
	const longest = 64 << 10
	hash := func(words ...string) int64 {
		sum := jobs.HashOf([]byte(strings.Join(words, " ")))
		return int64(binary.BigEndian.Uint64(sum[:]) | 1)
	}
	if len(markdown) > longest {
		whole := hash(markdown)
		return Print{whole, whole}
	}
	words := volatile.Gist(markdown, echo)
	gist := hash(words...)
	return Print{gist, hash(slices.DeleteFunc(words, volatile.HasDigit)...)}
}

// withheldEntry is all that an entry has beyond its visit's row. It is stored as JSON.
type withheldEntry struct {
	Visit     VisitID      `json:"visit"`
	URL       jobs.URL     `json:"url"`
	Job       jobs.ID      `json:"job"`
	Batch     string       `json:"batch"`
	Feed      jobs.BatchID `json:"feed"`
	Previous  VisitID      `json:"previous"`
	Recipe    Recipe       `json:"recipe"`
	FetchedAt time.Time    `json:"fetched_at"`
	Private   bool         `json:"private"`
	NoIndex   *bool        `json:"no_index"`

	Extraction jobs.Extraction `json:"extraction"`
	// Page is nil if it is missing.
	Page             *fetch.Page      `json:"page"`
	Seen             sight            `json:"seen"`
	Links            string           `json:"links"`
	InPlaceOf        *jobs.Extraction `json:"in_place_of"`
	ExtractorVersion int              `json:"extractor_version"`
}

func (f *effect) withheld() withheldEntry {
	e := f.entry
	w := withheldEntry{
		Visit: f.visit.id, URL: f.visit.url, Job: e.job, Batch: f.visit.batch, Feed: e.feed, Previous: e.previous, Recipe: e.recipe,
		FetchedAt: f.visit.fetchedAt, Private: f.visit.private, NoIndex: e.noIndex, Extraction: e.extraction,
	}
	if v := e.version; v != nil {
		w.Page = v.page()
		w.Page.Fields = f.visit.fields
		w.Seen, w.Links, w.InPlaceOf, w.ExtractorVersion = e.seen, v.links, v.inPlaceOf, v.extractorVersion
	}
	return w
}

// Release returns the entry of a loss, for Write to apply after all.
func Release(stored json.RawMessage) (Entry, error) {
	var w withheldEntry
	if err := json.Unmarshal(stored, &w); err != nil {
		return Entry{}, err
	}
	e := Entry{
		urlKey: postgres.URLKey(w.URL), job: w.Job, feed: w.Feed, previous: w.Previous, recipe: w.Recipe, extraction: w.Extraction,
		noIndex: w.NoIndex, missing: w.Page == nil, seen: w.Seen,
		visit: &visitRow{id: w.Visit, url: w.URL, batch: w.Batch, fetchedAt: w.FetchedAt, private: w.Private},
	}
	if w.Page != nil {
		v := versionOf(w.URL, w.Page, w.Extraction, w.ExtractorVersion)
		v.sourceHash, v.links, v.inPlaceOf, v.private = w.Seen.SourceHash, w.Links, w.InPlaceOf, w.Private
		e.version, e.visit.fields = v, w.Page.Fields
	}
	return e, nil
}

// isReleased reports whether the entry was withheld once, and so has its visit's row already.
func (e Entry) isReleased() bool { return e.visit.id != 0 }

// withhold leaves nothing of the check but a visit that no reader and no reuse will take.
func (f *effect) withhold() {
	f.found = nil
	f.visit.aside, f.visit.reuseScope, f.visit.tier, f.visit.markdownHash = true, 0, "", nil
}

const releaseVisitSQL = `
	UPDATE fetchmill.visit
	SET version_id = @version, change = @change, aside = @aside, tier = @tier, markdown_sha256 = @markdown_sha256
	WHERE id = @id`

func queueReleasedVisits(steps *pgx.Batch, visits []*visitRow) {
	for _, v := range visits {
		steps.Queue(releaseVisitSQL, pgx.NamedArgs{
			"id": v.id, "version": postgres.OrNull(v.version), "change": postgres.OrNull(v.change), "aside": v.aside,
			"tier": postgres.OrNull(v.tier), "markdown_sha256": v.markdownHash,
		})
	}
}
