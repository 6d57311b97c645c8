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
	}{
		"no limit":                  {256, unset, 0, tiers.Memory{Budget: 1e9}},
		"more jobs":                 {261, unset, 0, tiers.Memory{Budget: 1e9 + 10<<20}},
		"a small container":         {256, unset, 5e8, tiers.Memory{Budget: 5e8, Limit: 5e8}},
		"a large container":         {256, unset, 8e9, tiers.Memory{Budget: 1e9, Limit: 8e9}},
		"GOMEMLIMIT":                {256, 4e9, 8e9, tiers.Memory{Budget: 4e9, Limit: 4e9}},
		"more than the container's": {256, 4e9, 2e9, tiers.Memory{Budget: 2e9, Limit: 2e9}},
	} {
		if got := memoryWithin(Settings{Concurrency: c.concurrency}, c.goLimit, c.container); got != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
