// Package pdf reads PDF files with PDFium. It runs in a child process of package documents.
package pdf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/jobs"
)

const (
	// maxMemory is all the memory that PDFium can address.
	maxMemory    = 320 << 20
	wasmPageSize = 64 << 10
	maxText      = 32 << 20
	// pagesPerGC is how many pages are read between collections.
	pagesPerGC = 32
)

// Engine is a running PDFium. It is not safe for concurrent use, and of no more use after ReasonTooHeavy.
type Engine struct{ pdfium pdfium.Pdfium }

// Start compiles PDFium, or loads it from under cacheDir if that is not empty.
func Start(cacheDir string) (*Engine, error) {
	if cacheDir != "" {
		cacheDir = filepath.Join(cacheDir, "pdfium")
	}
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemory / wasmPageSize)
	if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil { // without one, each start compiles
		config = config.WithCompilationCache(cache)
	}
	memory, err := mapMemory()
	if err != nil {
		return nil, fmt.Errorf("reserve memory for PDFium: %w", err)
	}
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	pool, err := webassembly.Init(webassembly.Config{
		Context: experimental.WithMemoryAllocator(ctx, memory), RuntimeConfig: config, MaxIdle: 1, MaxTotal: 1,
		FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard, // it sees no file of the host
	})
	if err != nil {
		return nil, fmt.Errorf("start PDFium: %w", err)
	}
	instance, err := pool.GetInstanceWithContext(ctx)
	return &Engine{instance}, err
}

// mappedMemory is PDFium's memory. It grows in place, where a slice would be copied, and costs only what is touched.
type mappedMemory []byte

func mapMemory() (mappedMemory, error) {
	return syscall.Mmap(-1, 0, maxMemory, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
}

func (m mappedMemory) Allocate(_, _ uint64) experimental.LinearMemory { return m }
func (m mappedMemory) Reallocate(size uint64) []byte                  { return m[:size] }
func (m mappedMemory) Free()                                          {}

// Read returns a file's content. The error is a *jobs.Failure.
func (e *Engine) Read(file doctree.File) (doctree.Document, error) {
	// Compiled WebAssembly cannot be preempted. A collection that began by itself during a heavy page
	// would stop the goroutine that watches the parent, and the process would outlive its parent.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	document, reason := readFile(e.pdfium, file.Bytes)
	switch {
	case reason != "":
		return doctree.Document{}, unreadable(reason)
	case file.Plain:
		return doctree.Document{Plain: strings.Join(document.Pages, "\n\n")}, nil
	}
	body := doctree.New(atom.Body)
	for _, page := range document.Pages {
		doctree.Add(body, atom.Hr)
		paragraph := doctree.Add(body, atom.P)
		for line := range strings.Lines(page) {
			doctree.AddText(paragraph, line)
			doctree.Add(paragraph, atom.Br)
		}
	}
	firstLine, _, _ := strings.Cut(cmp.Or(document.Pages...), "\n")
	return doctree.Document{Body: body, Title: cmp.Or(document.Title, firstLine), Author: document.Author, Created: document.Created}, nil
}

func readFile(engine pdfium.Pdfium, file []byte) (Document, jobs.Reason) {
	if len(file) == 0 {
		return Document{}, ReasonBroken
	}
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &file})
	switch {
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return Document{}, ReasonEncrypted
	case err != nil:
		return Document{}, ReasonBroken
	}
	document, reason := readDocument(engine, opened.Document)
	if reason != ReasonTooHeavy { // else PDFium has stopped, and the parent replaces this process
		_, _ = engine.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: opened.Document})
	}
	return document, reason
}

func readDocument(engine pdfium.Pdfium, ref references.FPDF_DOCUMENT) (Document, jobs.Reason) {
	meta := func(tag string) string {
		text, err := engine.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: ref, Tag: tag})
		if err != nil {
			return ""
		}
		return strings.Join(strings.Fields(cleanText(text.Value)), " ")
	}
	document := Document{Title: meta("Title"), Author: meta("Author"), Created: parseDate(meta("CreationDate"))}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: ref})
	if err != nil {
		return Document{}, ReasonBroken
	}
	size, loaded := 0, 0
	for index := range count.PageCount {
		text, err := readPage(engine, requests.Page{ByIndex: &requests.PageByIndex{Document: ref, Index: index}})
		if size += len(text); size > maxText || err != nil && !errors.Is(err, pdferrors.ErrPage) {
			return Document{}, ReasonTooHeavy
		}
		if err == nil {
			loaded++
		}
		document.Pages = append(document.Pages, text)
		if index%pagesPerGC == pagesPerGC-1 {
			runtime.GC()
		}
	}
	switch {
	case loaded == 0:
		return Document{}, ReasonBroken
	case size == 0:
		return Document{}, ReasonScanned
	default:
		return document, ""
	}
}

func readPage(engine pdfium.Pdfium, page requests.Page) (string, error) {
	loaded, err := engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return "", err
	}
	count, err := engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil {
		return "", err
	}
	var text string
	if count.Count > 0 {
		got, err := engine.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: loaded.TextPage, Count: count.Count})
		if err != nil {
			return "", err
		}
		text = strings.TrimSpace(cleanText(got.Text))
	}
	_, err = engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage})
	return text, err
}
