package worker

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/politeness"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// Three workers book one site's time, give some back, and wake up late at random.
func TestPacersKeepTheGapBetweenThem(t *testing.T) {
	const gap = 200 * time.Millisecond
	random, now := rand.New(rand.NewPCG(1, 2)), noon
	site := politeness.Site{Name: "example.org", State: politeness.State{NextAt: noon}}
	var pacers [3]pacer
	var starts []time.Time
	for range 50_000 {
		now = now.Add(time.Duration(random.Int64N(int64(gap / 20))))
		switch p, choice := &pacers[random.IntN(len(pacers))], random.IntN(100); {
		case choice == 0:
			site.Record(politeness.Report{Unused: p.giveUp()})
		case choice < 10 && site.NextAt.Sub(now) < gap:
			p.add(site.Book(politeness.Latest(now, site.NextAt).Add(gap * time.Duration(1+random.IntN(4)))))
		default:
			if start, booked := p.earliest(now, time.Time{}, gap); booked && !start.After(now) {
				p.reserve(start, gap)
				starts = append(starts, now)
			}
		}
	}
	if !slices.IsSortedFunc(starts, time.Time.Compare) || len(starts) < int(now.Sub(noon)/gap/3) {
		t.Fatalf("only %d requests in %v", len(starts), now.Sub(noon))
	}
	for i := range len(starts) - 1 {
		if got := starts[i+1].Sub(starts[i]); got < gap*9/10 {
			t.Fatalf("requests %d and %d are %v apart", i, i+1, got)
		}
	}
}

func TestClockFollowsTheDatabases(t *testing.T) {
	var c clock
	read := func(at, there, back, offset time.Duration) {
		asked := noon.Add(at)
		c.observe(asked, asked.Add(there+offset), asked.Add(there+back))
	}
	wantOffset := func(want time.Duration) {
		t.Helper()
		if got := c.at(noon).Sub(noon); (got - want).Abs() > 2*time.Millisecond {
			t.Errorf("the database is taken to be %v ahead, want %v", got, want)
		}
	}
	read(0, 15*time.Millisecond, 15*time.Millisecond, time.Hour)
	read(time.Second, 900*time.Millisecond, 15*time.Millisecond, time.Hour) // a slow answer changes nothing
	wantOffset(time.Hour)
	read(5*time.Second, 15*time.Millisecond, 15*time.Millisecond, -time.Minute) // another server has taken over
	wantOffset(-time.Minute)
}
