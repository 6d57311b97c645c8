package wcxb_test

import (
	"testing"

	"github.com/fetchmill/fetchmill/internal/extract/wcxb"
)

func TestScoreCountsWordsButNoImagesOrTargets(t *testing.T) {
	got := wcxb.MarkdownWords("# High [tide](https://a.example/b_(c)) ![a map](d.png) tide, now")
	if score := wcxb.Compare(got, wcxb.Words("high TIDE")); score != (wcxb.Score{Precision: 0.5, Recall: 1, F1: 2.0 / 3}) {
		t.Errorf("%q scores %+v", got, score)
	}
}

func TestATargetWithATitleOrInAngleBracketsIsNoText(t *testing.T) {
	got := wcxb.WithoutURLs(`[High](/a "The \"spring\" (tide)") [tide](</b c>) ![a map](<d e.png> "Map") (at "noon")`)
	if want := `[High] [tide]   (at "noon")`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
