package worker

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/finish"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestGroupLingersLongerOnlyWhileThereIsWorkInHand(t *testing.T) {
	outcome := finish.Prepare(finish.Outcome{Claim: new(frontier.Claim), Observation: corpus.Observation{Options: new(jobs.Options)}})
	for name, c := range map[string]struct {
		readers, arrivals int
		hurried           bool
		want              time.Duration
	}{
		"jobs wait for their sites": {arrivals: 30, want: maxLinger},
		"jobs wait for a core":      {readers: busyReaders, arrivals: 30, want: busyLingers * maxLinger},
		"none of them ends":         {readers: busyReaders, want: maxLinger},
		"one waits for memory":      {readers: busyReaders, arrivals: 30, hurried: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			w := &worker{held: newLeasedJobs(Settings{Concurrency: 256}), sites: newSiteQueues(new(clock), newSignal())}
			for id := range 256 {
				hold(t, w.held, id, frontier.ClassPlain, 0)
			}
			w.sites.bySite["mill.test"] = &siteQueue{running: 200, busy: 200 - c.readers}
			f := newFinisher(w)
			for i := range c.arrivals {
				arrival := time.AfterFunc(time.Duration(i+1)*33*time.Millisecond, func() { f.outcomes <- outcome })
				defer arrival.Stop()
			}
			if c.hurried {
				f.hurry.raise()
			}
			began := time.Now()
			f.gather(outcome)
			if took := time.Since(began); took != c.want {
				t.Errorf("%s: it lingered for %v, want %v", name, took, c.want)
			}
		})
	}
}
