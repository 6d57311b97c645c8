package firecrawl

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/operator"
)

const defaultTimeout = time.Minute

type scraped struct {
	Success bool     `json:"success"`
	Data    document `json:"data"`
}

func (s *Server) scrape(r *http.Request) (none scraped, err error) {
	var url string
	var given scrapeOptions
	if _, err := given.members().with(members{"url": &url}).read(r); err != nil {
		return none, err
	}
	options := given.over(s.Options)
	if err := cmp.Or(needURL(url), options.Check()); err != nil {
		return none, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), min(cmp.Or(time.Duration(given.timeout), defaultTimeout+options.WaitFor), maxTimeout))
	defer cancel()
	call := jobs.Call{Use: jobs.AsAsked, Links: given.wanted()&asLinks != 0}
	if options.Extraction != s.Options.Extraction || given.wanted()&asRawHTML != 0 {
		call.Use = jobs.Apart
	}
	result, err := s.Client.CallWithinBudget(ctx, absolute(url), options, call)
	switch {
	case err != nil:
		return none, err
	case result.Failure != nil:
		return none, result.Failure
	case result.Page == nil:
		return none, errors.New("the job was cancelled on the server")
	}
	page, err := s.document(ctx, operator.Page{Row: result.Row(), Visit: result.Visit}, result.Links, given.wanted())
	page.Metadata["sourceURL"], page.Metadata["cacheState"] = url, map[bool]string{true: "hit", false: "miss"}[result.Reused]
	return scraped{true, page}, err
}

func needURL(url string) error {
	if strings.TrimSpace(url) == "" {
		return badRequest("url is missing")
	}
	return nil
}

// document is a page in the formats that were asked for.
type document struct {
	Markdown *string    `json:"markdown,omitempty"`
	HTML     *string    `json:"html,omitempty"`
	RawHTML  *string    `json:"rawHtml,omitempty"`
	Links    []jobs.URL `json:"links,omitzero"`
	// Metadata has an open set of keys, since it holds the page's own tags.
	Metadata map[string]any `json:"metadata"`
	Warning  string         `json:"warning,omitempty"`
}

var toHTML = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList), goldmark.WithRendererOptions(html.WithUnsafe()))

func (s *Server) document(ctx context.Context, page operator.Page, links []jobs.Link, wanted formats) (d document, err error) {
	d.Metadata = metadataOf(page.Row)
	if page.PartialReason != nil {
		d.Warning = "This page is partial: " + jobs.ExplainPartial(*page.PartialReason) + "."
	}
	if wanted&asMarkdown != 0 {
		d.Markdown = &page.Markdown
	}
	if wanted&asLinks != 0 {
		d.Links = make([]jobs.URL, len(links))
		for i, link := range links {
			d.Links[i] = link.URL
		}
	}
	if wanted&asHTML != 0 {
		var out strings.Builder
		_ = toHTML.Convert([]byte(page.Markdown), &out) // only its writer can fail
		d.HTML = new(out.String())
	}
	if wanted&asRawHTML != 0 {
		source, err := s.Client.SourceText(ctx, page.Visit)
		if d.RawHTML = &source; !errors.Is(err, operator.ErrNoBytes) {
			return d, err
		}
		d.Warning = strings.TrimSpace(d.Warning + " Its rawHtml has been pruned.")
	}
	return d, nil
}

// tagNames has the protocol's names for Open Graph tags. Each also comes under its own name.
var tagNames = map[string]string{
	"og:title": "ogTitle", "og:description": "ogDescription", "og:url": "ogUrl", "og:image": "ogImage", "og:audio": "ogAudio",
	"og:video": "ogVideo", "og:locale": "ogLocale", "og:site_name": "ogSiteName", "og:determiner": "ogDeterminer",
	"article:modified_time": "modifiedTime", "article:section": "articleSection", "article:tag": "articleTag",
}

func metadataOf(page fetchmill.Page) map[string]any {
	metadata := map[string]any{
		"sourceURL": page.URL, "url": page.FinalURL, "statusCode": page.Status, "contentType": page.ContentType, "cachedAt": page.FetchedAt,
	}
	for name, text := range map[string]*string{"title": page.Title, "description": page.Description, "language": page.Lang, "author": page.Author} {
		if text != nil {
			metadata[name] = *text
		}
	}
	if page.PublishedAt != nil {
		metadata["publishedTime"] = page.PublishedAt.Format(time.RFC3339)
	}
	var data struct {
		Tags map[string]string `json:"open_graph"`
	}
	_ = json.Unmarshal(page.Data, &data) // only an HTML page has any
	for tag, content := range data.Tags {
		metadata[tag], metadata[cmp.Or(tagNames[tag], tag)] = content, content
	}
	return metadata
}
