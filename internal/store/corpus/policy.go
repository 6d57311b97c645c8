package corpus

import (
	"time"

	"github.com/fetchmill/fetchmill/internal/options"
	"github.com/fetchmill/fetchmill/jobs"
)

// Policy says what a job may do to its URL's page. Whatever it says, a job touches only the copy of its own audience.
type Policy string

// The policies.
const (
	// Owner is a job of one of the operator's batches. It replaces the page.
	Owner Policy = ""
	// Reader is a job of a batch that its caller takes for a read. It updates a page that was obtained in the same way.
	Reader Policy = "reader"
	// Caller is a single fetch. It is a Reader that starts no page from a part of one.
	Caller Policy = "caller"
	// Bystander leaves only its visit.
	Bystander Policy = "bystander"
)

// PolicyOf returns that of the jobs of a batch with this source.
func PolicyOf(source jobs.Source) Policy {
	switch source {
	case jobs.SourceMCP, jobs.SourceScrape:
		return Reader
	case jobs.SourceCalls:
		return Caller
	default:
		return Owner
	}
}

// Recipe is how a job fetches, and with what right. A page keeps that of the job that started it, or of its latest Owner.
type Recipe struct {
	options.Way
	Policy Policy `json:"policy,omitzero"`
}

// finding is what a check says about its URL.
type finding int

const (
	// foundNothing is a failure that leaves open whether the page is still there.
	foundNothing finding = iota
	foundWhole
	// foundUnfinished is a page that is known to be cut, or that the browser did not finish.
	foundUnfinished
	foundMissing
)

// check is one fetch of a URL, as far as decide needs it.
type check struct {
	Recipe
	finding    finding
	at         time.Time
	extraction jobs.Extraction
	// steered says that the browser ran the job's steps first, so that it may show what only this job has asked for.
	steered bool
	// tier is empty unless a page was found.
	tier    jobs.Tier
	private bool
	// othersHaveIt says that some other audience has a copy.
	othersHaveIt bool
	// doubted is a loss, found by a refresh whose site is not yet known to be well.
	doubted bool
	// disputed says that another job's loss at this URL is withheld.
	disputed bool
	// echo is a read whose text differs from the copy's only in what is volatile.
	echo bool
}

// verdict is what a check does to the copy of its audience.
type verdict int

const (
	// leave keeps the check apart: its job gets the answer, and neither the page nor its history shows it.
	leave verdict = iota
	// outdated is a check that belongs to the history, but is older than what the page knows.
	outdated
	replace
	gone
	// withhold keeps the check from the page and from its batch, until it is released or dropped.
	withhold
)

// decide is the one rule for who may change a page. stored is nil if the check's audience has no copy.
func decide(stored *pageCopy, c check) verdict {
	switch {
	case c.doubted:
		return withhold
	case c.finding == foundNothing || !c.speaksFor(stored):
		return leave
	case c.echo, c.disputed && c.Policy != Owner && stored != nil:
		return leave
	case stored == nil && c.finding == foundMissing:
		return leave
	case stored == nil:
		return replace
	case c.at.Before(stored.lastWord()):
		return outdated
	case c.finding == foundMissing:
		return gone
	case c.finding == foundUnfinished && stored.isWhole():
		return leave
	default:
		return replace
	}
}

// speaksFor reports whether the check has any say about a copy, or about starting one.
func (c check) speaksFor(stored *pageCopy) bool {
	switch {
	case c.Policy == Owner:
		return true
	case c.Policy == Bystander:
		return false
	case stored == nil:
		isPart := c.extraction.Selector != "" || c.extraction.Drop != ""
		return !c.steered && !(c.Policy == Caller && isPart) && !(c.private && c.othersHaveIt)
	case c.Policy == Caller && c.private:
		return false // single fetches share an audience, but not their credentials
	case stored.isMakeshift() && c.extraction == jobs.Defaults().Extraction:
		return c.fetchedLike(stored)
	default:
		return c.extraction == stored.seen.Extraction && c.fetchedLike(stored)
	}
}

// comesBefore reports whether the copy that the check replaces takes the place of the one in front.
// A public read takes it only from a single fetch with credentials, whose copy nothing will ever update.
func (c check) comesBefore(front *pageCopy) bool {
	isOrphan := front != nil && front.Recipe != nil && front.Recipe.Policy == Caller
	return c.Policy == Owner || !c.private && isOrphan
}

// fetchedLike reports whether an origin that has not changed would give the check what it gave the copy.
// Options that chose no other tier make no difference.
func (c check) fetchedLike(stored *pageCopy) bool {
	if stored.Recipe == nil {
		return false
	}
	inTier := func(tier jobs.Tier) bool { return c.tier == tier || stored.seen.Tier == tier }
	switch {
	case c.Request != stored.Recipe.Request, c.Scans != stored.Recipe.Scans:
		return false
	case c.Browser != stored.Recipe.Browser && inTier(jobs.TierBrowser):
		return false
	case c.HTMLOnly != stored.Recipe.HTMLOnly && (inTier(jobs.TierMarkdown) || c.finding == foundMissing):
		return false
	default:
		return true
	}
}
