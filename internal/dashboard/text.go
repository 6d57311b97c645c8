package dashboard

import (
	"context"
	"html"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
)

// excerpt is text with the places in it, by their offsets.
type excerpt struct {
	text    string
	anchors []fetch.Anchor
	// leftOut has the starts of the lines that extraction dropped.
	leftOut []int
}

// cut returns one part, with matchSign at an offset if that lies in it.
func (e excerpt) cut(p part, signAt int) (cut excerpt) {
	sign := matchSign
	if signAt < p.start || signAt >= p.end {
		sign, signAt = "", p.end
	}
	cut.text = p.lead + e.text[p.start:signAt] + sign + e.text[signAt:p.end]
	moved := func(offset int) int {
		if offset > signAt {
			offset += len(sign)
		}
		return offset - p.start + len(p.lead)
	}
	for _, anchor := range e.anchors {
		if p.start <= anchor.Offset && anchor.Offset < p.end {
			cut.anchors = append(cut.anchors, fetch.Anchor{Offset: moved(anchor.Offset), Fragment: anchor.Fragment})
		}
	}
	for _, offset := range e.leftOut {
		if p.start <= offset && offset < p.end {
			cut.leftOut = append(cut.leftOut, moved(offset))
		}
	}
	return cut
}

// offsetOf returns -1 for a fragment that the text lacks.
func (e excerpt) offsetOf(fragment string) int {
	if i := slices.IndexFunc(e.anchors, func(a fetch.Anchor) bool { return a.Fragment == fragment }); i >= 0 {
		return min(e.anchors[i].Offset, len(e.text))
	}
	return -1
}

// textOf returns all that the screen's tab has to show.
func (s *Server) textOf(ctx context.Context, p *pageScreen) (excerpt, error) {
	switch p.Tab {
	case tabDiff:
		if p.Before.Version == 0 {
			return excerpt{}, nil
		}
		old, err := s.Client.Store.Corpus.Version(ctx, p.Before.Version)
		return excerpt{text: operator.Diff(old.Row, p.Page.Row)}, err
	case tabLeftOut:
		whole, err := s.wholePage(ctx, p.Page)
		if whole == nil {
			return excerpt{}, err
		}
		return excerpt{whole.Markdown, whole.Anchors, leftOutOf(whole.Markdown, p.Markdown)}, err
	default:
		return excerpt{text: p.Markdown, anchors: p.Anchors}, nil
	}
}

// addText shows the part that is asked for, or else the one with the match or the anchor.
func (s *Server) addText(ctx context.Context, p *pageScreen, r request) error {
	all, err := s.textOf(ctx, p)
	if err != nil || all.text == "" {
		return err
	}
	found, parts := matchOf(r.text("snippet")), partsOf(all.text)
	anchorAt := max(0, all.offsetOf(r.text("anchor")))
	matchAt := found.locate(all.text, anchorAt)
	if p.Part = min(r.number("part"), len(parts)); p.Part == 0 {
		p.Part = 1 + max(0, slices.IndexFunc(parts, func(e part) bool { return max(anchorAt, matchAt) < e.end }))
	}
	for i := range parts {
		p.Parts = append(p.Parts, p.address(p.Period, p.Tab, "part", strconv.Itoa(i+1)))
	}
	chosen := parts[p.Part-1]
	if p.Tab == tabDiff {
		p.Diff = diffBlocks(diffPart(all.text, chosen))
		return nil
	}
	shown := all.cut(chosen, matchAt)
	if p.Tab == tabSource || isPlainText(p.Page) || !renderable(shown.text) {
		chosen.lead, p.Verbatim = "", true
		p.Text = found.mark(template.HTML(html.EscapeString(all.cut(chosen, matchAt).text)))
		return nil
	}
	p.Text, err = s.render(ctx, shown, p.Page, func(fragment string) string {
		if shown.offsetOf(fragment) >= 0 || all.offsetOf(fragment) < 0 {
			return anchorLink(fragment)
		}
		return p.address(p.Period, p.Tab, "anchor", fragment) + anchorLink(fragment)
	})
	p.Text = found.mark(p.Text)
	return err
}

// diffPart makes a part of a unified diff one of its own. It may begin within a line, whose kind it then takes.
func diffPart(unified string, p part) string {
	if p.start == 0 {
		return unified[:p.end]
	}
	kind := ""
	if line := strings.LastIndexByte(unified[:p.start], '\n') + 1; line < p.start {
		kind = unified[line : line+1]
	}
	return "\n@@\n" + kind + unified[p.start:p.end]
}

// isPlainText reports whether a page is a text file as it came, and not made into code, a table or sections.
func isPlainText(page operator.Page) bool {
	isConverted := strings.IndexAny(page.Markdown, "`|#") == 0
	return page.ContentType == "text/plain" && !isConverted && !content.HasMarkdownName(page.FinalURL)
}
