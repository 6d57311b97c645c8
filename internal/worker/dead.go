package worker

import (
	"context"
	"fmt"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
)

// minRounds of failures, all but the first picked at random, show that a site is dead and not just broken in part.
const minRounds = 4

// judgeSite ends the line of a site whose robots.txt answers while every page fails. It acts when a failure
// completes a round: it draws the next round from all over the line, or after enough of them fails the rest.
func (j *job) judgeSite(ctx context.Context, failure *jobs.Failure) error {
	c, strikes := j.claim, j.claim.Strikes+1
	if failure == nil || !failure.SiteDown() || !j.asked || c.Call != nil || strikes%politeness.StrikeRound != 0 {
		return nil
	}
	if rounds := strikes / politeness.StrikeRound; rounds%max(minRounds, j.plan.options.Retries+1) != 0 {
		return j.store.Frontier.SampleLane(ctx, c)
	}
	verdict := *failure
	verdict.Message = fmt.Sprintf("%d fetches in a row from %s have failed, the last with: %s", strikes, c.Site, failure.Message)
	j.settled = true
	return j.store.Frontier.FailLane(ctx, c, &verdict)
}
