package documents

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/markdown"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// maxMarkdown is the most that one document may yield.
const maxMarkdown = 32 << 20

// Write renders a document's content. It reports false if that is longer than maxMarkdown.
func Write(document doctree.Document, url jobs.URL) (text markdown.Text, links []fetch.Link, fits bool) {
	if document.Parts == nil {
		text = markdown.Render([]*html.Node{document.Body}, nil, url)
		return text, extract.LinksOf(document.Body, url), len(text.Markdown) <= maxMarkdown
	}
	var whole strings.Builder
	lastHead, linked := "", map[jobs.URL]bool{}
	for part := range document.Parts {
		written := markdown.Render([]*html.Node{part.Node}, nil, url).Markdown
		head, rows := cutTableHead(written)
		switch {
		case part.ContinuesTable && head == lastHead:
			written = rows
		case written != "" && whole.Len() > 0:
			whole.WriteString("\n\n")
		}
		if whole.WriteString(written); whole.Len() > maxMarkdown {
			return text, nil, false
		}
		lastHead = head
		for _, link := range extract.LinksOf(part.Node, url) {
			if !linked[link.URL] {
				linked[link.URL], links = true, append(links, link)
			}
		}
	}
	return markdown.Text{Markdown: whole.String()}, links, true
}

// cutTableHead cuts a table before the line end that follows its rule of dashes.
func cutTableHead(table string) (head, rows string) {
	_, below, _ := strings.Cut(table, "\n")
	if end := strings.IndexByte(below, '\n'); end >= 0 {
		return strings.TrimSuffix(table, below[end:]), below[end:]
	}
	return table, ""
}
