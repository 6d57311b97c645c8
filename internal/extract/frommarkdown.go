package extract

import (
	"cmp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// markdownPart is about how many bytes are parsed at once, and markdownMarks how many of them may be markers.
	// The parser is quadratic in both.
	markdownPart, markdownMarks = 64 << 10, 1000
	// markdownWork bounds the search for links, which may read from each bracket to the end of its line.
	// It is about a second; parts that would pass it give no links.
	markdownWork = 1 << 30
)

var markdownParser = goldmark.DefaultParser()

// FromMarkdown reads a page that came as Markdown. The text stays as it is; the title is
// that of its front matter, or its first heading.
func FromMarkdown(text string, url jobs.URL) (Content, []fetch.Link) {
	fields, body := frontMatter(strings.TrimPrefix(text, "\ufeff"))
	links, heading := newLinkSet(url, 0), ""
	left := markdownWork
	for _, part := range markdownParts(body) {
		work := 0
		for line := range strings.Lines(part) {
			work += strings.Count(line, "[") * len(line)
		}
		if work <= left {
			left, heading = left-work, cmp.Or(heading, scanMarkdown(part, links))
		}
	}
	return Content{
		Markdown: text,
		Title:    clip(cmp.Or(fields["title"], heading), maxLinkText),
		Author:   clip(fields["author"], maxLinkText),
	}, links.links
}

// frontMatter returns the top-level scalars of a leading YAML or TOML block, and the text after it.
func frontMatter(text string) (map[string]string, string) {
	first, rest, _ := strings.Cut(text, "\n")
	fence, separator := strings.TrimSpace(first), ":"
	if fence == "+++" {
		separator = "="
	} else if fence != "---" {
		return nil, text
	}
	block, body, closed := strings.Cut(rest, "\n"+fence)
	if !closed {
		return nil, text
	}
	fields := make(map[string]string)
	for line := range strings.Lines(block) {
		key, value, _ := strings.Cut(line, separator)
		value = strings.TrimSpace(value)
		if last := len(value) - 1; last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'') {
			value = strings.NewReplacer(`\"`, `"`, "''", "'").Replace(value[1:last])
		} else if strings.Trim(value, ">|-") == "" {
			continue
		}
		fields[strings.ToLower(strings.TrimRight(key, " "))] = value
	}
	if len(fields) == 0 {
		return nil, text
	}
	return fields, body
}

// markdownParts cuts text between lines into parts that parse quickly. Each gets the fence that is open at its start.
func markdownParts(text string) []string {
	var parts []string
	start, at, marks, fence, opening := 0, 0, 0, "", ""
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimLeft(line, " "); fence != "" && strings.HasPrefix(trimmed, fence) {
			fence = ""
		} else if fence == "" && (strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~")) {
			fence = trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, trimmed[:1]))]
		}
		for i := range len(line) {
			if strings.IndexByte("[*_`<>-+.", line[i]) >= 0 {
				marks++
			}
			if end := at + i + 1; marks > 2*markdownMarks || i == len(line)-1 && (marks > markdownMarks || end-start > markdownPart) {
				parts = append(parts, opening+text[start:end])
				start, marks, opening = end, 0, fence[:min(len(fence), 100)]+"\n"
			}
		}
		at += len(line)
	}
	return append(parts, opening+text[start:])
}

// scanMarkdown adds the links in part to links, and returns its first heading.
func scanMarkdown(part string, links *linkSet) (heading string) {
	source := []byte(part)
	_ = ast.Walk(markdownParser.Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Heading:
			if heading == "" {
				heading = markdownText(n, source)
			}
		case *ast.Link:
			links.add(unescapeMarkdown(n.Destination), func() string { return markdownText(n, source) })
		case *ast.LinkReferenceDefinition:
			// Its uses may be in another part.
			if len(part) > markdownMarks {
				links.add(unescapeMarkdown(n.Destination), func() string { return dom.Collapse(string(n.Label)) })
			}
		case *ast.AutoLink:
			if n.AutoLinkType == ast.AutoLinkURL {
				links.add(string(n.URL(source)), func() string { return string(n.URL(source)) })
			}
		}
		return ast.WalkContinue, nil
	})
	return heading
}

func markdownText(n ast.Node, source []byte) string {
	var words []byte
	_ = ast.Walk(n, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if t, ok := n.(*ast.Text); ok && entering {
			if words = append(words, t.Value(source)...); t.SoftLineBreak() {
				words = append(words, ' ')
			}
		}
		return ast.WalkContinue, nil
	})
	return dom.Collapse(unescapeMarkdown(words))
}

func unescapeMarkdown(b []byte) string {
	return string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(b))))
}
