package training_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/extract/classify"
	"github.com/fetchmill/fetchmill/internal/extract/training"
	"github.com/fetchmill/fetchmill/internal/extract/wcxb"
	"github.com/fetchmill/fetchmill/jobs"
)

// examples are pages whose wanted and unwanted paragraphs differ only in a class that means nothing.
func examples(t *testing.T, n int) []training.Example {
	t.Helper()
	var pages []*wcxb.Page
	for i := range n {
		page := &wcxb.Page{URL: jobs.URL(fmt.Sprintf("https://site%d.example/", i))}
		for j := range 4 {
			text, class := strings.Repeat(fmt.Sprintf("word%c%c ", 'a'+i, 'a'+j), 100), "chaff"
			if (i+j)%2 == 0 {
				page.Content, class = page.Content+text, "wheat"
			}
			page.HTML = fmt.Appendf(page.HTML, `<p class=%s>%s</p>`, class, text)
		}
		pages = append(pages, page)
	}
	all, err := training.LabelAll(pages)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestTrainingLearnsAndRepeats(t *testing.T) {
	all := examples(t, 25)
	var first, second bytes.Buffer
	for _, out := range []*bytes.Buffer{&first, &second} {
		if err := training.Train(all[1:], 7).Write(out); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(first.Bytes(), second.Bytes()) {
		t.Error("one seed gave two models")
	}
	model, err := classify.ReadModel(&first)
	if err != nil {
		t.Fatal(err)
	}
	unseen := all[0]
	keep := unseen.Page.Decide(model.Predict(unseen.Page))
	if !slices.Equal(unseen.Labels, []float32{1, 0, 1, 0}) || !slices.Equal(keep, []bool{true, false, true, false}) {
		t.Errorf("labelled %v, kept %v", unseen.Labels, keep)
	}
}

func TestAModelOfOtherFeaturesIsRefused(t *testing.T) {
	var stale bytes.Buffer
	if err := (&classify.Model{Signature: classify.Signature() + 1}).Write(&stale); err != nil {
		t.Fatal(err)
	}
	if _, err := classify.ReadModel(&stale); err == nil || !strings.Contains(err.Error(), "train it again") {
		t.Errorf("got %v", err)
	}
}
