// Command share reports which saved pages the ladder would send to the browser.
// It judges their bytes alone: nothing is requested or rendered. Many were saved without
// their scripts, and a page with none is never a shell, so it gives each page a script.
package main

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/tiers"
	"github.com/fetchmill/fetchmill/jobs"
)

var (
	errBrowser = errors.New("browser")
	errRequest = errors.New("meta refresh")
)

// shutGate ends a fetch as soon as it wants more than the saved bytes.
type shutGate struct{}

func (shutGate) Permit(context.Context, jobs.URL, []fetch.Redirect) error { return errRequest }
func (shutGate) EnterBrowser(context.Context, *fetch.Response) error      { return errBrowser }
func (shutGate) EnterOCR(context.Context, *fetch.Response) error          { return nil }

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: share WCXB_FOLDER")
	}
	if err := report(os.Stdout, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func report(out io.Writer, folder string) error {
	files, _ := filepath.Glob(filepath.Join(folder, "html", "*.html.gz"))
	if len(files) == 0 {
		return fmt.Errorf("%s holds no html/*.html.gz", folder)
	}
	ladder := tiers.New(tiers.Config{})
	defer ladder.Close()
	options, sent := jobs.Defaults(), 0
	for _, file := range files {
		saved, err := load(file)
		if err != nil {
			return fmt.Errorf("read %s: %w", file, err)
		}
		result, err := ladder.Fetch(context.Background(), tiers.Request{URL: saved.URL, Options: &options, Stored: saved, Gate: shutGate{}})
		switch {
		case err != nil:
			fmt.Fprintf(out, "%s\t%v\n", filepath.Base(file), err)
		case result.Failure != nil:
			fmt.Fprintf(out, "%s\t%s: %v\n", filepath.Base(file), result.Failure.Code, result.Failure)
		}
		if errors.Is(err, errBrowser) {
			sent++
		}
	}
	_, err := fmt.Fprintf(out, "%d of %d pages (%.1f%%) would go to the browser\n", sent, len(files), 100*float64(sent)/float64(len(files)))
	return err
}

func load(file string) (*fetch.Response, error) {
	packed, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer packed.Close()
	r, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	page, err := io.ReadAll(r)
	return &fetch.Response{
		URL: "https://saved.example/", Status: http.StatusOK, Headers: fetch.Headers{"content-type": "text/html; charset=utf-8"},
		Body: fetch.Body{Bytes: append(page, `<script src="/app.js"></script>`...), Complete: true},
	}, err
}
