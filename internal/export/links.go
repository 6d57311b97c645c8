package export

import (
	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/outline"
)

// Links says what becomes of the links and images in the Markdown.
type Links string

// The ways to export links. The zero value keeps them.
const (
	KeepLinks Links = "keep"
	LinkText  Links = "text"
)

// applyTo leaves plain text alone: in JSON or source code, a[i](x) is no link.
func (l Links) applyTo(page operator.ExportedPage) operator.ExportedPage {
	if l == LinkText && (content.Declared(page.ContentType).Kind != content.PlainText || content.HasMarkdownName(page.FinalURL)) {
		page.Markdown, page.Anchors = outline.WithoutLinks(page.Markdown, page.Anchors)
	}
	return page
}
