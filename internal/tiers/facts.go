package tiers

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/meta"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// addFacts gives a page what it declares for machines, and the job's fields.
func (r *run) addFacts(b *body, page *fetch.Page) {
	if b.document != nil {
		page.Facts = b.document.Facts()
	}
	page.CanonicalURL = cmp.Or(page.CanonicalURL, canonicalInHeader(b.Response))
	page.Fields = fieldsOf(b, r.Options.Scraping)
}

// fieldsOf returns nil if no field is asked for.
func fieldsOf(b *body, asked jobs.Scraping) json.RawMessage {
	rules, _ := asked.FieldRules() // checked when they were submitted
	if len(rules) == 0 {
		return nil
	}
	var root *html.Node
	if b.document != nil {
		root = b.document.Root()
	}
	return meta.ReadFields(root, rules)
}

// ReadFields takes the values of fields from a stored response.
func (l *Ladder) ReadFields(ctx context.Context, response *fetch.Response, asked jobs.Scraping) (fields json.RawMessage, err error) {
	_, err = l.attempt(Request{URL: response.URL, Options: &jobs.Options{}}, func(r *run) (fetch.Result, error) {
		b, err := r.open(ctx, response)
		if err == nil {
			fields = fieldsOf(b, asked)
		}
		return fetch.Result{}, err
	})
	return fields, err
}

// headerLink is one link of a Link header, with its relations.
var headerLink = regexp.MustCompile(`(?i)<([^<>]+)>[^<]*?;\s*rel\s*=\s*(?:"([^"]*)"|([\w-]+))`)

// canonicalInHeader is the only way for a PDF or a Markdown page to name its canonical URL.
func canonicalInHeader(response *fetch.Response) jobs.URL {
	for _, link := range headerLink.FindAllStringSubmatch(response.Headers["link"], -1) {
		if meta.IsCanonical(link[2] + link[3]) {
			canonical, _ := response.URL.Resolve(link[1])
			return canonical
		}
	}
	return ""
}
