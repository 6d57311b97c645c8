package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
)

// pdfRounds is how often each file is read, so that the start of either program counts for little.
const pdfRounds = 10

// inspectAll converts files with pdf-inspector, which neither fetches nor stores them.
const inspectAll = `const {processPdf} = require(process.argv[1]), fs = require("fs");
for (const file of process.argv.slice(2)) try { processPdf(fs.readFileSync(file)) } catch {}`

// writePDF ends each file with a comment of its own, so that every one is stored.
func (w *web) writePDF(out http.ResponseWriter, n int) {
	file, comment := w.pdfs[n%len(w.pdfs)], fmt.Sprintf("\n%% %d\n", n)
	out.Header().Set("Content-Type", "application/pdf")
	out.Header().Set("Content-Length", strconv.Itoa(len(file)+len(comment)))
	_, _ = out.Write(append(slices.Clip(file), comment...))
}

// realPDFs compares our whole system with a converter alone. Neither does OCR.
func (b *bench) realPDFs(ctx context.Context) error {
	paths, _ := filepath.Glob(filepath.Join(b.pdfsDir, "*.pdf"))
	if b.pdfsDir == "" || len(paths) == 0 {
		fmt.Println("left out: -pdfs names no folder of PDF files")
		return nil
	}
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		b.web.pdfs = append(b.web.pdfs, file)
	}
	files := comparison{pages: list{urls: pdfRounds * len(paths), sites: 100, kind: all("pdf")}}
	ours, err := b.runOurs(ctx, files, variant{"with search", []string{"--ocr", "never"}})
	if err != nil || b.alone || b.inspector == "" {
		return err
	}
	args := append([]string{"-e", inspectAll, b.inspector}, slices.Repeat(paths, pdfRounds)...)
	theirs, err := spend(exec.CommandContext(ctx, "node", args...))
	if err != nil {
		return fmt.Errorf("run pdf-inspector: %w", err)
	}
	fmt.Printf("pdf-inspector: %.2f ms a file\n  fetchmill takes %.2f times its CPU\n",
		each(theirs.cpu, files.pages.urls), ours.total().Seconds()/theirs.cpu.Seconds())
	return nil
}
