package manuals_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/fetchmill/fetchmill/internal/extract/manuals"
)

func TestOnlyThePagesOwnTextCountsAsLost(t *testing.T) {
	folder := t.TempDir()
	for i := range 5 {
		page := fmt.Sprintf(`<div>The Harbour Manual</div><div><p>Gauge %[1]d is read twice a day by whoever has the watch.<p>Default<p><a href="x">Tides</a>`+
			`<p>Its reading is then written into ledger %[1]d, in ink.</div><p>This manual may be copied by anyone who has a use for it.`, i)
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".html")), []byte(page), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	pages, err := manuals.Load(folder, 100)
	if err != nil {
		t.Fatal(err)
	}
	var counts manuals.Counts
	lost := counts.Add(pages[0], []bool{false, true, false, false, true, false})
	want := manuals.Counts{manuals.Paragraph: {All: 3, Dropped: 1}, manuals.LinkLine: {All: 1, Dropped: 1}, manuals.Template: {All: 2, Dropped: 2}}
	if !slices.Equal(lost, []int{2}) || counts != want {
		t.Errorf("lost blocks %v, and counted %v", lost, counts)
	}
	if _, err := manuals.Load(t.TempDir(), 100); err == nil {
		t.Error("a folder without pages gave no error")
	}
}
