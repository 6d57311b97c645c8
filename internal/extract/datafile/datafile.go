// Package datafile reads text that is neither HTML nor Markdown as what it is: a table, a feed, a notebook, or else lines.
package datafile

import (
	"path"
	"regexp"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/documents"
	"github.com/fetchmill/fetchmill/internal/extract/markdown"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// File is a text in UTF-8.
type File struct {
	Text string
	URL  jobs.URL
	// Name is the file's own, if the server gave one.
	Name      string
	MediaType string
	// Cut says that the text is only the start of the file.
	Cut bool
}

// Page is what a file has to say.
type Page struct {
	extract.Content
	Links []fetch.Link
}

// Read never fails: a file that is not what it seems, or is past a limit, keeps its lines.
func Read(f File) Page {
	for _, read := range []func(File) (Page, bool){readFeed, readNotebook, readTable} {
		if page, ok := read(f); ok && strings.TrimSpace(page.Markdown) != "" {
			return page
		}
	}
	return Page{Content: extract.Content{Markdown: verbatim(f.Text, f.language())}}
}

func (f File) extension() string {
	name := f.Name
	if name == "" {
		name = f.URL.Path()
	}
	return strings.ToLower(path.Ext(name))
}

// language names the syntax for a reader that colours it, or is empty.
func (f File) language() string {
	for _, name := range []string{"json", "xml", "yaml", "toml", "css", "javascript"} {
		if strings.HasSuffix(f.MediaType, name) {
			return name
		}
	}
	return ""
}

var listMarker = regexp.MustCompile(`^([-+= ]|\d+[.)])`)

// isProse reports whether a Markdown reader shows a text as it is: paragraphs of one line each, with none of its signs.
func isProse(text string) bool {
	for paragraph := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n\n") {
		hasSigns := strings.ContainsAny(paragraph, "[]\\`*_<>&|~$#\t\n") || strings.Contains(paragraph, "  ")
		if hasSigns || listMarker.MatchString(paragraph) || paragraph == "" {
			return false
		}
	}
	return true
}

// verbatim returns a text in a fence, unless it is plain paragraphs.
func verbatim(text, language string) string {
	text = lineEnds.Replace(text)
	if language == "" && isProse(text) {
		return text
	}
	return fenced(text, language)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// fenced returns a code block whose fence is longer than any row of backticks in it.
func fenced(text, language string) string {
	fence := markdown.FenceFor(text, len("```"))
	return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}

// pageOf writes a tree as the documents' are written.
func pageOf(document doctree.Document, url jobs.URL) (Page, bool) {
	text, links, fits := documents.Write(document, url)
	read := extract.Content{Markdown: text.Markdown, Title: documents.ShortLine(document.Title), Lang: documents.ShortLine(document.Lang)}
	return Page{read, links}, fits
}
