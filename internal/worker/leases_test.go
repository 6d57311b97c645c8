package worker

import (
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/jobs"
)

func hold(t *testing.T, h *leasedJobs, id int, class frontier.Class, crashes int) *frontier.Claim {
	c := &frontier.Claim{Lease: frontier.Lease{Job: jobs.ID(id)}, Class: class, Crashes: crashes}
	h.add(t.Context(), c, &ticket{queue: &siteQueue{siteQueues: new(siteQueues)}}, time.Now())
	return c
}

func TestBystandersOfACrashAreSoonThrough(t *testing.T) {
	h, rounds := newLeasedJobs(Settings{Concurrency: 256}), 0
	for left := 500; left > 0; rounds++ {
		var running []*frontier.Claim
		for range h.room()[frontier.ClassSuspect] {
			running, left = append(running, hold(t, h, left, frontier.ClassSuspect, 2)), left-1
		}
		for _, c := range running {
			h.remove(c, true)
		}
	}
	if rounds != 9 {
		t.Errorf("500 suspects took %d rounds, want 1, 2, 4 and so on at a time", rounds)
	}
}

func TestIsolatedJobWaitsForAllButCalls(t *testing.T) {
	h := newLeasedJobs(Settings{Concurrency: 8})
	slow, poison := hold(t, h, 1, frontier.ClassPlain, 0), hold(t, h, 2, frontier.ClassSuspect, 4)
	hold(t, h, 3, frontier.ClassCall, 0)
	if room := h.room(); h.tryIsolate(poison.Lease) || len(room) != 1 {
		t.Errorf("it began beside another job, or the worker still has the room %v", room)
	}
	if h.remove(slow, true); !h.tryIsolate(poison.Lease) {
		t.Error("it waits for a call")
	}
}

func TestParkedJobMakesRoomOnce(t *testing.T) {
	h := newLeasedJobs(Settings{Concurrency: 1, BrowserTabs: 1})
	c := hold(t, h, 1, frontier.ClassPlain, 0)
	for i, step := range []func(){
		func() { h.park(c.Lease) }, func() { h.park(c.Lease) }, func() { h.moveTo(frontier.ClassBrowser, c.Lease) }, func() { h.remove(c, true) },
	} {
		if step(); h.room()[frontier.ClassPlain] != 1 {
			t.Errorf("after step %d the room is %v", i, h.room())
		}
	}
}
