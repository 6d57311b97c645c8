// Package documents converts PDF, Office and EPUB files to Markdown, in child processes that can be killed
// and whose memory is capped. In the child, the format's reader builds a doctree.Document, and package markdown writes it.
package documents

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/office"
	"github.com/fetchmill/fetchmill/internal/extract/pdf"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// readFunc is a format's reader. Its error is a *jobs.Failure.
type readFunc func(doctree.File) (doctree.Document, error)

// engine is a kind of child process. Each has a pool of its own, so that files of one kind never wait for those of another.
type engine struct {
	// name is the child's argument, and stands in messages.
	name string
	// start runs once in the child, before the first file and outside its limits.
	start  func(cacheDir string) (readFunc, error)
	slots  int
	limits limits
	// tooHeavy is the failure of a file that ends the child.
	// A child whose reader gives the same reason is replaced.
	tooHeavy *jobs.Failure
	// inherits names the only environment variables that the child gets. Others may hold credentials.
	inherits []string
}

var defaultSlots = max(2, runtime.GOMAXPROCS(0)/4)

var (
	pdfEngine    = &engine{name: "PDF", start: startPDF, slots: defaultSlots, limits: limits{CPU: pdf.MaxCPU}, tooHeavy: pdf.TooHeavy()}
	officeEngine = &engine{
		name: "Office", start: func(string) (readFunc, error) { return office.Read, nil },
		slots: defaultSlots, limits: limits{CPU: time.Minute, Memory: 448 << 20},
		tooHeavy: doctree.Unreadable(office.ReasonTooHeavy, "the document is too heavy: reading it needs more than 60 s of CPU "+
			"or 448 MiB, or yields more than 32 MiB of text"),
	}
	engines   = []*engine{pdfEngine, scanEngine, officeEngine}
	engineFor = map[content.Kind]*engine{content.PDF: pdfEngine, content.Archive: officeEngine}
)

func startPDF(cacheDir string) (readFunc, error) {
	pdfium, err := pdf.Start(cacheDir)
	return pdfium.Read, err
}

// Request is one file to convert.
type Request struct {
	doctree.File
	Kind content.Kind
	// URL is where the file came from. Its links resolve against that.
	URL jobs.URL
	// BeforeOCR, if set, is called before a PDF goes to Tesseract. Convert returns its error.
	BeforeOCR func() error
}

// Converted is what a file has to say. A field is zero if the file does not tell.
type Converted struct {
	// Plain is set alone if the request asked for that.
	Plain    string
	Markdown string
	// MediaType is set if the reader told the format by itself.
	MediaType           string
	Anchors             []fetch.Anchor
	Links               []fetch.Link
	Title, Author, Lang string
	Created             time.Time
	Partial             jobs.PartialReason
}

// Converter keeps a few children between files. It is safe for concurrent use.
type Converter struct{ pools map[*engine]*pool }

// NewConverter returns a converter that keeps compiled code under cacheDir, or the user's cache folder if that is empty.
// It starts no process.
func NewConverter(cacheDir string) *Converter {
	if userCache, err := os.UserCacheDir(); cacheDir == "" && err == nil {
		cacheDir = filepath.Join(userCache, jobs.Product)
	}
	c := &Converter{pools: map[*engine]*pool{}}
	for _, e := range engines {
		c.pools[e] = newPool(e, cacheDir)
	}
	return c
}

// Close kills the children and waits for their end.
func (c *Converter) Close() {
	for _, p := range c.pools {
		p.close()
	}
}

// Convert reads one file in a child. The error is a *jobs.Failure, or the context's.
func (c *Converter) Convert(ctx context.Context, request Request) (Converted, error) {
	converted, err := c.pools[engineFor[request.Kind]].convert(ctx, request)
	return c.withScans(ctx, request, converted, err)
}
