package worker

import (
	"context"
	"fmt"

	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/jobs"
)

// answerOf judges a result. A Retry-After that came through a proxy is the site's own if it came over TLS.
func (j *job) answerOf(failure *jobs.Failure) politeness.Answer {
	answer := politeness.AnswerOf(failure, &j.plan.options)
	answer.Proxied = answer.Proxied && (answer.RetryAfter == 0 || !j.secure)
	return answer
}

// applyVerdict does to the job's lane what its failure means for the site's health. It comes before the job's
// outcome is stored, while the site, which is down to one fetch at a time by then, can be given no other job.
func (j *job) applyVerdict(ctx context.Context, failure *jobs.Failure) (err error) {
	c := j.claim
	if !j.asked || c.Call != nil || politeness.IsUnmetered(c.Site) {
		return nil
	}
	answer := j.answerOf(failure)
	health, reaction := c.Health.After(answer, j.clock.now(), false)
	if answer.Proxied || !answer.Strike && c.LaneHealth.Strikes > 0 {
		if health, reaction, err = j.store.Frontier.RecordInLane(ctx, c, answer); err != nil {
			return err
		}
	}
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
