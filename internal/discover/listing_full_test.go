//go:build full

package discover

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestFullListKeepsToTheProtocolsLimits(t *testing.T) {
	var many strings.Builder
	for i := range MaxListingEntries + 1 {
		fmt.Fprintf(&many, "http://a.org/%d\n", i)
	}
	bomb := zipped(urlset("/a")) + strings.Repeat(zipped(strings.Repeat(" ", 1<<20)), 60)
	for response, want := range map[*fetch.Response]int{answer(many.String()): MaxListingEntries, answer(bomb): 1} {
		entries, failure := newRules(t, jobs.Crawling{}).List(root, response)
		if len(entries) != want || failure == nil || failure.Code != jobs.TooLarge {
			t.Errorf("got %d entries and %v, want %d and too_large", len(entries), failure, want)
		}
	}
}
