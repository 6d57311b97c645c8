package tiers

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/documents"
	"github.com/fetchmill/fetchmill/internal/extract/office"
	"github.com/fetchmill/fetchmill/internal/jobs"
)

func (r *run) readOffice(ctx context.Context, b *body) (reading, error) {
	if failure := office.Unsupported(b.Body.Bytes); failure != nil { // of any size, so that nobody raises --max-bytes in vain
		return reading{Result: jobs.Result{Response: b.Response, Failure: failure}}, nil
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
	return reading{Result: jobs.Result{Response: b.Response, Page: page, Links: converted.Links}}, nil
}

func (r *run) plainDocument(ctx context.Context, b *body) (*jobs.Plain, error) {
	if !r.Call.Text {
		return nil, nil
	}
	converted, err := r.convert(ctx, b, true)
	if failure, ok := errors.AsType[*jobs.Failure](err); ok && failure.Code == jobs.NoContent {
		return &jobs.Plain{Unreadable: failure.Message}, nil
	}
	return &jobs.Plain{Text: converted.Plain}, err
}

// convert refuses part of a file, since a PDF and a zip file are both read from their end.
func (r *run) convert(ctx context.Context, b *body, plain bool) (documents.Converted, error) {
	if !b.Body.Complete {
		name, advice := "document", "raise --max-bytes"
		if b.Kind == content.PDF {
			name = "PDF"
		}
		if plain {
			advice = `its bytes can be had with format "raw"`
		}
		return documents.Converted{}, tooLarge(b.Response, "the %s is larger than the %d bytes that were read; %s", name, len(b.Body.Bytes), advice)
	}
	r.handOff(b)
	return r.ladder.documents.Convert(ctx, documents.Request{
		Kind: b.Kind, URL: b.URL, BeforeOCR: func() error { return r.Gate.EnterOCR(ctx, b.Response) },
		File: doctree.File{Bytes: b.Body.Bytes, MediaType: b.MediaType, Plain: plain, Scans: r.Options.Scans},
	})
}
