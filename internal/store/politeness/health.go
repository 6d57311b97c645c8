package politeness

import (
	"math"
	"net/http"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// slowAfter strikes in a row, a site gets one fetch at a time, with pauses.
	slowAfter = 8
	// StrikeRound is after how many strikes in a row a site that is down is examined, again and again.
	StrikeRound = 12
	// minRounds of failures, all but the first picked at random, show that a site is dead and not just broken in part.
	minRounds = 4
)

// Health is the state of a site that fails. The zero value is a healthy site, and any good answer leads back to it.
//
//	healthy -> slowed (8 strikes) -> doubted (each 12 while it is down) -> dead (4 such rounds)
//
// A doubted site is asked for its robots.txt again, and is dead sooner if that cannot be had.
type Health struct {
	// Strikes counts the failures and refusals in a row.
	Strikes int
	// DoubtedAt, if set, rules out the copies of robots.txt that were fetched before.
	DoubtedAt time.Time
}

// Slowed reports whether the site gets one fetch at a time.
func (h Health) Slowed() bool { return h.Strikes >= slowAfter }

// Answer is what a fetch says about its site's health. The zero value is a good answer.
type Answer struct {
	// Strike is a failure or a refusal. Down says that it was no refusal, but no answer or a server error.
	Strike, Down bool
	RetryAfter   time.Duration
	// Proxied says that the strike may be a proxy's. It counts against the job's lane, and not against its site.
	Proxied bool
	// RetryWait and Retries are the job's options, which also set the patience with its site.
	RetryWait time.Duration
	Retries   int
}

// AnswerOf judges the result of a fetch. The failure is nil if it went well.
func AnswerOf(f *jobs.Failure, options *jobs.Options) Answer {
	if f == nil || f.Code != jobs.UpstreamDown && !f.Retryable() && f.Status != http.StatusForbidden && f.Reason != jobs.ReasonBotWall {
		return Answer{}
	}
	return Answer{
		Strike: true, Down: f.SiteDown(), RetryAfter: f.RetryAfter, Proxied: options.Proxy != "",
		RetryWait: options.RetryWait, Retries: options.Retries,
	}
}

// Verdict is what becomes of the jobs that are queued behind a failure.
type Verdict int

// The verdicts.
const (
	// Continue leaves them alone.
	Continue Verdict = iota
	// Sample draws the next round from all over the queue, in case only a part of the site is broken.
	Sample
	// Dead fails them with no request.
	Dead
)

// Reaction is what an answer leads to.
type Reaction struct {
	// Pause is how long the site gets no further fetch.
	Pause   time.Duration
	Verdict Verdict
}

// After returns the health that follows an answer. Fetches that fail side by side may be one short outage,
// so while others are running, strikes count only until the site is slowed.
func (h Health) After(a Answer, now time.Time, othersRunning bool) (Health, Reaction) {
	if !a.Strike {
		return Health{}, Reaction{}
	}
	var r Reaction
	if counts := !othersRunning || !h.Slowed(); counts {
		if h.Strikes++; a.Down && h.Strikes%StrikeRound == 0 {
			h.DoubtedAt, r.Verdict = now, Sample
			if rounds := h.Strikes / StrikeRound; rounds%max(minRounds, a.Retries+1) == 0 {
				r.Verdict = Dead
			}
		}
	}
	if h.Slowed() {
		// A twentieth of --retry-wait, half as much again with each strike, and at most twice --retry-wait.
		r.Pause = time.Duration(float64(a.RetryWait) * min(2, 0.05*math.Pow(1.5, float64(h.Strikes-slowAfter))))
	}
	return h, r
}
