package corpus

import (
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

func TestOthersCopyThatStaysBehindIsNotWritten(t *testing.T) {
	before := copies{{Audience: "ada"}, {Audience: "bob", InFront: true}}
	var rows copyRows
	rows.add(before, before.with(pageCopy{Audience: public}, true), public)
	if len(rows.front) != 1 || len(rows.behind) != 1 || rows.behind[0].Audience != "bob" {
		t.Errorf("the rows are %+v", rows)
	}
}

func TestDecide(t *testing.T) {
	noon := time.Date(2026, 5, 1, 12, 0, 0, 0, time.UTC)
	type change = func(*pageCopy, *check)
	var (
		disputed   = func(_ *pageCopy, c *check) { c.disputed = true }
		none       = func(p *pageCopy, _ *check) { *p = pageCopy{} }
		isGone     = func(p *pageCopy, _ *check) { p.Gone, p.ChangedAt = true, noon }
		isCut      = func(p *pageCopy, _ *check) { p.seen.Partial = jobs.PartialCut }
		legacy     = func(p *pageCopy, _ *check) { p.Recipe = nil }
		crawled    = func(p *pageCopy, _ *check) { p.Recipe.HTMLOnly = true }
		rendered   = func(p *pageCopy, _ *check) { p.seen.Tier = jobs.TierBrowser }
		selected   = func(p *pageCopy, _ *check) { p.seen.Extraction.Selector = "main" }
		byReader   = func(p *pageCopy, _ *check) { p.Recipe.Policy = Reader }
		missing    = func(_ *pageCopy, c *check) { c.finding, c.tier = foundMissing, "" }
		failed     = func(_ *pageCopy, c *check) { c.finding, c.tier = foundNothing, "" }
		unfinished = func(_ *pageCopy, c *check) { c.finding = foundUnfinished }
		earlier    = func(_ *pageCopy, c *check) { c.at = noon.Add(-time.Second) }
		german     = func(_ *pageCopy, c *check) { c.Request = 7 }
		noOCR      = func(_ *pageCopy, c *check) { c.Scans = 7 }
		noBrowser  = func(_ *pageCopy, c *check) { c.Browser = 7 }
		markdown   = func(_ *pageCopy, c *check) { c.tier = jobs.TierMarkdown }
		selecting  = func(_ *pageCopy, c *check) { c.extraction.Selector = "main" }
		steered    = func(_ *pageCopy, c *check) { c.steered = true }
		signedIn   = func(_ *pageCopy, c *check) { c.private = true }
		others     = func(_ *pageCopy, c *check) { c.othersHaveIt = true }
	)
	for _, test := range []struct {
		name                  string
		changes               []change
		owner, reader, caller verdict
	}{
		{"the same way", nil, replace, replace, replace},
		{"a new URL", []change{none}, replace, replace, replace},
		{"a new URL, in another language", []change{none, german}, replace, replace, replace},
		{"a part of a new URL", []change{none, selecting}, replace, replace, leave},
		{"a new URL after steps", []change{none, steered}, replace, leave, leave},
		{"a new URL that is missing", []change{none, missing}, leave, leave, leave},
		{"a new URL that is cut", []change{none, unfinished}, replace, replace, replace},
		{"a failure", []change{failed}, leave, leave, leave},
		{"missing", []change{missing}, gone, gone, gone},
		{"back again", []change{isGone}, replace, replace, replace},
		{"an older response", []change{earlier}, outdated, outdated, outdated},
		{"an older response than its going", []change{isGone, earlier}, outdated, outdated, outdated},
		{"an older 404", []change{missing, earlier}, outdated, outdated, outdated},

		{"missing, where another job's loss is withheld", []change{missing, disputed}, gone, leave, leave},

		{"another language", []change{german}, replace, leave, leave},
		{"missing in another language", []change{german, missing}, gone, leave, leave},
		{"back in another language", []change{german, isGone}, replace, leave, leave},
		{"without OCR", []change{noOCR}, replace, leave, leave},
		{"another selector", []change{selecting}, replace, leave, leave},
		{"no selector", []change{selected}, replace, leave, leave},
		{"the same selector", []change{selected, selecting}, replace, replace, replace},
		{"no selector, where only a read had one", []change{selected, byReader}, replace, replace, replace},
		{"a crawled page, as HTML", []change{crawled}, replace, replace, replace},
		{"a crawled page, as Markdown", []change{crawled, markdown}, replace, leave, leave},
		{"a crawled page, missing where Markdown was asked for", []change{crawled, missing}, gone, leave, leave},
		{"no browser, where none was needed", []change{noBrowser}, replace, replace, replace},
		{"no browser, where one was", []change{noBrowser, rendered}, replace, leave, leave},
		{"a page whose way is not known", []change{legacy}, replace, leave, leave},

		{"cut, where it was whole", []change{unfinished}, leave, leave, leave},
		{"cut, where it was cut", []change{unfinished, isCut}, replace, replace, replace},
		{"cut, where it was gone", []change{unfinished, isGone}, replace, replace, replace},

		{"credentials, at a new URL", []change{none, signedIn}, replace, replace, replace},
		{"credentials, beside a public page", []change{none, signedIn, others}, replace, leave, leave},
		{"credentials, missing beside a public page", []change{none, signedIn, others, missing}, leave, leave, leave},
		{"credentials again", []change{signedIn}, replace, replace, leave},
		{"none, beside a private page", []change{none, others}, replace, replace, replace},
	} {
		for policy, want := range map[Policy]verdict{Owner: test.owner, Reader: test.reader, Caller: test.caller, Bystander: leave} {
			plain := jobs.Defaults().Extraction
			stored := &pageCopy{Visit: 1, FetchedAt: noon, Recipe: &Recipe{}, seen: sight{Tier: jobs.TierHTTP, Extraction: plain}}
			c := check{Recipe: Recipe{Policy: policy}, finding: foundWhole, at: noon, extraction: plain, tier: jobs.TierHTTP}
			for _, change := range test.changes {
				change(stored, &c)
			}
			if stored.Visit == 0 {
				stored = nil
			}
			if got := decide(stored, c); got != want {
				t.Errorf("%s, by %q: verdict %d, want %d", test.name, policy, got, want)
			}
		}
	}
}
