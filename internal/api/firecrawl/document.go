package firecrawl

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// document is a page in the formats that were asked for.
type document struct {
	Markdown   *string           `json:"markdown,omitempty"`
	HTML       *string           `json:"html,omitempty"`
	RawHTML    *string           `json:"rawHtml,omitempty"`
	Links      []jobs.URL        `json:"links,omitzero"`
	Images     []jobs.URL        `json:"images,omitzero"`
	Attributes []attributeValues `json:"attributes,omitzero"`
	Changes    *changes          `json:"changeTracking,omitempty"`
	Screenshot string            `json:"screenshot,omitempty"`
	Actions    *actionResults    `json:"actions,omitempty"`
	// Metadata has an open set of keys, since it holds the page's own tags.
	Metadata map[string]any `json:"metadata"`
	Warning  string         `json:"warning,omitempty"`
}

func (d *document) warn(sentence string) { d.Warning = strings.TrimSpace(d.Warning + " " + sentence) }

var toHTML = goldmark.New(
	goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList),
	goldmark.WithRendererOptions(renderer.WithUnsafe()))

func (s *Server) document(ctx context.Context, page operator.Page, links []fetch.Link, wanted formats) (d document, err error) {
	d.Metadata = metadataOf(page.Row)
	if page.PartialReason != nil {
		d.warn("This page is partial: " + jobs.ExplainPartial(*page.PartialReason) + ".")
	}
	if wanted.has(asMarkdown) {
		d.Markdown = &page.Markdown
	}
	if wanted.has(asLinks) {
		d.Links = make([]jobs.URL, len(links))
		for i, link := range links {
			d.Links[i] = link.URL
		}
	}
	if wanted.has(asHTML) {
		var out strings.Builder
		_ = toHTML.Convert([]byte(page.Markdown), &out) // only its writer can fail
		d.HTML = new(out.String())
	}
	if wanted.needSource() {
		err = s.addFromSource(ctx, &d, page, wanted)
	}
	if err == nil && wanted.has(asScreenshot) {
		err = s.addScreenshot(ctx, &d, page)
	}
	if err == nil && wanted.has(asChanges) {
		d.Changes, err = s.track(ctx, page, wanted.Tracking)
	}
	return d, err
}

// addFromSource adds the formats that are read from a page's HTML.
func (s *Server) addFromSource(ctx context.Context, d *document, page operator.Page, wanted formats) error {
	source, err := s.Client.SourceText(ctx, page.Visit)
	if errors.Is(err, operator.ErrNoBytes) {
		d.warn("Its HTML has been pruned.")
	} else if err != nil {
		return err
	}
	if wanted.has(asRawHTML) {
		d.RawHTML = &source
	}
	if !wanted.has(asImages) && !wanted.has(asAttributes) {
		return nil
	}
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		d.warn("Its elements cannot be read: " + err.Error() + ".")
	}
	if wanted.has(asImages) {
		d.Images = imagesIn(root, page.FinalURL)
	}
	d.Attributes = attributesIn(root, wanted.Attributes)
	return nil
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
	optional := map[string]*string{"title": page.Title, "description": page.Description, "language": page.Lang, "author": page.Author}
	for name, text := range optional {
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
