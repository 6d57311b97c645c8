package tiers

import (
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

func TestRetryAfterIsTheSameInAnyZoneAndOnAnyClock(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		now, wait := time.Unix(random.Int64N(2e9), 0).UTC(), time.Duration(random.IntN(86400))*time.Second
		until := now.Add(wait).In(time.FixedZone("", (random.IntN(48)-24)*1800))
		for _, value := range []string{until.UTC().Format(http.TimeFormat), until.Format(time.RFC1123Z), until.Format(time.RFC3339)} {
			headers := fetch.Headers{"date": now.Format(http.TimeFormat), "retry-after": value}
			if got := (&fetch.Response{Status: http.StatusTooManyRequests, Headers: headers}).RetryAfter(); got != wait {
				t.Fatalf("%v: got %v, want %v", headers, got, wait)
			}
		}
	}
}
