package tiers

import (
	"context"
	"net/url"
	"strings"

	"github.com/fetchmill/fetchmill/internal/cookies"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// SignIn runs Options.SignIn in the browser, from an empty jar. It returns the cookies that this leaves on the site of req.Start,
// or why it has failed. Of req it takes only Start, Options and Gate. The error is the Gate's or the context's.
func (l *Ladder) SignIn(ctx context.Context, req Request) ([]jobs.Cookie, *jobs.Failure, error) {
	form := req.Options.SignIn
	options := jobs.Defaults()
	options.Fetching, options.Guard, options.SigningIn = req.Options.Fetching, req.Options.Guard, req.Options.SigningIn
	options.Viewport, options.Headed, options.Steps = req.Options.Viewport, req.Options.Headed, form.Steps
	options.UserAgent = options.Agent() // some sites tie a session to the agent, and the HTTP tier goes on with this one

	jar := &cookies.Jar{}
	req = Request{URL: form.Address(), Start: req.Start, Options: &options, Jar: jar, Gate: req.Gate}
	result, err := l.attempt(req, func(r *run) (fetch.Result, error) { return r.signIn(ctx) })
	if err != nil {
		return nil, nil, err
	}
	if failure := result.Failure; failure != nil {
		failure.Message, failure.BodySummary = withoutTexts(failure.Message, form.Steps), ""
		return nil, failure, nil
	}
	own := cookies.BySite(jar.Live())[req.Start.Site()]
	if len(own) == 0 {
		return nil, jobs.Fail(jobs.UpstreamRefused, "the site has set no cookie"), nil
	}
	return own, nil, nil
}

// signIn returns a result with no failure unless the steps have failed or were refused. The page that they lead to needs no content.
func (r *run) signIn(ctx context.Context) (fetch.Result, error) {
	result, err := r.page(ctx)
	if err != nil || result.SignedIn {
		return fetch.Result{}, err
	}
	if result.Response == nil || result.Response.Rendering == nil {
		return result, nil
	}
	b, err := r.open(ctx, result.Response)
	if err != nil {
		return outcome(result.Response, err)
	}
	if b.survey != nil && b.survey.AsksForPassword() {
		return fetch.Result{Failure: jobs.Fail(jobs.UpstreamRefused, "the site asks for a password again")}, nil
	}
	if result.Failure != nil && result.Failure.Code == jobs.NoContent {
		return fetch.Result{}, nil
	}
	return result, nil
}

// withoutTexts hides what steps have written, which a form that is sent by GET puts into a URL.
func withoutTexts(message string, steps []jobs.Step) string {
	const shortest = 4
	for _, step := range steps {
		if len(step.Text) >= shortest {
			message = strings.NewReplacer(step.Text, "[hidden]", url.QueryEscape(step.Text), "[hidden]").Replace(message)
		}
	}
	return message
}
