package urllist

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/content/csv"
)

// urlNames are the usual names of a URL column.
var urlNames = []string{
	"url", "urls", "uri", "link", "links", "href", "loc", "address", "website", "websites", "homepage", "domain", "page url", "page_url",
}

func isURLName(name string) bool { return slices.Contains(urlNames, strings.ToLower(name)) }

// urlName returns the first cell that is the wanted name, or with none wanted, one of
// the usual names. It returns -1 if there is none.
func (r record) urlName(wanted string) int {
	if _, err := strconv.Atoi(wanted); wanted != "" && err != nil {
		return indexFold(r.cells, wanted)
	}
	return slices.IndexFunc(r.cells, isURLName)
}

func indexFold(names []string, wanted string) int {
	if exact := slices.Index(names, wanted); exact >= 0 {
		return exact
	}
	return slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(csv.Trim(name), wanted) })
}

// chooseColumn picks the URL column by its name and by the first rows, and never guesses between two.
func chooseColumn(names []string, rows []record, wanted string) (int, error) {
	if wanted != "" {
		if at := indexFold(names, wanted); at >= 0 {
			return at, nil
		}
		if n, err := strconv.Atoi(wanted); err == nil && n >= 1 && n <= len(names) {
			return n - 1, nil
		}
		return 0, fmt.Errorf("--column %q is none of the columns %s", wanted, quoted(names))
	}
	if at := indexFold(names, "url"); at >= 0 {
		return at, nil
	}
	var candidates []string
	for i, name := range names {
		if slices.ContainsFunc(rows, func(row record) bool { return looksLikeURL(row.cell(i)) }) {
			candidates = append(candidates, name)
		}
	}
	if len(candidates) != 1 {
		pool := candidates
		if len(pool) == 0 {
			pool = names
		}
		if usual := slices.DeleteFunc(slices.Clone(pool), func(name string) bool { return !isURLName(name) }); len(usual) == 1 {
			candidates = usual
		}
	}
	switch len(candidates) {
	case 0:
		return 0, errors.New("no column holds URLs in the first rows; choose one with --column: " + quoted(names))
	case 1:
		return slices.Index(names, candidates[0]), nil
	default:
		return 0, errors.New("several columns hold URLs; choose one with --column: " + quoted(candidates))
	}
}

func quoted(names []string) string {
	const maxShown = 30
	var shown []string
	for _, name := range names[:min(len(names), maxShown)] {
		shown = append(shown, fmt.Sprintf("%.60q", name))
	}
	if len(names) > maxShown {
		shown = append(shown, "and more")
	}
	return strings.Join(shown, ", ")
}
