package worker

import (
	"cmp"
	"context"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// refusal returns why a job ends with no request, or nil. A link that acts is queued only by an earlier release,
// or before the batch had credentials. One that signs out may also be in a sitemap.
func (j *job) refusal() *jobs.Failure {
	switch c := j.claim; {
	case c.Blocked:
		return deleted(c.URL)
	case c.Start != "" && j.plan.options.Private() && discover.SignsOut(fetch.Link{URL: c.URL}):
		return jobs.Blocked(jobs.RuleSignOut, "this URL would probably end the session of the batch's credentials")
	case c.Kind == jobs.KindPage && c.Depth > 0 && j.plan.options.Private() && discover.Acts(cmp.Or(c.Root, c.Start), c.URL):
		return wouldAct()
	default:
		return nil
	}
}

// refusesHop reports whether a crawl with credentials is being redirected to an action,
// as some wikis do from a missing page to its editor.
func (j *job) refusesHop(next jobs.URL, chain []fetch.Redirect) bool {
	return len(chain) > 0 && j.claim.Start != "" && j.plan.options.Private() && next.Site() == j.start().Site() && discover.Commands(next)
}

func wouldAct() *jobs.Failure {
	return jobs.Blocked(jobs.RuleAction, "with the batch's credentials, this URL would probably change something on its site")
}

func deleted(u jobs.URL) *jobs.Failure {
	return jobs.Blocked(jobs.RuleDeleted, "%s was deleted and blocked; `fetchmill delete --unblock` lifts that", u)
}

// unlessBlocked replaces a result that redirects have fetched from a blocked URL, so that nothing of it is stored.
func (j *job) unlessBlocked(ctx context.Context, result fetch.Result) (fetch.Result, error) {
	if result.Response == nil {
		return result, nil
	}
	landed := result.Response.Landing()
	if landed == j.claim.URL {
		return result, nil
	}
	blocked, err := j.store.Eraser.Blocked(ctx, landed)
	if blocked {
		result = fetch.Result{Failure: deleted(landed).AtHop(len(result.Response.Redirects))}
	}
	return result, err
}
