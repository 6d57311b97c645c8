package office

import (
	"bytes"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"path"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// An embedded file is one tree with the document around it, so a larger one stays unread.
const maxEmbeddedBytes, maxEmbeddedCells = 8 << 20, 100_000

// embeddedFile writes a Word or Excel file, a web page or a text that stands in a document. Any other makes the document partial.
func (a *archive) embeddedFile(f *flow, part string) {
	if !a.expect(part) || a.settled[partKey(part)] {
		return
	}
	if a.isEmbedded || a.parts[partKey(part)].UncompressedSize64 > maxEmbeddedBytes {
		a.markUnread()
		return
	}
	file := a.bytes(part)
	switch extension := strings.ToLower(path.Ext(part)); {
	case startsWith(file, zipMagic):
		a.embeddedDocument(f, file)
	case strings.HasPrefix(extension, ".mht"):
		a.embeddedPage(f, pageOfWebArchive(file))
	case strings.Contains(extension, "htm"), content.Identify("", file).Kind == content.HTML:
		a.embeddedPage(f, file)
	case extension == ".txt":
		raw := fetch.Body{Bytes: file, Complete: true}
		text, _ := content.FindCharset("", content.PlainText, raw).Decode(raw)
		for line := range strings.Lines(jobs.CleanText(string(text))) {
			f.addText(strings.TrimSpace(line))
		}
	default:
		a.markUnread()
	}
}

func (a *archive) embeddedDocument(f *flow, file []byte) {
	inner, mediaType := open(file)
	inner.isEmbedded, inner.unpacked, inner.elements, inner.cells = true, a.unpacked, a.elements, maxCells-maxEmbeddedCells
	box := doctree.New(atom.Div)
	switch mediaType {
	case docxType:
		box = readDOCX(inner).Body
		box.DataAtom, box.Data = atom.Div, "div"
	case xlsxType:
		if book := readXLSX(inner); inner.failure == nil && inner.cells <= maxEmbeddedCells {
			for part := range book.Parts {
				box.AppendChild(part.Node)
			}
		}
	}
	inner.checkParts()
	a.unpacked, a.elements = inner.unpacked, inner.elements
	if inner.failure != nil || inner.partial != "" || box.FirstChild == nil {
		a.markUnread()
	}
	if inner.failure == nil {
		f.container(nil).AppendChild(box)
	}
}

func (a *archive) embeddedPage(f *flow, page []byte) {
	if page == nil {
		a.markUnread()
		return
	}
	a.addHTML(f.container(nil), page)
}

// pageOfWebArchive returns the HTML in an MHTML file, or nil.
func pageOfWebArchive(file []byte) []byte {
	message, err := mail.ReadMessage(bytes.NewReader(file))
	if err != nil {
		return nil
	}
	_, parameters, _ := mime.ParseMediaType(message.Header.Get("Content-Type"))
	for parts := multipart.NewReader(message.Body, parameters["boundary"]); ; {
		part, err := parts.NextPart()
		if err != nil {
			return nil
		}
		if content.Declared(part.Header.Get("Content-Type")).Kind != content.HTML {
			continue
		}
		var body io.Reader = part
		if strings.EqualFold(part.Header.Get("Content-Transfer-Encoding"), "base64") {
			body = base64.NewDecoder(base64.StdEncoding, part)
		}
		page, _ := io.ReadAll(body) // many lack their last boundary
		return page
	}
}
