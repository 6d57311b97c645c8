// Command evaluate measures every extractor on a WCXB folder, and prints the tables in docs/extraction.md.
//
// The classifier is cross-validated: each page is scored by a model trained without its site's fold.
package main

import (
	"flag"
	"log"
	"os"

	"github.com/fetchmill/fetchmill/internal/extract/wcxb"
)

func main() {
	log.SetFlags(0)
	seed := flag.Uint64("seed", 1, "seed of the training")
	out := flag.String("out", "", "folder in which to write the auto extractor's Markdown, as F1-TYPE-ID.md")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: evaluate [-seed N] [-out FOLDER] WCXB_FOLDER")
	}
	if err := run(flag.Arg(0), *out, *seed); err != nil {
		log.Fatal(err)
	}
}

func run(folder, out string, seed uint64) error {
	pages, err := wcxb.Load(folder)
	if err != nil {
		return err
	}
	// Time comes first, while the heap is small.
	reportTime(os.Stdout, pages)
	reportMetadata(os.Stdout, pages)
	return reportQuality(os.Stdout, pages, out, seed)
}
