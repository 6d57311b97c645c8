package main

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/extract/declared"
	"github.com/fetchmill/fetchmill/internal/extract/wcxb"
	"github.com/fetchmill/fetchmill/jobs"
)

// A list shows at least leastPrices different prices, and keeps them if its Markdown has mostPrices of them.
const leastPrices, mostPrices = 5, 0.75

// reportFacts counts the declared values that pages show and that their Markdown keeps, when they are read without the declarations.
func reportFacts(w io.Writer, pages []*wcxb.Page, models *folds) error {
	rates := make(map[string]rate)
	add := func(name string, isKept bool) {
		r := rates[name]
		r.add(isKept)
		rates[name] = r
	}
	for _, page := range pages {
		values, shown, kept, err := readFacts(page, models)
		if err != nil {
			return err
		}
		values = slices.DeleteFunc(values, func(v declared.Value) bool { return !shown.Has(v) })
		for _, value := range values {
			add(fmt.Sprintf("Values on %s pages: %s", page.Type, value.Kind), kept.Has(value))
		}
		prices := slices.DeleteFunc(values, func(v declared.Value) bool { return v.Kind != declared.Price })
		if page.Type == "product" && len(prices) > 0 {
			add("Product pages that keep their price", slices.ContainsFunc(prices, kept.Has))
		}
		if share, prices := kept.PriceShare(shown); page.Type == "collection" && prices >= leastPrices {
			add("Collections that keep their prices", share >= mostPrices)
		}
	}
	printf(w, "\n| Facts | Shown | Kept | Share |\n|---|---|---|---|\n")
	for _, name := range slices.Sorted(maps.Keys(rates)) {
		printf(w, "| %s | %d | %d | %v |\n", name, rates[name].of, rates[name].hits, rates[name])
	}
	return nil
}

func readFacts(page *wcxb.Page, models *folds) (values []declared.Value, shown, kept declared.Text, err error) {
	doc, err := extract.Parse(page.HTML, page.URL)
	if err != nil {
		return nil, shown, kept, err
	}
	values = declared.Values(doc.Root())
	if len(values) == 0 && page.Type != "collection" {
		return nil, shown, kept, nil
	}
	if doc, err = extract.Parse(declared.Strip(page.HTML), page.URL); err != nil {
		return nil, shown, kept, err
	}
	whole, err := doc.Content(jobs.Extraction{Extractor: jobs.ExtractFull})
	return values, declared.Read(whole.Markdown), declared.Read(doc.Render(models.choose(page, doc))), err
}
