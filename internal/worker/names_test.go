package worker

import (
	"context"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/jobs"
)

// silentResolver answers once it is closed.
type silentResolver chan struct{}

func (r silentResolver) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	<-r
	return nil, nil
}

func TestSlowLookupsLeaveRoomForOtherJobs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, silence := newLeasedJobs(Settings{Concurrency: 1}), make(silentResolver)
		resolver := yieldingResolver{silence, h, newSignal()}
		var waiting []*frontier.Claim
		for h.room()[frontier.ClassPlain] > 0 && len(waiting) < 100 {
			c := &frontier.Claim{Lease: frontier.Lease{Job: jobs.ID(len(waiting))}, Class: frontier.ClassPlain}
			ctx := h.add(t.Context(), c, &ticket{queue: &siteQueue{siteQueues: new(siteQueues)}}, time.Now())
			go func() { _, _ = resolver.LookupNetIP(ctx, "ip", "silent.test") }()
			waiting = append(waiting, c)
			time.Sleep(slowLookup + time.Millisecond)
		}
		if len(waiting) != 1+resolvingPerSlot {
			t.Errorf("one slot took %d jobs whose names get no answer", len(waiting))
		}

		h.remove(waiting[0], true) // it gives up before its lookup does
		close(silence)
		synctest.Wait()
		for _, c := range waiting[1:] {
			if room := h.room()[frontier.ClassPlain]; room != 0 {
				t.Errorf("with a job running, there is room for %d", room)
			}
			h.remove(c, true)
		}
		if room := h.room()[frontier.ClassPlain]; room != 1 {
			t.Errorf("at the end there is room for %d", room)
		}
	})
}
