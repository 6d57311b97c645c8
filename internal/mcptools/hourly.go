package mcptools

import (
	"math"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

// hourlyBudget lets no sixty minutes hold more than its limit of URLs. A limit of zero is none.
type hourlyBudget struct {
	limit int
	mu    sync.Mutex
	// spent has the time of each URL of the last hour, oldest first.
	spent []time.Time
}

// spend charges all of n URLs, or none.
func (b *hourlyBudget) spend(n int) *jobs.Failure {
	if b.limit == 0 {
		return nil
	}
	if n > b.limit {
		return invalid("this server takes %d URLs an hour (--calls-per-hour), and the batch may need %d", b.limit, n)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	for len(b.spent) > 0 && now.Sub(b.spent[0]) >= time.Hour {
		b.spent = b.spent[1:]
	}
	if excess := len(b.spent) + n - b.limit; excess > 0 {
		seconds := int(math.Ceil((time.Hour - now.Sub(b.spent[excess-1])).Seconds()))
		failure := jobs.Fail(jobs.BudgetExhausted, "%d of this server's %d URLs an hour are left (--calls-per-hour); try again in %d s",
			b.limit-len(b.spent), b.limit, seconds)
		failure.Budget, failure.RetryAfterS = jobs.GlobalHour, seconds
		return failure
	}
	for range n {
		b.spent = append(b.spent, now)
	}
	return nil
}
