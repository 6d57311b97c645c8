package urllist

import (
	"errors"
	"io"
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

const dosEOF = '\x1a'

// record is a row of a table, with its cells trimmed.
type record struct {
	line  int
	cells []string
}

// readRecord reads one row. encoding/csv will not do: it either refuses the quote
// in `5" disk`, or lets one unclosed quote swallow the rest of the file in silence.
func readRecord(src *source, delimiter string) (record, error) {
	first, err := src.next()
	if err != nil {
		return record{}, err
	}
	row := record{line: first.number}
	for rest, more := first.text, true; more; {
		var cell string
		if opened, quoted := strings.CutPrefix(strings.TrimLeft(rest, " "), `"`); quoted {
			if cell, rest, err = readQuoted(src, opened, delimiter, row.line); err != nil {
				return row, err
			}
			_, rest, more = strings.Cut(rest, delimiter)
		} else {
			cell, rest, more = strings.Cut(rest, delimiter)
		}
		row.cells = append(row.cells, trim(cell))
		if src.number-row.line > maxRowLines {
			return row, atLine(row.line, "the row goes on for more than %d lines", maxRowLines)
		}
	}
	return row, nil
}

// maxRowLines bounds a row whose every line closes one quoted cell and opens another.
const maxRowLines = 10_000

// readQuoted reads a cell from just after its opening quote. The rest starts at the next delimiter, if any.
func readQuoted(src *source, text, delimiter string, start int) (cell, rest string, err error) {
	var b strings.Builder
	for spansLines := false; b.Len() <= maxRowBytes; {
		before, after, found := strings.Cut(text, `"`)
		b.WriteString(before)
		if text, doubled := strings.CutPrefix(after, `"`); doubled {
			after = text
			b.WriteByte('"')
		} else if found {
			trailing, _, _ := strings.Cut(after, delimiter)
			if trim(trailing) == "" {
				return b.String(), after, nil
			}
			if spansLines {
				break
			}
			return `"` + b.String() + `"` + trailing, after, nil // "Quoted" words, in a cell that is not
		}
		if text = after; !found {
			next, err := src.next()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return "", "", err
			}
			text, spansLines = next.text, true
			b.WriteByte('\n')
		}
	}
	return "", "", atLine(start, "a quote opens a cell and does not close it (within 1 MiB)")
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

// trim drops white space, and the invisible characters that come along with pasted text.
func trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || r == dosEOF || strings.ContainsRune("\uFEFF\u200B\u200E\u200F\u2060", r)
	})
}

// unwrap drops the quotes or angle brackets around a URL.
func unwrap(s string) string {
	for _, pair := range [][2]string{{`"`, `"`}, {"'", "'"}, {"<", ">"}, {"“", "”"}} {
		if inner, opens := strings.CutPrefix(s, pair[0]); opens && strings.HasSuffix(inner, pair[1]) {
			return trim(strings.TrimSuffix(inner, pair[1]))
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
