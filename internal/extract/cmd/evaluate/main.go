// Command evaluate measures every extractor on folders of labelled pages, and prints the tables in docs/extraction.md.
//
// The classifier is cross-validated: each page is scored by a model trained without its site's fold.
//
// With -manuals it counts the paragraphs that are lost in any folders of HTML, and lists the ten worst pages.
package main

import (
	"flag"
	"log"
	"maps"
	"os"
	"slices"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/extract/classify"
	"github.com/fetchmill/fetchmill/internal/extract/training"
	"github.com/fetchmill/fetchmill/internal/extract/wcxb"
)

func main() {
	log.SetFlags(0)
	seed := flag.Uint64("seed", 1, "seed of the training")
	out := flag.String("out", "", "folder in which to write the auto extractor's Markdown, as F1-TYPE-ID.md")
	areManuals := flag.Bool("manuals", false, "count the lost paragraphs in folders of HTML, one for each site")
	mostPages := flag.Int("pages", 2000, "with -manuals, the most pages to read of each folder")
	rivals := flag.Bool("rivals", false, "also measure the other extractors, time and metadata")
	flag.Parse()
	var err error
	switch {
	case *areManuals && flag.NArg() > 0 && *mostPages > 0:
		err = reportManuals(os.Stdout, flag.Args(), *mostPages)
	case !*areManuals && flag.NArg() > 0:
		err = run(flag.Args(), *out, *seed, *rivals)
	default:
		log.Fatal("usage: evaluate [-seed N] [-out FOLDER] [-rivals] FOLDER...\n       evaluate -manuals [-pages N] FOLDER...")
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(folders []string, out string, seed uint64, rivals bool) error {
	pages, err := wcxb.Load(folders...)
	if err != nil {
		return err
	}
	sets := make(map[string][]*wcxb.Page)
	for _, page := range pages {
		sets[page.Set()] = append(sets[page.Set()], page)
	}
	if own := sets[wcxb.Name]; rivals && len(own) > 0 {
		// Time comes first, while the heap is small.
		reportTime(os.Stdout, own)
		reportMetadata(os.Stdout, own)
	}
	models, err := crossValidate(pages, seed)
	if err != nil {
		return err
	}
	for _, set := range slices.Sorted(maps.Keys(sets)) {
		if err := reportQuality(os.Stdout, sets[set], models, out, rivals); err != nil {
			return err
		}
	}
	return reportFacts(os.Stdout, pages, models)
}

// folds holds, for each fold, a model that was trained without it.
type folds [wcxb.Folds]*classify.Model

func crossValidate(pages []*wcxb.Page, seed uint64) (*folds, error) {
	examples, err := training.LabelAll(wcxb.ForTraining(pages))
	if err != nil {
		return nil, err
	}
	models := new(folds)
	for fold := range models {
		models[fold] = training.Train(training.Without(examples, fold), seed)
	}
	return models, nil
}

// choose selects the content of a page by a model that has not seen its site.
func (f *folds) choose(page *wcxb.Page, doc *extract.Document) []bool {
	return doc.Choose(func() *classify.Model { return f[page.Fold()] })
}
