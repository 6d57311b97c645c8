package cli

import (
	"errors"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill"
)

func TestInterruptedEnqueueNamesAllOfItsInput(t *testing.T) {
	c := enqueueCommand{Inputs: []string{"shops.csv"}, Column: "home page", Sitemaps: []string{"https://example.org/"}}
	receipt := fetchmill.Receipt{Batch: "shops"}
	err := c.stoppedEarly(t.Context(), &app{}, nil, receipt, errors.New("the input broke off"))
	const want = "fetchmill enqueue --batch shops --column 'home page' --sitemap https://example.org/ shops.csv"
	if !strings.HasSuffix(err.Error(), want) {
		t.Errorf("got %q, want it to end in %q", err, want)
	}
}
