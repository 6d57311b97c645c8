package pdf

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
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

	"github.com/fetchmill/fetchmill/internal/jobs"
)

const (
	// childFlag is followed by the cache folder. A program that does not know it refuses to run.
	childFlag = "--pdf-child"
	// maxMemory is all the memory that PDFium can address.
	maxMemory    = 320 << 20
	wasmPageSize = 64 << 10
	maxText      = 32 << 20
	// pagesPerGC is how many pages are read between collections.
	pagesPerGC = 32
)

// answer is the child's reply to one file. An empty one first says that it is ready.
type answer struct {
	Document Document
	// Reason is set if the file could not be read.
	Reason jobs.Reason
}

// ServeIfChild does a Reader's work and exits, if this process was started for that. Call it first in main and TestMain.
func ServeIfChild() {
	if len(os.Args) != 3 || os.Args[1] != childFlag {
		return
	}
	signal.Ignore(os.Interrupt, syscall.SIGTERM) // a terminal signals the whole group, while the parent still drains
	err := serve(os.Args[2])
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}

// serve returns only with an error. The process ends when its input does, and so with its parent.
func serve(cacheDir string) error {
	runtime.GOMAXPROCS(max(2, runtime.GOMAXPROCS(0)))
	files := make(chan []byte)
	go func() {
		for in := gob.NewDecoder(os.Stdin); ; {
			var file []byte
			if in.Decode(&file) != nil {
				os.Exit(0)
			}
			files <- file
		}
	}()
	engine, err := startEngine(cacheDir)
	if err != nil {
		return err
	}
	// Compiled WebAssembly cannot be preempted. A collection that began by itself during
	// a heavy page would stop the goroutine above, and the process would outlive its parent.
	debug.SetGCPercent(-1)
	out := gob.NewEncoder(os.Stdout)
	for reply := (answer{}); ; reply = readFile(engine, <-files) {
		if err := out.Encode(reply); err != nil {
			return err
		}
		debug.FreeOSMemory()
	}
}

func startEngine(cacheDir string) (pdfium.Pdfium, error) {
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
	return pool.GetInstanceWithContext(ctx)
}

// mappedMemory is PDFium's memory. It grows in place, where a slice would be copied, and costs only what is touched.
type mappedMemory []byte

func mapMemory() (mappedMemory, error) {
	return syscall.Mmap(-1, 0, maxMemory, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
}

func (m mappedMemory) Allocate(_, _ uint64) experimental.LinearMemory { return m }
func (m mappedMemory) Reallocate(size uint64) []byte                  { return m[:size] }
func (m mappedMemory) Free()                                          {}

func readFile(engine pdfium.Pdfium, file []byte) answer {
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &file})
	switch {
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return answer{Reason: ReasonEncrypted}
	case err != nil:
		return answer{Reason: ReasonBroken}
	}
	document, reason := readDocument(engine, opened.Document)
	if reason != ReasonTooHeavy { // else PDFium has stopped, and the parent replaces this process
		_, _ = engine.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: opened.Document})
	}
	return answer{document, reason}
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
