package fetch

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// MaxRetryAfter keeps one wild header from closing a site for good.
const MaxRetryAfter = 24 * time.Hour

// RetryAfter is the wait that a 429 or 503 asks for. It reads a date against the origin's own clock, which may be wrong by more than the wait.
func (r *Response) RetryAfter() time.Duration {
	if r.Status != http.StatusTooManyRequests && r.Status != http.StatusServiceUnavailable {
		return 0
	}
	value := r.Headers["retry-after"]
	first, _, _ := strings.Cut(value, ",")
	if seconds, err := strconv.ParseFloat(first, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, MaxRetryAfter.Seconds()) * float64(time.Second))
	}
	until, err := parseHeaderDate(value)
	if err != nil {
		return 0
	}
	now, err := parseHeaderDate(r.Headers["date"])
	if err != nil {
		now = r.FetchedAt
	}
	return max(0, min(until.Sub(now), MaxRetryAfter))
}

// parseHeaderDate also takes the zones that origins write in place of GMT.
func parseHeaderDate(value string) (time.Time, error) {
	for _, layout := range [...]string{time.RFC1123Z, time.RFC1123, time.RFC3339} {
		if date, err := time.Parse(layout, value); err == nil {
			return date, nil
		}
	}
	return http.ParseTime(value)
}
