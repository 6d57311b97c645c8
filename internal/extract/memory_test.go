// The race detector makes sync.Pool drop items at random, so that allocations no longer tell what a page costs.
//go:build !race

package extract_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/jobs"
)

func TestHeavyPagesKeepTheirEndInLinearMemory(t *testing.T) {
	const size = 64 << 10
	for _, p := range heavyPages {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		content, err := extractAll(p.of(size), jobs.ExtractFull)
		runtime.ReadMemStats(&after)
		if perByte := (after.TotalAlloc - before.TotalAlloc) / size; err != nil || perByte > 400 || !strings.Contains(content.Markdown, "The end.") {
			t.Errorf("%s: %v, %d bytes allocated for each, ends %q", p.name, err, perByte, content.Markdown[max(len(content.Markdown)-40, 0):])
		}
	}
}
