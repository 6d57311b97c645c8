package worker

import (
	"context"
	"fmt"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
)

// applyVerdict does to the job's lane what its failure means for the site's health. It comes before the job's
// outcome is stored, while the site, which is down to one fetch at a time by then, can be given no other job.
func (j *job) applyVerdict(ctx context.Context, failure *jobs.Failure) error {
	c := j.claim
	if !j.asked || c.Call != nil {
		return nil
	}
	health, reaction := c.Health.After(politeness.AnswerOf(failure, &j.plan.options), j.clock.now(), false)
	switch reaction.Verdict {
	case politeness.Sample:
		return j.store.Frontier.SampleLane(ctx, c)
	case politeness.Dead:
		verdict := *failure
		verdict.Message = fmt.Sprintf("%d fetches in a row from %s have failed, the last with: %s", health.Strikes, c.Site, failure.Message)
		j.settled = true
		return j.store.Frontier.FailLane(ctx, c, &verdict)
	default:
		return nil
	}
}
