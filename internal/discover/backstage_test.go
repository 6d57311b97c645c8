package discover

import (
	"testing"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestLinksThatMayLeadBackstage(t *testing.T) {
	const (
		reports  = `<a href=/wiki/Tools:Reports>Reports</a>`
		versions = `<a href=?version=1>1</a><a href=?version=3>3</a><a href=?version=4>4</a><a href=?version=5>5</a>`
	)
	for _, test := range []struct {
		page    jobs.URL
		novelty Novelty
		html    string
		want    bool
	}{
		{"/wiki/Flour", Novel, `<a href=/w.php?id=Rye&action=edit>Rye</a>`, true},
		{"/wiki/Flour", Novel, `<a href=?action=history>History</a>`, true},
		{"/wiki/Flour", Novel, `<a href=/w.php?id=Flour&oldid=9>Permalink</a>`, true},
		{"/w.php?id=Flour", Unindexed, `<a href=?id=Flour&do=info>Details</a>`, true},
		{"/w.php?id=Flour&do=history", Backstage, `<a href=?id=Flour&rev=3>3 May</a>`, true},
		{"/feed", Novel, `<a href=/w.php?id=Flour&diff=9>Flour</a>`, true},
		{"/timeline", Novel, `<a href=/wiki/Rye?version=2>Rye</a><a href=/wiki/Rye?action=diff>diff</a>`, true},
		{"/wiki/Flour", Novel, reports + `<a href=/wiki/Tools:Backlinks/Flour>Backlinks</a>`, true},
		{"/w.php?id=Rye_flour", Novel, reports + `<a href=?id=Tools:Account&back=Rye+flour>Account</a>`, true},
		{"/wiki/Tools:Index", Backstage, reports, true},

		{"/wiki/Flour", Novel, reports, false},
		{"/wiki/Flour", Novel, `<a href=/wiki/Talk:Flour>Talk</a>`, false},
		{"/wiki/Help:Mills/de", Novel, `<a href=/wiki/Help:Weirs/de>Wehre</a>`, false},
		{"/start", Novel, `<a href=/team:rota>Rota</a><a href=/detail.php?id=start&media=team:photo>Photo</a>`, false},
		{"/w.php?id=team:rota", Unindexed, `<a href=?id=team:plan&from=team:rota>Plan</a>`, false},
		{"/w.php?id=team:rota&do=diff", Backstage, `<a href=?id=team:plan>Plan</a>`, false},
		{"/wiki/Tools:Index", Backstage, `<a href=/wiki/team:rota>Rota</a>`, false},
		{"/club.php", Novel, `<a href=?action=history>Our history</a>`, false},
		{"/shop", Novel, `<a href=?action=info&id=5>Mug</a>`, false},
		{"/parts", Novel, `<a href=/sheet.pdf?version=2>Data sheet</a>`, false},
		{"/notes", Novel, versions, false},
		{"/man", Novel, `<a href=?cmd=diff>diff</a>`, false},
		{"/rome", Novel, `<a href=/rome/history>History</a>`, false},
	} {
		links := linksOf(t, Page{URL: test.page, Depth: 2, Novelty: test.novelty}, test.html)
		if got := links[0].Lead().MayBeBackstage(); got != test.want {
			t.Errorf("%s on %s: got %t", test.html, test.page, got)
		}
	}
}

func TestBackstageTakesTwoSigns(t *testing.T) {
	hidden := &fetch.Page{FromHTML: true, Signals: fetch.Signals{NoIndex: true}}
	for name, test := range map[string]struct {
		lead Lead
		page *fetch.Page
		want bool
	}{
		"both":       {mayBeBackstage, hidden, true},
		"a feed":     {mayBeBackstage, &fetch.Page{ContentType: "application/atom+xml"}, true},
		"noindex":    {Lead(LeadTool), hidden, false},
		"the link":   {mayBeBackstage, &fetch.Page{FromHTML: true, ContentType: "application/xhtml+xml"}, false},
		"a document": {mayBeBackstage, &fetch.Page{ContentType: "application/pdf"}, false},
	} {
		if got := test.lead.IsBackstage(test.page); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
