package tiers

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

func TestRetryAfterIsTheSameInAnyZoneAndOnAnyClock(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		now, wait := time.Unix(random.Int64N(2e9), 0).UTC(), time.Duration(random.IntN(86400))*time.Second
		until := now.Add(wait).In(time.FixedZone("", (random.IntN(48)-24)*1800))
		for _, value := range []string{until.UTC().Format(http.TimeFormat), until.Format(time.RFC1123Z), until.Format(time.RFC3339)} {
			headers := jobs.Headers{"date": now.Format(http.TimeFormat), "retry-after": value}
			if got := retryAfter(&jobs.Response{Status: http.StatusTooManyRequests, Headers: headers}); got != wait {
				t.Fatalf("%v: got %v, want %v", headers, got, wait)
			}
		}
	}
}

func TestDirectivesForOthersAreLeftOut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names, directives := []string{"", "FetchMill: ", "otherbot: "}, []string{"noindex", "nofollow", "noai"}
	for range 200 {
		var items, want []string
		forUs := true
		for range 1 + random.IntN(6) {
			name, directive := names[random.IntN(len(names))], directives[random.IntN(len(directives))]
			if forUs = name == names[1] || name == "" && forUs; forUs {
				want = append(want, directive)
			}
			if items = append(items, name+directive); random.IntN(3) == 0 {
				items = append(items, "max-snippet: 20")
			}
		}
		if got := directivesForUs(strings.Join(items, ", ")); !slices.Equal(got, want) {
			t.Fatalf("%q: got %q, want %q", items, got, want)
		}
	}
}
