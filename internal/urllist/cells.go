package urllist

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/content/csv"

	"golang.org/x/net/publicsuffix"

	"github.com/fetchmill/fetchmill/jobs"
)

// record is a row of a table, with its cells trimmed.
type record struct {
	line  int
	cells []string
}

func readRecord(src *csv.Source, delimiter string) (record, error) {
	line, cells, err := src.Row(delimiter)
	return record{line, cells}, err
}

// filled counts the cells that are not empty.
func (r record) filled() int {
	n := 0
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

func (r record) cell(i int) string {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

func (r record) hasURL() bool { return slices.ContainsFunc(r.cells, looksLikeURL) }

// unwrap drops the quotes or angle brackets around a URL.
func unwrap(s string) string {
	for _, pair := range [][2]string{{`"`, `"`}, {"'", "'"}, {"<", ">"}, {"“", "”"}} {
		if inner, opens := strings.CutPrefix(s, pair[0]); opens && strings.HasSuffix(inner, pair[1]) {
			return csv.Trim(strings.TrimSuffix(inner, pair[1]))
		}
	}
	return s
}

func hasScheme(s string) bool {
	scheme, _, found := strings.Cut(s, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// looksLikeURL is stricter than jobs.ParseURL, which would take 3.14 and report.pdf for hosts.
func looksLikeURL(cell string) bool {
	cell = unwrap(cell)
	u, failure := jobs.ParseURL(cell)
	if failure != nil || strings.ContainsAny(u.Host(), `,;"`) {
		return false
	}
	host := u.Host()
	if hasScheme(cell) {
		return true
	}
	if _, err := netip.ParseAddr(host); err == nil {
		return strings.HasPrefix(cell, host)
	}
	suffix, icann := publicsuffix.PublicSuffix(host)
	return icann || strings.Contains(suffix, ".") || slices.Contains([]string{"localhost", "example", "test", "internal"}, suffix)
}
