// Command evaluate measures every extractor on a WCXB folder, and prints the tables in docs/extraction.md.
//
// The classifier is cross-validated: each page is scored by a model trained without its site's fold.
//
// With -manuals it counts the paragraphs that are lost in any folders of HTML, and lists the ten worst pages.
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
	areManuals := flag.Bool("manuals", false, "count the lost paragraphs in folders of HTML, one for each site")
	mostPages := flag.Int("pages", 2000, "with -manuals, the most pages to read of each folder")
	flag.Parse()
	var err error
	switch {
	case *areManuals && flag.NArg() > 0 && *mostPages > 0:
		err = reportManuals(os.Stdout, flag.Args(), *mostPages)
	case !*areManuals && flag.NArg() == 1:
		err = run(flag.Arg(0), *out, *seed)
	default:
		log.Fatal("usage: evaluate [-seed N] [-out FOLDER] WCXB_FOLDER\n       evaluate -manuals [-pages N] FOLDER...")
	}
	if err != nil {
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
