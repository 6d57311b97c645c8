package tiers

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/extract/office"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// format says how one kind of body is read.
type format struct {
	// read makes the page. Its error is the context's.
	read func(*run, context.Context, *body) (reading, error)
	// plain is what fetch_url gives beside the bytes. It is nil if that is nothing.
	plain func(*run, context.Context, *body) (*fetch.Plain, error)
	// quote is the text that a refusal's message may quote. It is nil if there is none.
	quote func(*body) string
}

func formatOf(b *body) format {
	f, found := formats[b.Kind]
	if !found {
		f.read = refuse(ReasonBinary, "the response is binary data (%s), and no text")
	}
	if office.Claims(b.Body.Bytes, b.MediaType) { // servers send these under any type
		f.read = (*run).readOffice
	}
	return f
}

var formats = map[content.Kind]format{
	content.HTML: {
		read:  func(r *run, _ context.Context, b *body) (reading, error) { return r.readHTML(b), nil },
		plain: (*run).plainHTML,
		quote: quoteHTML,
	},
	content.Markdown:  textFormat,
	content.PlainText: textFormat,
	content.PDF:       {read: (*run).readDocument, plain: (*run).plainDocument},
	content.Archive:   {read: refuse(ReasonArchive, "the response is an archive (%s), which is not opened")},
}

var textFormat = format{
	read:  func(_ *run, _ context.Context, b *body) (reading, error) { return reading{Result: readText(b)}, nil },
	quote: func(b *body) string { return string(b.text()) },
}

// refuse returns a reader that fails with a message, in which %s is the media type.
func refuse(reason jobs.Reason, message string) func(*run, context.Context, *body) (reading, error) {
	return func(_ *run, _ context.Context, b *body) (reading, error) {
		return reading{Result: fetch.Result{Response: b.Response, Failure: noContent(reason, message, b.MediaType)}}, nil
	}
}

func (r *run) plainHTML(_ context.Context, b *body) (*fetch.Plain, error) {
	if b.document == nil {
		return &fetch.Plain{Unreadable: b.parseErr.Error()}, nil
	}
	plain := &fetch.Plain{ScriptShell: b.survey.Shell() != ""}
	if r.Call.Text {
		plain.Text = jobs.CleanText(b.document.PlainText())
	}
	return plain, nil
}

func quoteHTML(b *body) string {
	if b.document == nil {
		return string(b.text())
	}
	return b.document.PlainText()
}
