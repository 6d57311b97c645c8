package main

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/markusmobius/go-trafilatura"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/extract/wcxb"
	"github.com/fetchmill/fetchmill/jobs"
)

// rate counts how often something holds.
type rate struct{ hits, of int }

func (r *rate) add(hit bool) {
	if r.of++; hit {
		r.hits++
	}
}

func (r rate) String() string {
	if r.of == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(r.hits)/float64(r.of))
}

type accuracy struct{ title, author, date, noDate rate }

// add counts a field as right if it has the label's words, or its day.
func (a *accuracy) add(page *wcxb.Page, got extract.Content) {
	sameWords := func(got, want string) bool {
		other := func(word string) bool { return word == "and" }
		return slices.Equal(slices.DeleteFunc(wcxb.Words(got), other), slices.DeleteFunc(wcxb.Words(want), other))
	}
	if page.Title != "" {
		a.title.add(sameWords(got.Title, page.Title))
	}
	if page.Author != "" {
		a.author.add(sameWords(got.Author, page.Author))
	}
	if page.Date != "" {
		a.date.add(got.PublishedAt.Format(time.DateOnly) == page.Date)
	} else {
		a.noDate.add(got.PublishedAt.IsZero())
	}
}

func reportMetadata(w io.Writer, pages []*wcxb.Page) {
	var ours, theirs accuracy
	for _, page := range pages {
		ours.add(page, read(page, jobs.ExtractFull))
		m := alone(page, trafilatura.Default).Metadata
		theirs.add(page, extract.Content{Title: m.Title, Author: m.Author, PublishedAt: m.Date})
	}
	printf(w, "\n| Metadata | Title (%d) | Author (%d) | Date (%d) | No date where none is labelled (%d) |\n|---|---|---|---|---|\n",
		ours.title.of, ours.author.of, ours.date.of, ours.noDate.of)
	printf(w, "| fetchmill | %v | %v | %v | %v |\n", ours.title, ours.author, ours.date, ours.noDate)
	printf(w, "| go-trafilatura | %v | %v | %v | %v |\n", theirs.title, theirs.author, theirs.date, theirs.noDate)
}
