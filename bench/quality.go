package main

import (
	"fmt"
	"path"
	"strconv"

	"github.com/fetchmill/fetchmill/internal/extract/wcxb"
)

// page is what a program made of one URL.
type page struct {
	URL      string `json:"url"`
	Markdown string `json:"markdown"`
}

// labels has the main content of each page of a list, in its order. It is empty for a page that has no label.
type labels []string

// loadLabels returns the labels of the pages with the given ids.
func loadLabels(folder string, ids []string) (labels, error) {
	pages, err := wcxb.Load(folder)
	if err != nil {
		return nil, err
	}
	content := make(map[string]string, len(pages))
	for _, p := range pages {
		content[p.ID] = p.Content
	}
	all := make(labels, len(ids))
	for n, id := range ids {
		all[n] = content[id]
	}
	return all, nil
}

// score gives the mean word F1 as the end of a report's line, or nothing for a list without labels. A page that is missing scores 0.
func (l labels) score(pages []page) string {
	markdown := make(map[string]string, len(pages))
	for _, p := range pages {
		markdown[path.Base(p.URL)] = p.Markdown
	}
	sum, labelled := 0.0, 0
	for n, content := range l {
		if content != "" {
			sum += wcxb.Compare(wcxb.MarkdownWords(markdown[strconv.Itoa(n)]), wcxb.Words(content)).F1
			labelled++
		}
	}
	if labelled == 0 {
		return ""
	}
	return fmt.Sprintf("; word F1 %.3f on %d labelled pages", sum/float64(labelled), labelled)
}

func withText(pages []page) (n int) {
	for _, p := range pages {
		if p.Markdown != "" {
			n++
		}
	}
	return n
}
