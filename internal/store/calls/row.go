package calls

import (
	"encoding/json"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Row returns the answer of a call that gave a Page as a row of pages. It is not read from there,
// since a call with a selector of its own leaves the corpus alone.
func (r Result) Row() jobs.Page {
	page, response := r.Page, r.Response
	headers, _ := json.Marshal(response.Headers) // plain data, as are the next two
	redirects, _ := json.Marshal(append([]fetch.Redirect{}, response.Redirects...))
	signals, _ := json.Marshal(page.Signals)
	partial := page.Partial
	if partial == "" && r.SHA256 == "" { // as in the view
		partial = jobs.PartialCut
	}
	return jobs.Page{
		Version: r.Version, URL: r.url, FinalURL: response.URL, Site: r.url.Site(), Status: response.Status,
		Tier: page.Tier, ContentType: page.ContentType, Title: postgres.OrNull(page.Title), Author: postgres.OrNull(page.Author),
		PublishedAt: postgres.OrNull(page.PublishedAt), Lang: postgres.OrNull(page.Lang), Markdown: page.Markdown,
		SHA256: postgres.OrNull(r.SHA256), MarkdownSHA256: jobs.HashOf([]byte(page.Markdown)).String(),
		Bytes: r.bytes, BodyComplete: r.SHA256 != "", Headers: headers, Redirects: redirects, Signals: signals,
		FetchedAt: response.FetchedAt, ChangedAt: response.FetchedAt,
		Partial: partial != "", PartialReason: postgres.OrNull(partial), KeptShare: page.KeptShare,
		Description: postgres.OrNull(page.Description), CanonicalURL: postgres.OrNull(page.CanonicalURL),
		Data: page.Data, Fields: page.Fields, Private: r.private,
	}
}
