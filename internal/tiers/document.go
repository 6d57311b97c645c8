package tiers

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/documents"
	"github.com/fetchmill/fetchmill/internal/extract/office"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

func (r *run) readOffice(ctx context.Context, b *body) (reading, error) {
	if failure := office.Unsupported(b.Body.Bytes); failure != nil { // of any size, so that nobody raises a cap in vain
		return reading{Result: fetch.Result{Response: b.Response, Failure: failure}}, nil
	}
	b.Kind = content.Archive
	return r.readDocument(ctx, b)
}

// readDocument reads a PDF, an Office file or an EPUB.
func (r *run) readDocument(ctx context.Context, b *body) (reading, error) {
	converted, err := r.convert(ctx, b, false)
	if err == nil && strings.TrimSpace(converted.Markdown) == "" {
		err = noContent(ReasonEmpty, "the document has no text")
	}
	if err != nil {
		result, err := outcome(b.Response, err)
		return reading{Result: result}, err
	}
	b.MediaType = cmp.Or(converted.MediaType, b.MediaType)
	page := pageOf(jobs.TierHTTP, extract.Content{
		Markdown: converted.Markdown, Title: converted.Title, Author: converted.Author, Lang: converted.Lang, PublishedAt: converted.Created,
	})
	page.Anchors, page.Partial = converted.Anchors, converted.Partial
	return reading{Result: fetch.Result{Response: b.Response, Page: page, Links: converted.Links}}, nil
}

func (r *run) plainDocument(ctx context.Context, b *body) (*fetch.Plain, error) {
	if !r.Call.Text {
		return nil, nil
	}
	converted, err := r.convert(ctx, b, true)
	if failure, ok := errors.AsType[*jobs.Failure](err); ok && failure.Code == jobs.NoContent {
		return &fetch.Plain{Unreadable: failure.Message}, nil
	}
	return &fetch.Plain{Text: converted.Plain}, err
}

// isDocument tells a PDF, Office or EPUB file by its start, or if that is nil, by its type or its name.
func isDocument(u jobs.URL, contentType string, start []byte) bool {
	kind := content.Identify(contentType, start)
	isNamed := slices.Contains(documentExtensions, strings.ToLower(path.Ext(u.Path())))
	mayBeOne := start == nil && isNamed && kind.Family() != content.FamilyText
	return kind.Kind == content.PDF || office.Claims(start, kind.MediaType) || mayBeOne
}

var documentExtensions = strings.Fields(".pdf .docx .pptx .xlsx .odt .odp .ods .epub")

func (r *run) documentTooLarge(b *body, plain bool) *jobs.Failure {
	name := "document"
	if b.Kind == content.PDF {
		name = "PDF"
	}
	if plain {
		return tooLarge(b.Response, `the %s is larger than the %d bytes that were read; its bytes can be had with format "raw"`, name,
			len(b.Body.Bytes))
	}
	read := jobs.ByteSize(len(b.Body.Bytes))
	if read == r.Options.MaxBytes && read < r.Options.DocumentCap() { // nothing had told what it is
		return tooLarge(b.Response, "the %s is larger than the %d bytes that were read; raise --max-bytes", name, len(b.Body.Bytes))
	}
	return tooLarge(b.Response, "the %s is larger than %s; raise --max-document-bytes", name,
		humanize.IBytes(uint64(max(r.Options.DocumentCap(), 0))))
}

// convert refuses part of a file, since a PDF and a zip file are both read from their end.
func (r *run) convert(ctx context.Context, b *body, plain bool) (documents.Converted, error) {
	if !b.Body.Complete {
		return documents.Converted{}, r.documentTooLarge(b, plain)
	}
	r.handOff(b)
	return r.ladder.documents.Convert(ctx, documents.Request{
		Kind: b.Kind, URL: b.URL, BeforeOCR: func() error { return r.Gate.EnterOCR(ctx, b.Response) },
		File: doctree.File{Bytes: b.Body.Bytes, MediaType: b.MediaType, Plain: plain, Scans: r.Options.Scans},
	})
}
