package frontier_test

import (
	"fmt"
	"testing"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/store/erase"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestWaitingLinksTakeThePlacesOfJobsThatNeverRan(t *testing.T) {
	t.Parallel()
	down := jobs.Fail(jobs.UpstreamRefused, "the site is down")
	for name, test := range map[string]struct {
		end  func(r rig, running *frontier.Claim) error
		want string
	}{
		"deleted": {func(r rig, _ *frontier.Claim) error {
			_, err := r.Eraser.Erase(r.T.Context(), erase.Filter{URLs: []jobs.URL{origin + "/?sort=0", origin + "/?sort=1"}}, false)
			return err
		}, "2 0 3"},
		"origin failed": {func(r rig, c *frontier.Claim) error { return r.Frontier.FailOrigin(r.T.Context(), c, c.URL, down) }, "2 2 3"},
		"lane failed":   {func(r rig, c *frontier.Claim) error { return r.Frontier.FailLane(r.T.Context(), c, down) }, "0 7 0"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, options := newRig(t), jobs.Defaults()
			options.Crawl, options.Budget = true, slots(2)
			batch := storetest.Queue(t, r.Store, "a", options, origin+"/", origin+"/other")
			claims := r.wantClaim(2, 2)
			outcome := storetest.Outcome(claims[0], batch, storetest.Page("The mill grinds corn."))
			from := &discover.Page{URL: origin + "/", Novelty: discover.Copy}
			for i := range 7 {
				u := jobs.URL(fmt.Sprint(origin, "/?sort=", i))
				link := &discover.Link{Same: u, From: from}
				link.URL = u
				job := frontier.NewJob{URL: u, Kind: jobs.KindPage, Start: from.URL, Root: from.URL, Depth: 1, Link: link}
				outcome.Found = append(outcome.Found, job)
			}
			r.Finish(outcome)
			const counts = `
				SELECT count(*) FILTER (WHERE state = 'queued'), count(*) FILTER (WHERE state = 'failed'),
				       (SELECT count(*) FROM fetchmill.crawl_link) FROM jobs`
			r.Want("2 0 5", counts)
			r.Check(test.end(r, claims[1]))
			r.Want(test.want, counts)
		})
	}
}
