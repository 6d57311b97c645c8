package politeness

import (
	"net/http"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func TestHealthAfterAnAnswer(t *testing.T) {
	refused := Answer{Strike: true, RetryWait: 20 * time.Second, Retries: 3}
	down := refused
	down.Down = true
	patient := down
	patient.Retries = 5
	for _, c := range []struct {
		name          string
		strikes       int
		answer        Answer
		othersRunning bool
		want          Health
		reaction      Reaction
	}{
		{"a good answer clears all", 47, Answer{}, false, Health{}, Reaction{}},
		{"a first strike costs nothing", 0, down, false, Health{Strikes: 1}, Reaction{}},
		{"the eighth slows the site", 7, down, true, Health{Strikes: 8}, Reaction{Pause: time.Second}},
		{"the pause grows", 8, refused, false, Health{Strikes: 9}, Reaction{Pause: 1500 * time.Millisecond}},
		{"failures side by side count no further", 8, down, true, Health{Strikes: 8}, Reaction{Pause: time.Second}},
		{"a round ends in a sample", 23, down, false, Health{24, noon}, Reaction{40 * time.Second, Sample}},
		{"four rounds are a dead site", 47, down, false, Health{48, noon}, Reaction{40 * time.Second, Dead}},
		{"more retries take more rounds", 47, patient, false, Health{48, noon}, Reaction{40 * time.Second, Sample}},
		{"but they end too", 71, patient, false, Health{72, noon}, Reaction{40 * time.Second, Dead}},
		{"a site that refuses is never dead", 47, refused, false, Health{Strikes: 48}, Reaction{Pause: 40 * time.Second}},
	} {
		if got, reaction := (Health{Strikes: c.strikes}).After(c.answer, noon, c.othersRunning); got != c.want || reaction != c.reaction {
			t.Errorf("%s: got %+v and %+v, want %+v and %+v", c.name, got, reaction, c.want, c.reaction)
		}
	}
}

func TestWhatCountsAsAStrike(t *testing.T) {
	status := func(code jobs.Code, status int, retryAfter time.Duration) *jobs.Failure {
		return &jobs.Failure{Code: code, Detail: jobs.Detail{Status: status}, RetryAfter: retryAfter}
	}
	for name, c := range map[string]struct {
		failure *jobs.Failure
		want    Answer
	}{
		"a page":            {nil, Answer{}},
		"404":               {status(jobs.UpstreamStatus, http.StatusNotFound, 0), Answer{}},
		"403":               {status(jobs.UpstreamRefused, http.StatusForbidden, 0), Answer{Strike: true}},
		"429":               {status(jobs.UpstreamRefused, http.StatusTooManyRequests, 0), Answer{Strike: true}},
		"no connection":     {jobs.Down(jobs.PhaseConnect, "refused"), Answer{Strike: true, Down: true}},
		"503 with its wait": {status(jobs.UpstreamDown, http.StatusServiceUnavailable, time.Hour), Answer{Strike: true, RetryAfter: time.Hour}},
	} {
		if got := AnswerOf(c.failure, &jobs.Options{}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
