package tiers

import (
	"context"
	"net/http"

	"github.com/fetchmill/fetchmill/internal/cookies"
	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/internal/robots"
	"github.com/fetchmill/fetchmill/internal/tiers/httpfetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// robotsRedirects is how many RFC 9309 asks a crawler to follow.
const robotsRedirects = 5

// FetchRobots returns the robots.txt of u's origin, as RFC 9309 reads each status. An empty body allows all.
// UpstreamDown means that the file cannot be reached, so that pages must wait. Any other failure is the origin's
// own, and its pages would meet it too.
func (l *Ladder) FetchRobots(ctx context.Context, u, start jobs.URL, options *jobs.Options) ([]byte, *jobs.Failure) {
	ask := httpfetch.Request{
		Guard:    netguard.New(options.Guard, l.resolver).ForJob(start).Via(options.Proxy),
		Fetching: options.Fetching, Start: start, Accept: "text/plain, */*;q=0.8", Jar: &cookies.Jar{}, Urgent: true, Signer: l.signer,
	}
	ask.MaxBytes, ask.MaxRedirects = robots.MaxSize+1, robotsRedirects // the extra byte shows Parse that the file was cut
	response, err := l.http.Begin(ask).Get(ctx, jobs.URL(u.Origin()+"/robots.txt"), nil)
	result, err := outcome(response, err)
	failure := result.Failure
	switch {
	case err != nil:
		return nil, jobs.Down(jobs.PhaseTimeout, "the fetch of robots.txt was interrupted: %v", err)
	case failure != nil && failure.Code == jobs.BlockedURL && response != nil:
		return nil, nil // it redirects to where we cannot follow, and so counts as missing
	case failure != nil && failure.Code != jobs.UpstreamDown:
		return nil, failure
	case failure != nil:
	case isSuccess(response.Status):
		return response.Body.Bytes, nil
	case response.Status != http.StatusTooManyRequests && response.Status/100 != 5:
		return nil, nil
	default:
		failure = jobs.Down(jobs.PhaseStatus, "%s", judgeStatus(response).Message)
		failure.Status, failure.RetryAfter = response.Status, response.RetryAfter()
	}
	failure.Message = "robots.txt cannot be read: " + failure.Message
	return nil, failure
}
