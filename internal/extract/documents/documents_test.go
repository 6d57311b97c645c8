package documents

import (
	"context"
	"errors"
	"os"
	"testing"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// shared serves the tests that leave their child alive.
var shared *Converter

func TestMain(m *testing.M) {
	ServeIfChild()
	shared = NewConverter("")
	code := m.Run()
	shared.Close()
	os.Exit(code)
}

var simplePDF = testweb.PDF("Mills", "One page")

func requestFor(file string) Request {
	kind := content.Identify("", []byte(file))
	return Request{Kind: kind.Kind, URL: "https://example.org/files/a", File: doctree.File{Bytes: []byte(file), MediaType: kind.MediaType}}
}

func wantReason(t *testing.T, converter *Converter, file string, want jobs.Reason) {
	t.Helper()
	_, err := converter.Convert(t.Context(), requestFor(file))
	if failure, ok := errors.AsType[*jobs.Failure](err); !ok || failure.Code != jobs.NoContent || failure.Reason != want || failure.Message == "" {
		t.Errorf("got %#v, want %s", err, want)
	}
}

func wantWorking(t *testing.T, converter *Converter) {
	t.Helper()
	if got, err := converter.Convert(t.Context(), requestFor(simplePDF)); err != nil || got.Markdown != "One page" || got.Title != "Mills" {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func TestAChildOutlivesABrokenFile(t *testing.T) {
	wantReason(t, shared, "%PDF-1.7\nand no more", "broken_pdf")
	wantWorking(t, shared)
}

func TestCancelledConversionReturnsTheContextsError(t *testing.T) {
	wantWorking(t, shared)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := shared.Convert(ctx, requestFor(simplePDF)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
