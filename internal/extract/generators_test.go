package extract_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/jobs"
)

var update = flag.Bool("update", false, "rewrite testdata/*.md; read the difference before you commit it")

const pageURL = "https://example.org/docs/page.html"

func parse(t testing.TB, page string) *extract.Document {
	t.Helper()
	doc, err := extract.Parse([]byte(page), pageURL)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func read(t testing.TB, page string, how jobs.Extraction) extract.Content {
	t.Helper()
	content, err := parse(t, page).Content(how)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

var generators = []string{"sphinx", "mkdocs", "docusaurus", "mediawiki", "github", "wordpress"}

// Each fixture is our own text in the markup of a widespread generator.
func TestGenerators(t *testing.T) {
	for _, name := range generators {
		t.Run(name, func(t *testing.T) {
			got := read(t, fixture(t, name+".html"), jobs.Extraction{}).Markdown
			if *update {
				if err := os.WriteFile(filepath.Join("testdata", name+".md"), []byte(got+"\n"), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want := strings.TrimSuffix(fixture(t, name+".md"), "\n"); got != want {
				t.Errorf("got\n%s\n\nwant\n%s", got, want)
			}
		})
	}
}
