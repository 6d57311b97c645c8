package declared_test

import (
	"slices"
	"testing"

	"github.com/fetchmill/fetchmill/internal/extract/declared"
	"github.com/fetchmill/fetchmill/internal/extract/tree"
)

func TestValuesAreReadAndRemoved(t *testing.T) {
	const page = `<meta property="product:price:amount" content="1,046.50"><script type="application/ld+json">` +
		`{"offers": {"price": 1046.5}, "isRelatedTo": {"sku": "other"}}</script><b itemprop="price">x</b>`
	root, _, err := tree.Parse(page, 0)
	if err != nil {
		t.Fatal(err)
	}
	if got := declared.Values(root); !slices.Equal(got, []declared.Value{{Kind: declared.Price, Text: "1046.5"}}) {
		t.Errorf("got %v", got)
	}
	if got := string(declared.Strip([]byte(page))); got != "<b>x</b>" {
		t.Errorf("%q is left", got)
	}
}

func TestAPriceMustBeRight(t *testing.T) {
	for markdown, want := range map[string]bool{
		"**£1,046.50**": true, "1.046,50 €": true, "£104650": false, "1046.5 grams": false, "[a](/£1046.50)": false,
	} {
		if declared.Read(markdown).Has(declared.Value{Kind: declared.Price, Text: "1046.5"}) != want {
			t.Errorf("%q gives %v", markdown, !want)
		}
	}
}
