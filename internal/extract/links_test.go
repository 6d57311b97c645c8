package extract

import (
	"slices"
	"testing"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

func TestLinksCarryTheirMarks(t *testing.T) {
	document, err := Parse([]byte(`<head><link rel=next href=2 title=Two><link rel=alternate hreflang=de href=de><link rel=stylesheet href=s>
		<link rel=alternate hreflang=de type=application/rss+xml href=feed></head>
		<a rel="noopener NoFollow" href=a>A</a> <a rel=nofollow href=b>B</a> <a href=b>again</a> <a href=c>C</a> <a rel=next href=c>on</a>`),
		"https://example.org/")
	if err != nil {
		t.Fatal(err)
	}
	want := []fetch.Link{
		{URL: "https://example.org/a", Text: "A", Marks: fetch.LinkNoFollow},
		{URL: "https://example.org/b", Text: "B"},
		{URL: "https://example.org/c", Text: "C", Marks: fetch.LinkNext},
		{URL: "https://example.org/2", Text: "Two", Marks: fetch.LinkNext},
		{URL: "https://example.org/de"},
	}
	if got := document.Links(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
