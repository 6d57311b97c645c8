package politeness

import (
	"math"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

const (
	day = 24 * time.Hour
	// callPatience is how long a call waits for Crawl-delay or Retry-After. Past it, it is told when to come back.
	callPatience = 10 * time.Second
)

// Pace is the budget that a batch or a call asks for.
type Pace struct {
	Gap         time.Duration
	Concurrency int
	// Daily is zero for no limit.
	Daily      int
	ObeysDelay bool
	// ByMCP says that the day's count is that of MCP, which is apart from that of other batches.
	ByMCP bool
}

// PaceColumns reads the Pace of the batch b, for Fields to scan.
const PaceColumns = `b.gap, b.concurrency, b.daily, b.obeys_delay, b.source IN ('mcp', 'calls')`

// Fields are the destinations of PaceColumns.
func (p *Pace) Fields() []any {
	return []any{&p.Gap, &p.Concurrency, &p.Daily, &p.ObeysDelay, &p.ByMCP}
}

// Limits is all that holds a job back on a site. A zero time is no limit.
type Limits struct {
	// Pace has the site's rule applied.
	Pace
	// CrawlDelay is zero unless the job has to keep one.
	CrawlDelay time.Duration
	// LeftToday is meaningful if Daily is set.
	LeftToday int
	// PacedUntil follows from the rate, BlockedUntil from Retry-After, and DelayedUntil from Crawl-delay.
	PacedUntil, BlockedUntil, DelayedUntil time.Time
}

// DaySpent reports whether the job has to wait for tomorrow.
func (l Limits) DaySpent() bool { return l.Daily > 0 && l.LeftToday <= 0 }

// OpensAt is the first moment at which Retry-After and Crawl-delay allow a request.
func (l Limits) OpensAt() time.Time { return Latest(l.BlockedUntil, l.DelayedUntil) }

// Spacing is the least time between two of the job's kind.
func (l Limits) Spacing() time.Duration { return max(l.Gap, l.CrawlDelay) }

// Limits returns the limits on a batch job.
func (s *Site) Limits(pace Pace) Limits {
	if IsUnmetered(s.Name) {
		return Limits{Pace: Pace{Concurrency: math.MaxInt32}}
	}
	l := Limits{Pace: s.rule.applyTo(pace), PacedUntil: s.NextAt, BlockedUntil: s.BlockedUntil}
	l.LeftToday = l.Daily - *s.dayCount(pace.ByMCP)
	if l.ObeysDelay && s.CrawlDelay > 0 {
		l.CrawlDelay, l.DelayedUntil = s.CrawlDelay, s.AnsweredAt.Add(s.CrawlDelay)
	}
	if l.CrawlDelay > 0 || s.Health.Slowed() {
		l.Concurrency = 1
	}
	return l
}

// CallLimits returns the limits on a call that ChargeCall has let through: those that no burst may pass.
func (s *Site) CallLimits(pace Pace) Limits {
	healthy := *s
	healthy.Health = Health{}
	l := healthy.Limits(pace)
	l.Gap, l.Daily, l.PacedUntil = 0, 0, time.Time{}
	return l
}

// Tomorrow is when the day's counts start again.
func (s *Site) Tomorrow() time.Time { return s.Now.Truncate(day).Add(day) }

// DailyWait is in how many seconds the day begins on which the daily budget lets the last of some jobs through.
func (s *Site) DailyWait(l Limits, queued int) float64 {
	over := queued - max(l.LeftToday, 0)
	if l.Daily == 0 || over <= 0 {
		return 0
	}
	return s.Tomorrow().Sub(s.Now).Seconds() + float64((over-1)/l.Daily)*day.Seconds()
}

func (s *Site) dayCount(byMCP bool) *int {
	if byMCP {
		return &s.CallsToday
	}
	return &s.FetchesToday
}

// Charge counts one fetch toward the day's budget.
func (s *Site) Charge(byMCP bool) {
	if !IsUnmetered(s.Name) {
		*s.dayCount(byMCP)++
	}
}

// Window is a stretch of a site's time, on the database's clock, that belongs to one worker.
// A request uses up one gap of it, from the moment at which it starts.
type Window struct{ From, Until time.Time }

// Book reserves the site's time up to a moment, and returns the part that was still free.
func (s *Site) Book(until time.Time) Window {
	from := s.NextAt
	// It always moves, so that no older window of the worker can be given back from under this one.
	s.NextAt = Latest(until, from.Add(time.Microsecond)).Truncate(time.Microsecond)
	return Window{from, s.NextAt}
}

// ChargeCall borrows a gap from the site's next minute, or says why it cannot.
func (s *Site) ChargeCall(budget jobs.Budget) *jobs.Failure {
	l := s.Limits(Pace{
		Gap: budget.Gap(), Concurrency: budget.SiteConcurrency, Daily: budget.SiteDaily, ObeysDelay: !budget.IgnoreRobots, ByMCP: true,
	})
	debt, credit := max(0, s.NextAt.Sub(s.Now)), max(0, time.Minute-l.Gap)
	held := max(0, l.OpensAt().Sub(s.Now)) + l.CrawlDelay*time.Duration(s.Leased.Jobs+s.queuedCalls)
	switch {
	case l.DaySpent():
		return exhausted(jobs.HostDay, s.Tomorrow().Sub(s.Now), "%s has had today's calls (--site-daily)", s.Name)
	case held > callPatience:
		return exhausted(jobs.HostMinute, held, "%s has asked for a pause, by Retry-After or Crawl-delay", s.Name)
	case l.Gap > 0 && debt > credit:
		return exhausted(jobs.HostMinute, debt-credit, "%s has had this minute's fetches (--site-rpm)", s.Name)
	}
	if s.Charge(true); l.Gap > 0 {
		s.Book(s.Now.Add(debt + l.Gap))
	}
	return nil
}

func exhausted(budget jobs.BudgetName, wait time.Duration, cause string, site jobs.Site) *jobs.Failure {
	seconds := int(math.Ceil(wait.Seconds()))
	failure := jobs.Fail(jobs.BudgetExhausted, cause+"; try again in %d s", site, seconds)
	failure.Budget, failure.RetryAfterS = budget, seconds
	return failure
}

// shortenWait follows a change of pace, so that the site does not wait out a gap that no longer holds.
// It leaves alone the pause of a failing site, the debt of calls, and what a worker may still use of its window.
func (s *Site) shortenWait(widestGap time.Duration) {
	const windowInUse = 10 * time.Second
	limit := s.Now.Add(s.Limits(Pace{Gap: widestGap}).Gap)
	if s.Leased.Jobs > 0 {
		limit = limit.Add(windowInUse)
	}
	if s.NextAt.After(limit) && !s.Health.Slowed() && s.CallsToday == 0 {
		s.NextAt = limit
	}
}

// Report is what one run of a job tells its site.
type Report struct {
	// Answer is nil if the run made no request. AnsweredAt is when its last one ended.
	Answer     *Answer
	AnsweredAt time.Time
	// Refund takes the job off the day's count, which is that of MCP if ByMCP is set.
	Refund, ByMCP bool
	// Unused is the end of its worker's window, which nobody needs any more.
	Unused Window
}

// Record updates the site's budget and health.
func (s *Site) Record(r Report) {
	if IsUnmetered(s.Name) {
		return
	}
	if s.NextAt.Equal(r.Unused.Until) {
		s.NextAt = r.Unused.From
	}
	if count := s.dayCount(r.ByMCP); r.Refund && *count > 0 {
		*count--
	}
	if r.Answer == nil {
		return
	}
	if s.CrawlDelay > 0 {
		s.AnsweredAt = Latest(s.AnsweredAt, r.AnsweredAt)
	}
	if r.Answer.Proxied {
		return
	}
	var reaction Reaction
	if s.Health, reaction = s.Health.After(*r.Answer, s.Now, s.Leased.Jobs > 1); reaction.Pause > 0 {
		s.NextAt = Latest(s.NextAt, s.Now.Add(reaction.Pause))
	}
	if r.Answer.RetryAfter > 0 {
		s.BlockedUntil = Latest(s.BlockedUntil, s.Now.Add(r.Answer.RetryAfter))
	}
}

// Latest returns the last of some moments.
func Latest(first time.Time, others ...time.Time) time.Time {
	for _, t := range others {
		if t.After(first) {
			first = t
		}
	}
	return first
}
