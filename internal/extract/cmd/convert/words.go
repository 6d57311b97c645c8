package main

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/extract/documents"
)

// ownText returns a file's text by the simplest reading, which shares no rule with the readers that are checked.
func ownText(converter *documents.Converter, request documents.Request) (string, error) {
	if request.Kind == content.PDF {
		request.Plain = true
		converted, err := converter.Convert(context.Background(), request)
		return converted.Plain, err
	}
	archive, err := zip.NewReader(bytes.NewReader(request.Bytes), int64(len(request.Bytes)))
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, entry := range archive.File {
		if !textPart.MatchString(entry.Name) || leftOutPart.MatchString(entry.Name) {
			continue
		}
		part, err := entry.Open()
		if err != nil {
			return "", err
		}
		addText(&text, part)
	}
	return text.String(), nil
}

var (
	textPart = regexp.MustCompile(`(?i)\.(xml|x?html?)$`)
	// leftOutPart matches the parts that docs/documents.md names as left out, and those that describe the file.
	leftOutPart = regexp.MustCompile(`(?i)header|footer|comment|layout|master|glossary|styles|theme|settings|meta|customxml|nav\.` +
		`|xl/charts`)
	// textElements hold text in OOXML, OpenDocument or XHTML. In OOXML a paragraph has other values too.
	textElements = []string{"t", "p", "h", "span", "a", "li", "td", "h1", "h2", "h3", "em", "pre"}
	// leftOutElements hold deleted text, comments, readings of characters, and copies for older programs.
	leftOutElements = []string{"del", "moveFrom", "tracked-changes", "annotation", "rPh", "rt", "Fallback", "fld"}
	wordBreaks      = []string{"p", "h", "si", "is", "br", "tab", "s", "line-break", "li", "td", "oMath"}
)

func addText(text *strings.Builder, part io.Reader) {
	decoder := xml.NewDecoder(part)
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	for inText := false; ; {
		token, err := decoder.Token()
		if err != nil {
			return
		}
		switch token := token.(type) {
		case xml.StartElement:
			inText = slices.Contains(textElements, token.Name.Local)
			if slices.Contains(wordBreaks, token.Name.Local) {
				text.WriteByte(' ')
			}
			if slices.Contains(leftOutElements, token.Name.Local) {
				_ = decoder.Skip() // the next token has the error
			}
		case xml.EndElement:
			inText = token.Name.Local != "t"
		case xml.CharData:
			if inText {
				text.Write(token)
			}
		}
	}
}

var markup = regexp.MustCompile(`</?(sup|sub|br)>`)

// missingWords returns how many distinct words and numbers the text has, and those that the Markdown has nowhere.
// A word counts as there whatever signs stand in it, since lines are joined and emphasis is marked.
func missingWords(own, markdown string) (words int, missing []string) {
	written := wordsOf(markup.ReplaceAllString(markdown, ""))
	has := map[string]bool{}
	for _, word := range written {
		has[word] = true
	}
	joined, seen := strings.Join(written, ""), map[string]bool{}
	for _, word := range wordsOf(own) {
		if !seen[word] && !has[word] && !strings.Contains(joined, word) {
			missing = append(missing, word)
		}
		seen[word] = true
	}
	return len(seen), missing
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(norm.NFKC.String(text)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}
