package politeness

import (
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

func TestLimits(t *testing.T) {
	pace := Pace{Gap: time.Second, Concurrency: 4, Daily: 10, ObeysDelay: true}
	type limits struct {
		spacing     time.Duration
		concurrency int
		daySpent    bool
	}
	for name, c := range map[string]struct {
		site Site
		want limits
	}{
		"the batch's own":       {Site{}, limits{time.Second, 4, false}},
		"a rule":                {Site{rule: rule{gap: new(time.Minute), concurrency: new(9)}}, limits{time.Minute, 9, false}},
		"a Crawl-delay":         {Site{CrawlDelay: time.Hour}, limits{time.Hour, 1, false}},
		"one that is waived":    {Site{CrawlDelay: time.Hour, rule: rule{waiveDelay: true}}, limits{time.Second, 4, false}},
		"a failing site":        {Site{State: State{Health: Health{Strikes: slowAfter}}}, limits{time.Second, 1, false}},
		"the day's last fetch":  {Site{State: State{FetchesToday: 9, CallsToday: 50}}, limits{time.Second, 4, false}},
		"a day that is spent":   {Site{State: State{FetchesToday: 10}}, limits{time.Second, 4, true}},
		"a rule with no limits": {Site{State: State{FetchesToday: 10}, rule: rule{daily: new(0)}}, limits{time.Second, 4, false}},
	} {
		c.site.Name = "example.org"
		if l := c.site.Limits(pace); (limits{l.Spacing(), l.Concurrency, l.DaySpent()}) != c.want {
			t.Errorf("%s: got %+v, want %+v", name, l, c.want)
		}
	}
}

func TestCallsBorrowAMinuteAndNoMore(t *testing.T) {
	site, budget := Site{Name: "example.org", Now: noon}, jobs.Budget{SiteRPM: 6, SiteConcurrency: 2}
	for i := range 6 {
		if refusal := site.ChargeCall(budget); refusal != nil {
			t.Fatalf("call %d: %v", i, refusal)
		}
	}
	if refusal := site.ChargeCall(budget); refusal == nil || refusal.Budget != jobs.HostMinute || refusal.RetryAfterS != 10 {
		t.Errorf("the seventh call got %+v", refusal)
	}
	if until := site.Limits(Pace{}).PacedUntil; !until.Equal(noon.Add(time.Minute)) || site.CallsToday != 6 {
		t.Errorf("batches wait until %v, after %d calls", until, site.CallsToday)
	}
}

func TestOnlyTheLastWindowIsGivenBack(t *testing.T) {
	site := Site{Name: "example.org", Now: noon, State: State{NextAt: noon}}
	first, second := site.Book(noon.Add(time.Second)), site.Book(noon.Add(2*time.Second))
	if site.Record(Report{Unused: first}); !site.NextAt.Equal(second.Until) {
		t.Errorf("time that another worker holds was freed, from %v on", site.NextAt)
	}
	if site.Record(Report{Unused: second}); !site.NextAt.Equal(first.Until) {
		t.Errorf("the site is booked until %v, want %v", site.NextAt, first.Until)
	}
}
