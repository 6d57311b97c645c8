package politeness

import (
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// StrikeRound is after how many strikes in a row a site that is down is looked into, again and again.
const StrikeRound = 12

// Report is what one or more runs learned of a site's health, and what they give back of its budget.
type Report struct {
	Site  jobs.Site `json:"site"`
	Asked bool      `json:"asked,omitempty"`
	// Recovered says that an answer was fine; Strikes counts the failures and refusals since.
	Recovered bool `json:"recovered,omitempty"`
	Strikes   int  `json:"strikes"`
	// Down says that the last strike was no refusal, but no answer worth the name.
	Down        bool    `json:"down,omitempty"`
	RetryAfterS float64 `json:"retry_after_s,omitempty"`
	RetryWaitS  float64 `json:"retry_wait_s,omitempty"`
	// Unused counts the slots in which no request was made; the latest ran from SlotStart to SlotEnd.
	Unused    int       `json:"unused"`
	SlotStart time.Time `json:"slot_start,omitzero"`
	SlotEnd   time.Time `json:"slot_end,omitzero"`
	// UnusedByMCP is the part of Unused that was charged to the day's calls.
	UnusedByMCP int `json:"unused_by_mcp"`
}

// IsStrike reports whether a failure counts against the health of its site.
func IsStrike(f *jobs.Failure) bool {
	return f.Code == jobs.UpstreamDown || f.Retryable() || f.Status == http.StatusForbidden || f.Reason == jobs.ReasonBotWall
}

// then returns the report of r followed by next.
func (r Report) then(next Report) Report {
	r.Site, r.Asked = next.Site, r.Asked || next.Asked
	r.RetryAfterS, r.RetryWaitS = max(r.RetryAfterS, next.RetryAfterS), max(r.RetryWaitS, next.RetryWaitS)
	switch {
	case next.Recovered:
		r.Recovered, r.Strikes, r.Down = true, 0, false
	case next.Strikes > 0:
		r.Strikes, r.Down = r.Strikes+next.Strikes, next.Down
	}
	r.UnusedByMCP += next.UnusedByMCP
	if r.Unused += next.Unused; next.SlotEnd.After(r.SlotEnd) {
		r.SlotStart, r.SlotEnd = next.SlotStart, next.SlotEnd
	}
	return r
}

// QueueReports slows a site from its eighth strike in a row: its next slot moves off by a
// twentieth of --retry-wait, half as much again with each strike, up to twice --retry-wait.
// After each round, a site that is down is doubted. One good answer ends both.
// Fetches that fail side by side may be one blip, so they count only up to the eighth.
func QueueReports(steps *pgx.Batch, reports []Report) {
	bySite := map[jobs.Site]Report{}
	for _, report := range reports {
		if report.Site != NoSite {
			bySite[report.Site] = bySite[report.Site].then(report)
		}
	}
	if len(bySite) == 0 {
		return
	}
	steps.Queue(`
		UPDATE fetchmill.site s
		SET (strikes, next_at, doubted_at) = (
				SELECT now.strikes,
				       greatest(
				           CASE WHEN s.next_at = r.slot_end THEN r.slot_start ELSE s.next_at END,
				           CASE WHEN r.strikes > 0 AND now.strikes >= fetchmill.strike_limit() THEN clock_timestamp() + make_interval(
				               secs => r.retry_wait_s * least(2, 0.05 * 1.5 ^ least(20, now.strikes - fetchmill.strike_limit()))) END),
				       CASE WHEN r.down AND now.strikes / $2 > before / $2 THEN clock_timestamp()
				            WHEN r.recovered IS NULL THEN s.doubted_at END
				FROM (SELECT CASE WHEN r.recovered THEN 0 ELSE s.strikes END AS before) earlier,
				LATERAL (SELECT least(
				    before + r.strikes, CASE WHEN s.running > 1 THEN greatest(before, fetchmill.strike_limit()) END) AS strikes) now),
		    blocked_until = greatest(s.blocked_until, clock_timestamp() + make_interval(secs => r.retry_after_s)),
		    answered_at = CASE WHEN r.asked THEN clock_timestamp() ELSE s.answered_at END,
		    day_fetches = greatest(0, s.day_fetches - r.unused + r.unused_by_mcp),
		    day_calls = greatest(0, s.day_calls - r.unused_by_mcp)
		FROM jsonb_to_recordset($1) AS r (
			site text, asked boolean, recovered boolean, strikes integer, down boolean,
			retry_after_s float8, retry_wait_s float8, unused integer, unused_by_mcp integer, slot_start timestamptz, slot_end timestamptz)
		WHERE s.name = r.site
		  AND (r.strikes + r.unused + s.strikes > 0 OR r.retry_after_s > 0 OR s.crawl_delay > '0')`,
		postgres.JSONB(slices.Collect(maps.Values(bySite))), StrikeRound)
}
