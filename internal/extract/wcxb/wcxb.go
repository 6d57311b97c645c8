// Package wcxb reads the Web Content Extraction Benchmark (Murrough Foley, CC-BY-4.0) and other pages in its layout,
// and compares text with their labels.
package wcxb

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

// Folds is how many parts the pages are split into.
const Folds = 5

// Page is one labelled page.
type Page struct {
	ID      string   `json:"id"`
	Address string   `json:"url"`
	Type    string   `json:"type"`
	Title   string   `json:"title"`
	Author  string   `json:"author"`
	Date    string   `json:"publish_date"`
	Content string   `json:"main_content"`
	URL     jobs.URL `json:"-"`
	HTML    []byte   `json:"-"`
}

// Load reads truth.jsonl.gz and html/ID.html.gz in each folder. It leaves out pages with no labelled content.
func Load(folders ...string) ([]*Page, error) {
	var all []*Page
	for _, folder := range folders {
		pages, err := load(folder)
		if err != nil {
			return nil, err
		}
		all = append(all, pages...)
	}
	return all, nil
}

// ForTraining leaves out the pages of the DAnIEL corpus, which are under the GPL and are only measured.
func ForTraining(pages []*Page) []*Page {
	return slices.DeleteFunc(slices.Clone(pages), func(p *Page) bool { return p.Set() == "daniel" })
}

func load(folder string) ([]*Page, error) {
	truth, err := gunzip(filepath.Join(folder, "truth.jsonl.gz"))
	if err != nil {
		return nil, err
	}
	var pages []*Page
	for line := range bytes.Lines(truth) {
		page := new(Page)
		if err := json.Unmarshal(line, page); err != nil {
			return nil, fmt.Errorf("read the labels in %s: %w", folder, err)
		}
		if page.Content == "" {
			continue
		}
		var failure *jobs.Failure
		if page.URL, failure = jobs.ParseURL(page.Address); failure != nil {
			page.URL = jobs.URL("https://page-" + page.ID + ".example/")
		}
		if page.HTML, err = gunzip(filepath.Join(folder, "html", page.ID+".html.gz")); err != nil {
			return nil, err
		}
		pages = append(pages, page)
	}
	return pages, nil
}

// Name is the Set of WCXB's own pages.
const Name = "wcxb"

// Set returns the name of the data that the page is from. Other sets than WCXB put theirs before a dash in each id.
func (p *Page) Set() string {
	if set, _, found := strings.Cut(p.ID, "-"); found {
		return set
	}
	return Name
}

// Fold returns the page's fold. All pages of a site share one.
func (p *Page) Fold() int {
	hash := fnv.New32a()
	_, _ = io.WriteString(hash, string(p.URL.Site()))
	return int(hash.Sum32() % Folds)
}

func gunzip(path string) ([]byte, error) {
	packed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return data, nil
}
