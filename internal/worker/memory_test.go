package worker

import (
	"math"
	"testing"

	"github.com/fetchmill/fetchmill/internal/tiers"
)

func TestMemoryWithinLimits(t *testing.T) {
	const unset = math.MaxInt64
	for name, c := range map[string]struct {
		concurrency        int
		goLimit, container int64
		want               tiers.Memory
		collectAt          int64
	}{
		"no limit":                  {256, unset, 0, tiers.Memory{Budget: 1e9}, 8e8},
		"more jobs":                 {261, unset, 0, tiers.Memory{Budget: 1e9 + 10<<20}, 8e8 + 8<<20},
		"a small container":         {256, unset, 5e8, tiers.Memory{Budget: 5e8, Limit: 5e8}, 4e8},
		"a large container":         {256, unset, 8e9, tiers.Memory{Budget: 1e9, Limit: 8e9}, 8e8},
		"GOMEMLIMIT":                {256, 4e9, 8e9, tiers.Memory{Budget: 4e9, Limit: 4e9}, 4e9},
		"more than the container's": {256, 4e9, 2e9, tiers.Memory{Budget: 2e9, Limit: 2e9}, 16e8},
	} {
		if got, collectAt := memoryWithin(Settings{Concurrency: c.concurrency}, c.goLimit, c.container); got != c.want || collectAt != c.collectAt {
			t.Errorf("%s: got %+v and %d", name, got, collectAt)
		}
	}
}
