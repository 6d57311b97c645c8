package mcptools

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

func TestArgumentsAsModelsWriteThem(t *testing.T) {
	for _, c := range []struct {
		arguments string
		got, want request
	}{
		{`{"url":" u ","format":null,"offset":"","extra":[]}`, new(fetchURL), &fetchURL{url: "u", format: formatAuto, maxBytes: 100_000, maxAge: unset}},
		{`{"url":"u","format":"RAW","offset":" 7","max_bytes":1e30,"max_age_s":0.0}`, new(fetchURL), &fetchURL{url: "u", format: formatRaw, offset: 7, maxBytes: largest}},
		{`{"urls":"a","include":"[\"/b\",\"/c\"]","crawl":"true","depth":0}`, new(submitBatch),
			&submitBatch{urls: []string{"a"}, include: []string{"/b", "/c"}, crawl: true, maxPages: unset, scope: jobs.ScopePath, maxAge: unset}},
	} {
		if failure := bind(c.got.params(), json.RawMessage(c.arguments)); failure != nil || !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("%s gave %+v, %v", c.arguments, c.got, failure)
		}
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for arguments, want := range map[string]string{
		`null`:                             "url is required",
		`"u"`:                              "must be a JSON object",
		`{"url":7}`:                        "url must be a string",
		`{"url":"u","timeout_ms":1.5}`:     "timeout_ms must be a whole number",
		`{"url":"u","timeout_ms":"NaN"}`:   "timeout_ms must be a whole number",
		`{"url":"u","timeout_ms":1e9}`:     "timeout_ms must be at most 300000",
		`{"url":"u","max_age_s":-1}`:       "max_age_s must be at least 0",
		`{"url":"u","headless":"perhaps"}`: "headless must be true or false",
		`{"url":"u","viewport":{}}`:        "viewport",
		`{"url":"u","selector":"` + strings.Repeat("a", 2001) + `"}`: "selector must be at most 2000 bytes",
	} {
		failure := bind(new(fetchMarkdown).params(), json.RawMessage(arguments))
		if failure == nil || failure.Code != jobs.InvalidArgument || !strings.Contains(failure.Message, want) {
			t.Errorf("%.60s gave %v, want %q", arguments, failure, want)
		}
	}
}

func TestHourlyBudgetSlides(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget := hourlyBudget{limit: 3}
		for i, step := range []struct {
			after            time.Duration
			urls, retryAfter int
		}{
			{0, 1, 0}, {10 * time.Minute, 2, 0}, {0, 1, 3000}, {0, 2, 3600}, {50 * time.Minute, 2, 600}, {0, 1, 0}, {0, 1, 600},
		} {
			time.Sleep(step.after)
			if got := orZero(budget.spend(step.urls)).RetryAfterS; got != step.retryAfter {
				t.Errorf("step %d is told to wait %d s, want %d", i, got, step.retryAfter)
			}
		}
	})
}
