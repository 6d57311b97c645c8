package worker

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/tiers"
	"github.com/fetchmill/fetchmill/jobs"
)

// maxWitnesses is enough that a page which is deleted does not pass for the end of a session.
const maxWitnesses = 3

// askWitnesses returns nil as soon as one shows that the session holds. If none does, it ends the session on this evidence.
func (s *session) askWitnesses(ctx context.Context, evidence string) (*jobs.Failure, error) {
	var unanswered *jobs.Failure
	pages := s.pagesToAsk()
	for i, u := range pages {
		switch answer, err := s.ask(ctx, u); {
		case err != nil:
			return nil, err
		case answer.SignedIn, !s.knowsSign() && answer.Page != nil && s.isWitness(u):
			return nil, cmp.Or(s.holds(ctx), s.dismiss(ctx, pages[:i]))
		case answer.Failure != nil && (answer.Failure.Retryable() || answer.Failure.Code == jobs.BrowserUnavailable):
			unanswered = answer.Failure
		}
	}
	if unanswered == nil {
		return s.end(ctx, evidence)
	}
	unanswered.Message = "it cannot be checked that the session still holds: " + unanswered.Message
	return unanswered, nil
}

// pagesToAsk are the witnesses, the start URL, and where those are few the origin's home page. The job's own has answered already.
func (s *session) pagesToAsk() []jobs.URL {
	own, start := s.job.claim.URL, s.job.start()
	pages := postgres.Column(s.Witnesses, func(w frontier.Witness) jobs.URL { return w.URL })
	add := func(u jobs.URL) {
		if !slices.Contains(pages, u) {
			pages = append(pages, u)
		}
	}
	if start.Origin() == own.Origin() || len(pages) == 0 && start.Site() == own.Site() { // another origin may have another session
		add(start)
	}
	if len(pages) < maxWitnesses {
		add(jobs.URL(own.Origin() + "/"))
	}
	return slices.DeleteFunc(pages, func(u jobs.URL) bool { return u == own })
}

func (s *session) isWitness(u jobs.URL) bool {
	return slices.ContainsFunc(s.Witnesses, func(w frontier.Witness) bool { return w.URL == u })
}

// enlist makes the job a witness, if its origin needs one. Those that show the sign of a session displace those that do not.
func (s *session) enlist(ctx context.Context, result fetch.Result) error {
	c := s.job.claim
	if result.Page == nil || s.Marked && !result.SignedIn {
		return nil
	}
	if result.SignedIn && !s.Marked {
		s.Witnesses, s.Marked = nil, true
	}
	if len(s.Witnesses) >= maxWitnesses || s.isWitness(c.URL) {
		return nil
	}
	return s.saveWitnesses(ctx, append(s.Witnesses, frontier.Witness{Job: c.Job, URL: c.URL}))
}

// dismiss drops the witnesses that have failed to show a session which holds.
func (s *session) dismiss(ctx context.Context, failed []jobs.URL) error {
	if !slices.ContainsFunc(failed, s.isWitness) {
		return nil
	}
	return s.saveWitnesses(ctx, slices.DeleteFunc(s.Witnesses, func(w frontier.Witness) bool { return slices.Contains(failed, w.URL) }))
}

func (s *session) saveWitnesses(ctx context.Context, witnesses []frontier.Witness) error {
	c := s.job.claim
	return s.job.store.Frontier.SaveWitnesses(ctx, c.Batch, c.URL.Origin(), witnesses, s.Marked)
}

// ask fetches a page with the job's cookies, at its site's pace. Nothing of it is stored.
func (s *session) ask(ctx context.Context, u jobs.URL) (fetch.Result, error) {
	j := s.job
	if err := s.awaitTurn(ctx); err != nil {
		return fetch.Result{}, err
	}
	rules := j.rules // which stay those of the job's own page
	defer func() { j.rules = rules }()
	return j.ladder.Fetch(ctx, tiers.Request{
		URL: u, Start: j.start(), Options: &j.plan.options, Jar: s.jar, NeedsMenus: true, Gate: ownGate{j},
	})
}

// ownGate keeps an extra fetch within its job: it must not send that to another lane.
type ownGate struct{ job *job }

func (g ownGate) Permit(ctx context.Context, next jobs.URL, chain []fetch.Redirect) error {
	err := g.job.Permit(ctx, next, chain)
	if later, ok := errors.AsType[*postponed](err); ok && later.Next != "" {
		return jobs.Fail(jobs.UpstreamRefused, "the page leads to another site, as it does to a sign-in there")
	}
	return err
}

func (ownGate) EnterBrowser(context.Context, *fetch.Response) error { return nil }
func (ownGate) EnterOCR(context.Context, *fetch.Response) error     { return nil }
