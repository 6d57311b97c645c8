package corpus_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/jobs"
)

// aged is a page on which all that can be volatile follows from its hours.
func aged(hours, price int) fetch.Result {
	age, image := fmt.Sprint(hours, " hours ago"), fmt.Sprintf("https://example.org/k.jpg?sig=9f86d081%d", hours)
	result := page(fmt.Sprintf("%s\n\n# £%d", age, price))
	result.Page.Anchors, result.Page.Description = []fetch.Anchor{{Offset: len(age) + 2, Fragment: "price"}}, "Posted "+age
	result.Page.Data = json.RawMessage(`{"image":"` + image + `"}`)
	result.Links = []fetch.Link{{URL: jobs.URL(image)}}
	return withFields(result, `{"age":"`+age+`"}`)
}

func TestVolatileTextIsNoChange(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	shop := r.Batch("shop", jobs.SourceEnqueue)
	r.Fetch(shop, mill, aged(9, 46))
	feeds := []*storetest.Feed{r.Follow(corpus.Selection{}), r.Follow(corpus.Selection{Batch: shop.ID})}
	const row = `SELECT (markdown, markdown_sha256, anchors, description, data, fields, changed_at)::text FROM fetchmill.corpus_page`
	var before string
	r.Check(r.DB.Reads.QueryRow(t.Context(), row).Scan(&before))

	r.Fetch(shop, mill, aged(10, 46))
	r.Want("same", `SELECT change FROM jobs`)
	r.Want("https://example.org/k.jpg?sig=9f86d08110", `SELECT to_url FROM links`)
	r.Want("1", `SELECT count(DISTINCT markdown_sha256) FROM fetches`)

	agent := r.Batch("agent", jobs.SourceMCP)
	r.Fetch(agent, mill, aged(11, 46))
	r.Want("11 hours ago\n\n# £46", `SELECT markdown FROM fetchmill.batch_page WHERE batch_id = $1`, agent.ID)
	other := aged(12, 46)
	other.Page.Fields = nil
	r.Fetch(r.Batch("other", jobs.SourceEnqueue), mill, other)
	for versions, err := range r.Corpus.Versions(t.Context(), corpus.VersionFilter{Current: true}) {
		r.Check(err)
		_, err = r.Corpus.Rewrite(t.Context(), versions[0], aged(12, 46), 0)
		r.Check(err)
	}
	r.Want(before, row)
	r.Want("1", `SELECT count(*) FROM versions`)
	for _, feed := range feeds {
		feed.Want("")
	}

	r.Fetch(shop, mill, aged(13, 39))
	r.Want("changed", `SELECT change FROM jobs WHERE batch = 'shop'`)
	for _, feed := range feeds {
		feed.Want("-/mill, +/mill 13 hours ago\n\n# £39")
	}
}

func TestDurationIsAnAgeOnlyIfTheMarkupSaysSo(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	shop := r.Batch("shop", jobs.SourceEnqueue)
	long := strings.Repeat("<p>Long enough to be compressed.</p>", 100)
	for _, c := range []struct{ text, tag, change string }{
		{"16 min", `<time datetime="2026-03-01T10:00">`, "new"},
		{"18 min", `<time datetime="2026-03-01T10:00">`, "same"},
		{"20 min", `<time datetime="PT20M">`, "changed"},
	} {
		result := page(c.text)
		result.Response.Body.Bytes, result.Page.FromHTML = []byte(long+c.tag+c.text+"</time>"), true
		r.Fetch(shop, mill, result)
		r.Want(c.change, `SELECT change FROM jobs`)
	}
}

func TestVersionsThatAreAlikeFromBeforeAreNoChange(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	a, b := r.Batch("a", jobs.SourceEnqueue), r.Batch("b", jobs.SourceEnqueue)
	r.Fetch(a, mill, page("2 hours ago"))
	r.Fetch(b, mill, page("other"))
	r.Want("", `UPDATE fetchmill.version SET markdown = '3 hours ago', markdown_sha256 = sha256('3 hours ago') WHERE markdown = 'other'`)
	feed := r.Follow(corpus.Selection{})
	r.Fetch(a, mill, page("2 hours ago"))
	r.Fetch(b, mill, page("4 hours ago"))
	r.Want("same, same", `SELECT change FROM jobs`)
	feed.Want("")
}

func TestSessionsWordsStayWithTheirAudience(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	r.Fetch(r.Batch("wiki", jobs.SourceEnqueue, storetest.SignedIn), mill, page("[a](/a?PHPSESSID=secret)"))
	r.Fetch(r.Batch("wiki", jobs.SourceEnqueue), mill, page("[a](/a?PHPSESSID=open)"))
	r.Want("[a](/a?PHPSESSID=open) false", `SELECT markdown, private FROM pages`)
}

func TestFeedIsComparedByItsText(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	docs := r.Batch("docs", jobs.SourceEnqueue)
	for _, built := range []string{"at ten", "at noon"} {
		feed := page("# Releases")
		feed.Response.Body.Bytes, feed.Page.ContentType, feed.Page.FromHTML = []byte(built), "application/rss+xml", false
		r.Fetch(docs, mill, feed)
	}
	r.Want("same 1", `SELECT change, (SELECT count(*) FROM versions) FROM jobs`)
}

func TestFileIsComparedByItsBytes(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	docs := r.Batch("docs", jobs.SourceEnqueue)
	for tier, want := range map[jobs.Tier]string{jobs.TierHTTP: "changed", jobs.TierMarkdown: "same"} {
		u := mill + jobs.URL(tier)
		for _, text := range []string{"2 hours ago", "3 hours ago"} {
			result := page(text)
			result.Page.Tier, result.Page.FromHTML = tier, false
			r.Fetch(docs, u, result)
		}
		r.Want(want, `SELECT change FROM jobs WHERE url = $1`, u)
	}
}
