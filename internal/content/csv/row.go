package csv

import (
	"errors"
	"io"
	"strings"
	"unicode"
)

// DOSEnd is the mark with which old programs end a file.
const DOSEnd = '\x1a'

// Row reads one row, and returns the line on which it starts with its trimmed cells.
// encoding/csv will not do: it either refuses the quote
// in `5" disk`, or lets one unclosed quote swallow the rest of the file in silence.
func (s *Source) Row(delimiter string) (line int, cells []string, err error) {
	first, err := s.Next()
	if err != nil {
		return 0, nil, err
	}
	line = first.Number
	for rest, more := first.Text, true; more; {
		var cell string
		if opened, quoted := strings.CutPrefix(strings.TrimLeft(rest, " "), `"`); quoted {
			if cell, rest, err = s.readQuoted(opened, delimiter, line); err != nil {
				return line, cells, err
			}
			_, rest, more = strings.Cut(rest, delimiter)
		} else {
			cell, rest, more = strings.Cut(rest, delimiter)
		}
		cells = append(cells, Trim(cell))
		if s.number-line > maxRowLines {
			return line, cells, AtLine(line, "the row goes on for more than %d lines", maxRowLines)
		}
	}
	return line, cells, nil
}

// maxRowLines bounds a row whose every line closes one quoted cell and opens another.
const maxRowLines = 10_000

// readQuoted reads a cell from just after its opening quote. The rest starts at the next delimiter, if any.
func (s *Source) readQuoted(text, delimiter string, start int) (cell, rest string, err error) {
	var b strings.Builder
	for spansLines := false; b.Len() <= MaxBytes; {
		before, after, found := strings.Cut(text, `"`)
		b.WriteString(before)
		if text, doubled := strings.CutPrefix(after, `"`); doubled {
			after = text
			b.WriteByte('"')
		} else if found {
			trailing, _, _ := strings.Cut(after, delimiter)
			if Trim(trailing) == "" {
				return b.String(), after, nil
			}
			if spansLines {
				break
			}
			return `"` + b.String() + `"` + trailing, after, nil // "Quoted" words, in a cell that is not
		}
		if text = after; !found {
			next, err := s.Next()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return "", "", err
			}
			text, spansLines = next.Text, true
			b.WriteByte('\n')
		}
	}
	return "", "", AtLine(start, "a quote opens a cell and does not close it (within 1 MiB)")
}

// Trim drops white space, and the invisible characters that come along with pasted text.
func Trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || r == DOSEnd || strings.ContainsRune("\uFEFF\u200B\u200E\u200F\u2060", r)
	})
}
