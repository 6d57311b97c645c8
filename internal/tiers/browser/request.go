package browser

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/internal/botauth"
	"github.com/fetchmill/fetchmill/internal/cookies"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	defaultSettle       = 5 * time.Second
	defaultPollInterval = 250 * time.Millisecond
	// defaultMaxSettle replaces defaultSettle while content is still expected, or scrolling and clicking go on.
	defaultMaxSettle = 12 * time.Second
)

// Request is one page to render.
type Request struct {
	// URL has its route fragment, if any.
	URL jobs.URL
	// Origin is a document already fetched, which the browser is handed in place of a request.
	// If it is nil, the browser asks for URL by itself.
	Origin *fetch.Response
	// Jar, if set, has the cookies to begin with. It gets those that the render leaves, if the options have cookies.
	Jar *cookies.Jar
	// Redirects led to URL. Origin has its own.
	Redirects []fetch.Redirect
	// Start is the URL whose origin gets --header.
	Start   jobs.URL
	Options *jobs.Options
	Wait    fetch.Wait
	Guard   *netguard.Guard
	// Signer, if set, signs the requests that the page makes.
	Signer *botauth.Signer
	// Permit, if set, is asked before each main-frame document request that the browser makes
	// itself. Its error ends the render, and the time that it takes counts toward no limit.
	Permit func(ctx context.Context, next jobs.URL, chain []fetch.Redirect) error
	// Pending, if set, reports whether a page is still a challenge, and so worth waiting on.
	Pending func(html []byte) bool
}

// address is where the browser starts. A route outlives redirects, as any fragment does.
func (r *Request) address() jobs.URL {
	if r.Origin == nil {
		return r.URL
	}
	if r.Origin.URL.IsRoute() {
		return r.Origin.URL
	}
	return r.Origin.URL + r.URL[len(withoutRoute(r.URL)):]
}

// visitor is who asks, and by which way. Nothing that was fetched for one is ever used for another.
type visitor struct{ guard, agent, locale, credentials string }

func (r *Request) purpose() purpose {
	who := visitor{guard: r.Guard.Key(), agent: r.Options.UserAgent, locale: r.Options.Locale}
	for _, header := range r.Options.Headers {
		who.credentials += r.Start.Origin() + " " + string(header) + "\n"
	}
	for _, cookie := range r.Options.Cookies {
		who.credentials += cookie.Domain + " " + cookie.Name + "=" + cookie.Value + "\n"
	}
	for _, step := range r.Options.Steps {
		who.credentials += step.Text
	}
	if signIn := r.Options.SignIn; signIn != nil { // whose cookies are in the jar alone
		who.credentials += signIn.URL
		for _, step := range signIn.Steps {
			who.credentials += "\n" + step.Text
		}
	}
	isSeen := r.Options.Headed || r.Options.Screenshot != "" || len(r.Options.Steps) > 0
	return purpose{visitor: who, origin: r.address().Origin(), viewport: r.Options.Viewport, isFullSize: isSeen}
}

func (r *Request) hops() []fetch.Redirect {
	if r.Origin == nil {
		return slices.Clone(r.Redirects)
	}
	return slices.Clone(r.Origin.Redirects)
}

// wait returns Wait with its defaults filled in.
func (r *Request) wait() fetch.Wait {
	return fetch.Wait{
		Until:        cmp.Or(r.Wait.Until, fetch.WaitDOMContentLoaded),
		Navigation:   cmp.Or(r.Wait.Navigation, r.Options.Timeout),
		Settle:       cmp.Or(r.Wait.Settle, defaultSettle),
		PollInterval: cmp.Or(r.Wait.PollInterval, defaultPollInterval),
	}
}

func (r *Request) maxSettle() time.Duration { return cmp.Or(r.Wait.Settle, defaultMaxSettle) }

func withoutRoute(u jobs.URL) jobs.URL {
	document, _, _ := strings.Cut(string(u), "#")
	return jobs.URL(document)
}
