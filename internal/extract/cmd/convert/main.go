// Command convert reads documents as a worker does, and compares each file's own text with the Markdown. It needs no labels.
//
//	go run ./internal/extract/cmd/convert [-out FOLDER] FILE...
//
// It prints a line for each file that fails, is partial or lacks some of its text, and then the totals and the CPU time.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/documents"
	"github.com/fetchmill/fetchmill/jobs"
)

var (
	out       = flag.String("out", "", "a folder for each file's Markdown, as NAME.md")
	check     = flag.Bool("check", true, "compare each file's own text with the Markdown; turn it off to measure CPU time")
	tolerated = flag.Float64("tolerate", 0.02, "the share of a file's words that may be missing without a line for it")
)

func main() {
	documents.ServeIfChild()
	flag.Parse()
	converter := documents.NewConverter("")
	var sum totals
	for _, name := range flag.Args() {
		if err := sum.add(converter, name); err != nil {
			sum.failed++
			fmt.Printf("%s: %v\n", name, err)
		}
	}
	converter.Close()
	fmt.Printf("%d files: %d failed, %d partial, %d lack text and are not partial; %d of %d words missing; %v of CPU\n",
		flag.NArg(), sum.failed, sum.partial, sum.lacking, sum.missing, sum.words, doctree.CPUTime().Round(time.Millisecond))
}

type totals struct{ failed, partial, lacking, words, missing int }

func (t *totals) add(converter *documents.Converter, name string) error {
	file, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	request := documents.Request{
		Kind: content.Archive, URL: "https://example.org/file",
		File: doctree.File{Bytes: file, Scans: jobs.Scans{OCR: jobs.OCRNever}},
	}
	if content.Identify("", file).Kind == content.PDF {
		request.Kind = content.PDF
	}
	converted, err := converter.Convert(context.Background(), request)
	if err != nil {
		return err
	}
	if *out != "" {
		if err := os.WriteFile(filepath.Join(*out, filepath.Base(name)+".md"), []byte(converted.Markdown), 0o600); err != nil {
			return err
		}
	}
	if !*check {
		return nil
	}
	own, err := ownText(converter, request)
	if err != nil {
		return err
	}
	words, missing := missingWords(own, converted.Markdown)
	t.words, t.missing = t.words+words, t.missing+len(missing)
	switch {
	case converted.Partial != "":
		t.partial++
	case float64(len(missing)) > *tolerated*float64(words):
		t.lacking++
	default:
		return nil
	}
	fmt.Printf("%s: %s lacks %d of %d words: %q\n", name, converted.Partial, len(missing), words, missing[:min(len(missing), 12)])
	return nil
}
