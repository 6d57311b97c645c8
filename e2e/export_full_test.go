//go:build full

package e2e

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testenv"
)

// The readers are hyparquet and warcio.js, which share no code with the writers.
func TestFullExportIsReadByOtherPrograms(t *testing.T) {
	f := crawler(t)
	corpus := newExportCorpus(f)
	dir := testenv.NodeProject(t, "testdata/readers")
	read := func(name string) string {
		f.do("export", "--out", filepath.Join(dir, name))
		return testenv.Command{Program: "node", Dir: dir}.Output(t, "read.js", name)
	}

	want := decodeLines[map[string]any](t, f.do("export"))
	got := decodeLines[map[string]any](t, read("pages.parquet"))
	for i, row := range got {
		for _, column := range []string{"headers", "redirects", "signals", "meta", "data", "fields"} {
			if text, isSet := row[column].(string); isSet {
				var value any
				check(t, json.Unmarshal([]byte(text), &value))
				row[column] = value
			}
		}
		for _, column := range []string{"published_at", "fetched_at", "changed_at"} {
			if text, isSet := want[i][column].(string); isSet {
				at, err := time.Parse(time.RFC3339, text)
				check(t, err)
				want[i][column] = at.Format("2006-01-02T15:04:05.000Z") // as JavaScript has it
			}
		}
	}
	if len(got) != len(corpus.bodies) || !reflect.DeepEqual(got, want) {
		t.Errorf("Parquet has\n%v\nand JSON Lines\n%v", got, want)
	}

	for _, name := range []string{"pages.warc", "pages.warc.gz"} {
		corpus.wantArchived(t, decodeLines[warcRecord](t, read(name)))
	}
}
