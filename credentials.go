package fetchmill

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/fetchmill/fetchmill/internal/cookies"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/jobs"
)

// ReadCookies returns the value of Options.Cookies for a Netscape cookie file, as curl and browser extensions write it,
// for Playwright's storage state, or for a JSON array of cookies. Its errors never repeat what the file holds.
func ReadCookies(file io.Reader) ([]Cookie, error) { return cookies.Read(file) }

// credentials are the headers, cookies and sign-in of one submission, and its steps, which may type a secret.
// They go to Postgres under its origins and sites, and never travel in NATS.
type credentials struct {
	batches *frontier.Frontier
	// given says that there are any.
	given   bool
	headers []jobs.Header
	// steps is nil if none were given, and empty to take away those that were.
	steps []jobs.Step
	// unbound has the cookies of the sites that have not got theirs yet, and is nil if none were given.
	unbound map[jobs.Site][]jobs.Cookie
	// bound says that some site has.
	bound bool
	// signIn is set until the site of its form has got it.
	signIn *jobs.SignIn
}

// takeCredentials takes them out of the options.
func takeCredentials(batches *frontier.Frontier, options *jobs.Options) *credentials {
	c := &credentials{batches: batches, headers: options.Headers, steps: options.Steps, signIn: options.SignIn}
	if len(options.Cookies) > 0 {
		c.unbound = cookies.BySite(options.Cookies)
	}
	c.given = len(c.headers) > 0 || c.steps != nil || c.unbound != nil || c.signIn != nil
	options.Headers, options.Cookies, options.SignIn, options.Steps = nil, nil, nil, nil
	return c
}

// rebind gives cookies and the sign-in to the sites on which a batch has start URLs already.
// If no URLs follow, it does so with headers and steps too.
func (c *credentials) rebind(ctx context.Context, batch jobs.BatchID, urlsFollow bool) error {
	wanted := slices.Collect(maps.Keys(c.unbound))
	if c.signIn != nil {
		wanted = append(wanted, c.signIn.Address().Site())
	}
	if len(wanted) > 0 {
		sites, err := c.batches.StartSites(ctx, batch, wanted)
		if err != nil {
			return err
		}
		if err := c.bindSites(ctx, batch, sites); err != nil {
			return err
		}
	}
	if urlsFollow {
		return nil
	}
	err := c.checkUsed()
	if err == nil && len(c.headers) > 0 {
		err = c.batches.RebindHeaders(ctx, batch, c.headers)
	}
	if err == nil && c.steps != nil {
		err = c.batches.RebindSteps(ctx, batch, c.steps)
	}
	const unclear = "needs a URL of each origin that is to get it, since %v"
	switch {
	case errors.Is(err, frontier.ErrHeadersDiffer):
		return jobs.BadOption("header", unclear, err)
	case errors.Is(err, frontier.ErrStepsDiffer):
		return jobs.BadOption("steps", unclear, err)
	default:
		return err
	}
}

// bind gives them to the origins and sites of the entries. It is safe to repeat.
func (c *credentials) bind(ctx context.Context, batch jobs.BatchID, entries []jobs.Entry) error {
	var origins []string
	var sites []jobs.Site
	for _, entry := range entries {
		if start, failure := jobs.ParseURL(entry.Input); failure == nil {
			origins, sites = append(origins, start.Origin()), append(sites, start.Site())
		}
	}
	err := c.bindSites(ctx, batch, sites)
	if err == nil && len(c.headers) > 0 {
		err = c.batches.BindHeaders(ctx, batch, origins, c.headers)
	}
	if err == nil && c.steps != nil {
		err = c.batches.BindSteps(ctx, batch, origins, c.steps)
	}
	return err
}

// bindSites serves each site once, so that a later chunk does not undo what the site has set meanwhile.
func (c *credentials) bindSites(ctx context.Context, batch jobs.BatchID, sites []jobs.Site) error {
	if c.signIn != nil && slices.Contains(sites, c.signIn.Address().Site()) {
		if err := c.batches.BindSignIn(ctx, batch, c.signIn.Address().Site(), c.signIn); err != nil {
			return err
		}
		c.signIn = nil
	}
	bySite := map[jobs.Site][]jobs.Cookie{}
	for _, site := range sites {
		if own := c.unbound[site]; own != nil {
			bySite[site] = own
		}
	}
	if len(bySite) == 0 {
		return nil
	}
	if err := c.batches.BindCookies(ctx, batch, bySite); err != nil {
		return err
	}
	for site := range bySite {
		delete(c.unbound, site)
	}
	c.bound = true
	return nil
}

// checkUsed refuses cookies or a sign-in that no site has got: the batch would be fetched signed out.
func (c *credentials) checkUsed() error {
	switch {
	case c.signIn != nil:
		return jobs.BadOption("sign-in", "needs a url on the site of the batch's URLs; that may redirect to a form elsewhere")
	case c.unbound == nil, c.bound:
		return nil
	case len(c.unbound) == 0:
		return jobs.BadOption("cookies", "holds only cookies that have expired; sign in again, and save them anew")
	default:
		return jobs.BadOption("cookies", "holds no cookie for the site of any URL of the batch, or only expired ones")
	}
}
